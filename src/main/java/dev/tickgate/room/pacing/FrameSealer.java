package dev.tickgate.room.pacing;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.wire.FrameWriter;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Effect;
import dev.tickgate.room.Progress;
import dev.tickgate.room.RoomParts;
import dev.tickgate.room.RoomSpec;
import dev.tickgate.room.RoomStats;
import dev.tickgate.room.seats.Occupant;
import dev.tickgate.room.seats.SeatTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Seals a running match's frames as they fall due, and tells each player how its inputs are timed.
 */
public final class FrameSealer {
  // A longer queue is counted against the node's budget with each input.
  private static final int MAX_ROUTINE_QUEUE_BYTES = 4096;
  private static final long REMINDER_AFTER_NANOS = MILLISECONDS.toNanos(25);
  private static final long REMINDER_INTERVAL_NANOS = MILLISECONDS.toNanos(250);

  /** What the rest of the match has to do with each frame. */
  public interface Contents {
    /** Returns whether frames are to stop for now. */
    boolean isHeld();

    void addEntries(FrameWriter entries, int frame, long nowNanos);

    /** {@code paced} is false for the frames that are sealed out of turn as a match ends. */
    void onSealed(int frame, boolean paced, long nowNanos);
  }

  public final TickTrace trace;
  private final RoomSpec spec;
  private final SeatTable seatTable;
  private final RoomStats stats;
  private final TickStagger stagger;
  private final List<Effect> effects;
  private final Contents contents;
  private final long startByNanos;
  private final boolean isFixed;
  private final FrameWriter writer = new FrameWriter();
  private @Nullable Pacer pacer;
  private @Nullable InputMarginMeter margins;
  private long attendedSinceNanos;
  private long nextReminderNanos;
  private int head;
  private long historyBytes;

  public FrameSealer(RoomParts parts, Contents contents, Progress progress, long nowNanos) {
    this.spec = parts.spec();
    this.seatTable = parts.seatTable();
    this.stats = parts.stats();
    this.stagger = parts.stagger();
    this.effects = parts.effects();
    this.contents = contents;
    this.head = progress.head();
    this.historyBytes = progress.historyBytes();
    this.startByNanos = nowNanos + spec.profile().startTimeoutNanos();
    this.isFixed = spec.profile().pacing() == Pacing.FIXED;
    this.trace = new TickTrace(nowNanos);
  }

  public int head() {
    return head;
  }

  public long historyBytes() {
    return historyBytes;
  }

  public boolean isHistoryFull() {
    return historyBytes >= spec.limits().maxMatchBytes();
  }

  public void onConnected(int slot, long nowNanos) {
    if (seatTable.connectedCount() == 1) {
      attendedSinceNanos = nowNanos;
    }
    if (margins != null) {
      margins.forget(slot);
    }
  }

  /**
   * Returns whether an input can neither release a frame, nor change a seat, nor bring a deadline
   * forward.
   */
  public boolean isRoutine(Occupant occupant, InputView input) {
    return margins != null
        && margins.deadlineNanos() != NEVER
        && occupant.isPlaying()
        && occupant.inputs.heapBytes() < MAX_ROUTINE_QUEUE_BYTES
        && (isFixed || input.seq() < head || occupant.inputs.covers(head));
  }

  public void onInput(Occupant occupant, InputView input, long nowNanos) {
    if (occupant.offer(input, head) && pacer != null && margins != null && !contents.isHeld()) {
      long marginNanos = pacer.dueNanos(input.seq()) - nowNanos;
      margins.note(occupant.slot(), marginNanos);
      if (marginNanos < 0 && input.seq() <= head) {
        occupant
            .health()
            .onLateInput(input.seq() < head ? -marginNanos : pacer.waitedNanos(nowNanos), nowNanos);
      }
    }
  }

  public void onUnpaused(long nowNanos) {
    if (pacer != null) {
      pacer.restart(nowNanos);
    }
  }

  public void sealOutOfTurn(long nowNanos) {
    seal(false, nowNanos);
  }

  public void sealWhatRemains(long nowNanos) {
    while (!seatTable.occupants().isEmpty()) {
      sealOutOfTurn(nowNanos);
    }
  }

  public void advance(long nowNanos) {
    if (pacer == null && nowNanos >= firstFrameNanos()) {
      startClock(nowNanos);
    }
    if (pacer != null && margins != null) {
      int headBefore = head;
      sealDueFrames(pacer, nowNanos);
      remindIfDue(pacer, nowNanos);
      margins.reportIfDue(seatTable.occupants(), head, head > headBefore, nowNanos, effects);
    }
  }

  public long nextDeadlineNanos() {
    if (pacer == null || margins == null) {
      return firstFrameNanos();
    }
    return Math.min(
        margins.deadlineNanos(),
        isIdle() ? NEVER : Math.min(pacer.sealableNanos(), reminderNanos(pacer)));
  }

  /** The timers of a hidden tab sleep for seconds, but a message wakes it at once. */
  private void remindIfDue(Pacer pacer, long nowNanos) {
    if (!isIdle() && nowNanos >= reminderNanos(pacer)) {
      nextReminderNanos = nowNanos + REMINDER_INTERVAL_NANOS;
      for (Occupant occupant : seatTable.occupants()) {
        ConnectionId connection = occupant.connection();
        if (connection != null && occupant.isLoaded() && occupant.holdsUp(head)) {
          effects.add(new Effect.Tell(connection, new Ping(new byte[0])));
        }
      }
    }
  }

  private long reminderNanos(Pacer pacer) {
    return isFixed
        ? NEVER
        : Math.max(nextReminderNanos, pacer.dueAndOpenNanos() + REMINDER_AFTER_NANOS);
  }

  private boolean isIdle() {
    return seatTable.connectedCount() == 0 || contents.isHeld();
  }

  private long firstFrameNanos() {
    if (isIdle()) {
      return NEVER;
    }
    boolean loading = head == 0 && seatTable.occupants().stream().anyMatch(Occupant::isLoading);
    return loading ? startByNanos : 0;
  }

  private void startClock(long nowNanos) {
    if (head == 0) {
      seatTable.occupants().stream().filter(o -> !o.isLoaded()).forEach(o -> o.setAwaited(false));
    }
    pacer = new Pacer(spec.profile(), stagger, head, nowNanos);
    margins = new InputMarginMeter(spec.profile().maxPlayers(), nowNanos);
  }

  private void sealDueFrames(Pacer pacer, long nowNanos) {
    pacer.observe(seatTable.occupants(), nowNanos);
    while (!isIdle() && nowNanos >= pacer.sealableNanos() && !isHistoryFull()) {
      long latenessNanos = nowNanos - Math.max(pacer.sealableNanos(), attendedSinceNanos);
      stats.frameSealed(latenessNanos, pacer.waitNanos());
      trace.note(latenessNanos, pacer.waitNanos(), nowNanos);
      seal(true, nowNanos);
      pacer.onSealed(seatTable.occupants(), nowNanos);
    }
  }

  private void seal(boolean paced, long nowNanos) {
    contents.addEntries(writer, head, nowNanos);
    byte[] bytes = writer.finish(head);
    effects.add(new Effect.Sealed(head, bytes));
    historyBytes += bytes.length;
    contents.onSealed(head++, paced, nowNanos);
  }
}
