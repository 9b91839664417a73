package dev.tickgate.bench;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

import dev.tickgate.client.core.ClientCore;
import dev.tickgate.protocol.wire.Nanos;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;

/**
 * Makes one player's commands, one for each input, and times them. Each counts as made at a random
 * moment of the tick before its input, as a key press would be.
 */
final class CommandTimes {
  private record Sent(long madeNanos, long leftNanos) {}

  private final BenchCounts tally;
  private final int inputBytes;
  private final SplittableRandom random = new SplittableRandom();
  private final Deque<Sent> underWay = new ArrayDeque<>();
  private long madeNanos = NEVER;
  private boolean queued;

  CommandTimes(BenchCounts tally, int inputBytes) {
    this.tally = tally;
    this.inputBytes = inputBytes;
  }

  /**
   * Call before each event. That saves a timer: the core has done nothing since the last event, so
   * it cannot tell this from a call at the command's own moment.
   */
  void sendIfDue(ClientCore core, long nowNanos) {
    if (madeNanos == NEVER) {
      madeNanos = nowNanos;
    }
    if (!queued && nowNanos >= madeNanos) {
      queued = true;
      core.send(ByteBuffer.allocate(inputBytes).putLong(madeNanos).array(), nowNanos);
    }
  }

  /** Call after each event. */
  void noteIfLeft(ClientCore core, long nowNanos) {
    if (queued && core.queuedCommands() == 0) {
      queued = false;
      underWay.addLast(new Sent(madeNanos, nowNanos));
      madeNanos =
          nowNanos + 1 + random.nextLong(Nanos.ofFrames(1, core.welcome().tickRateMilliHz()));
    }
  }

  /** Takes a command of this player's from a frame. Those before it were dropped. */
  void onLanded(byte[] command, long nowNanos) {
    long stamp = ByteBuffer.wrap(command).getLong();
    while (!underWay.isEmpty() && underWay.getFirst().madeNanos() <= stamp) {
      Sent sent = underWay.removeFirst();
      if (sent.madeNanos() == stamp) {
        tally.inputToFrameMicros.recordValue((nowNanos - sent.leftNanos()) / 1000);
        tally.commandLagMicros.recordValue((nowNanos - stamp) / 1000);
      }
    }
  }
}
