package dev.tickgate.room.pacing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.protocol.wire.Nanos;

/** Decides when frames fall due. Deadlines are absolute, so rounding never adds up to drift. */
public final class FrameClock {
  // Making up a longer stall would reach players as a burst, so the rest moves the schedule.
  public static final long MAX_CATCH_UP_NANOS = MILLISECONDS.toNanos(200);

  private final int tickRateMilliHz;
  private final TickStagger stagger;
  private int anchorFrame;
  private long anchorNanos;

  FrameClock(int tickRateMilliHz, TickStagger stagger, int firstFrame, long firstDueNanos) {
    this.tickRateMilliHz = tickRateMilliHz;
    this.stagger = stagger;
    if (firstFrame == 0) {
      anchorNanos = stagger.placeStart(firstDueNanos, tickRateMilliHz);
    } else {
      moveTo(firstFrame, firstDueNanos);
    }
  }

  long dueNanos(int frame) {
    return anchorNanos + Nanos.ofFrames(frame - anchorFrame, tickRateMilliHz);
  }

  void onSealed(int frame, long nowNanos) {
    if (nowNanos - dueNanos(frame) > MAX_CATCH_UP_NANOS) {
      moveTo(frame, nowNanos - MAX_CATCH_UP_NANOS);
    }
  }

  void moveTo(int frame, long dueNanos) {
    anchorFrame = frame;
    anchorNanos = stagger.place(dueNanos, tickRateMilliHz);
  }
}
