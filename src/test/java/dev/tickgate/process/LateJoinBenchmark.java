package dev.tickgate.process;

import static dev.tickgate.sim.HelloBuilder.hello;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.client.JoinOptions;
import dev.tickgate.client.Match;
import dev.tickgate.client.Tickgate;
import dev.tickgate.client.TickgateException;
import dev.tickgate.gateway.PlainClient;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.wire.Message.FrameMessage;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.sim.SumGame;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import org.HdrHistogram.Histogram;

/**
 * Measures a join at frame 54,000, with and without a snapshot, and what it does to the others. The
 * match runs at 120 Hz to get there in 7.5 minutes. docs/performance.md has the command.
 */
final class LateJoinBenchmark {
  private static final int FRAMES = Integer.getInteger("frames", 54_000);
  // 30 seconds' worth at 30 Hz, which is the default.
  private static final String SETTINGS =
      "profiles: {default: {maxPlayers: 8, minPlayers: 1, fillTimeout: 0s, dropIn: true, pacing: fixed, tickRate: 120, snapshotInterval: 7.5s}}";
  private static final int STATE_BYTES = 256 << 10;
  private static final long STEP_NANOS = MICROSECONDS.toNanos(200);

  private LateJoinBenchmark() {}

  public static void main(String[] args) throws Exception {
    try (GatewayProcess gateway =
            new GatewayProcess(
                Files.createTempDirectory("late-join"), SETTINGS, GatewayProcess.JAVA_HOME);
        PlainClient timer = new PlainClient(gateway.url("tcp"))) {
      String url = gateway.url("tcp");
      for (int player = 0; player < 4; player++) {
        Match match = Tickgate.join(url, JoinOptions.player("p" + player).room("room").snapshots());
        Thread thread = new Thread(() -> play(match, 0, () -> false));
        thread.setDaemon(true);
        thread.start();
      }
      timer.send(hello("timer").watching().build());
      gapsUntil(timer, seq -> seq >= FRAMES - 1200);
      System.out.println("Before:           " + gapsUntil(timer, seq -> seq >= FRAMES));
      for (int run = 0; run < 6; run++) {
        boolean snapshots = run < 5;
        JoinOptions options = JoinOptions.player("late" + run).room("room");
        CompletableFuture<String> joined =
            CompletableFuture.supplyAsync(
                () -> timeJoin(url, snapshots ? options.snapshots() : options));
        int from = timer.next(FrameMessage.class).frame().seq();
        String gaps = gapsUntil(timer, seq -> joined.isDone() && seq > from + 190);
        System.out.println(
            (snapshots ? "From a snapshot:  " : "From frame 0:     ")
                + gaps
                + "; "
                + joined.join());
      }
    }
  }

  private static String timeJoin(String url, JoinOptions options) {
    long beginNanos = System.nanoTime();
    try (Match match = Tickgate.join(url, options)) {
      int framesRun =
          play(match, STEP_NANOS, () -> match.nextFrame() > FRAMES && match.framesBehind() <= 30);
      return "live after "
          + NANOSECONDS.toMillis(System.nanoTime() - beginNanos)
          + " ms and "
          + framesRun
          + " frames";
    } catch (TickgateException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A game loop of 60 Hz, in which each frame costs {@code stepNanos}. Returns how many it ran. */
  private static int play(Match match, long stepNanos, BooleanSupplier done) {
    SumGame game = new SumGame(match.seed(), STATE_BYTES);
    match.useSnapshots(game);
    match.ready();
    while (!done.getAsBoolean() && !match.isOver()) {
      long passEndNanos = System.nanoTime() + 16_666_667;
      for (Frame frame : match.poll()) {
        game.step(frame);
        for (long untilNanos = System.nanoTime() + stepNanos; System.nanoTime() < untilNanos; ) {
          Thread.onSpinWait();
        }
        if (stepNanos == 0) {
          match.send(new byte[16]);
        }
      }
      LockSupport.parkNanos(passEndNanos - System.nanoTime());
    }
    return game.framesRun;
  }

  private static String gapsUntil(PlainClient timer, IntPredicate last) throws IOException {
    Histogram gapMicros = new Histogram(3);
    long lastNanos = System.nanoTime();
    int seq;
    do {
      seq = timer.next(FrameMessage.class).frame().seq();
      long nowNanos = System.nanoTime();
      gapMicros.recordValue(NANOSECONDS.toMicros(nowNanos - lastNanos));
      lastNanos = nowNanos;
      if (seq % 120 == 0) {
        timer.send(new Ping(new byte[0]));
      }
    } while (!last.test(seq));
    return "others' frame gaps p50 %.1f, p99 %.1f, max %.1f ms"
        .formatted(
            gapMicros.getValueAtPercentile(50) / 1e3,
            gapMicros.getValueAtPercentile(99) / 1e3,
            gapMicros.getMaxValue() / 1e3);
  }
}
