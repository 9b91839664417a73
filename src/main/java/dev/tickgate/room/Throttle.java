package dev.tickgate.room;

import static java.util.concurrent.TimeUnit.SECONDS;

/** Lets lobby messages through at a steady rate, after a burst. */
final class Throttle {
  static final int PER_SECOND = 10;
  private static final long SPACING_NANOS = SECONDS.toNanos(1) / PER_SECOND;
  private static final long BURST_NANOS = SECONDS.toNanos(2);

  private long paidUntilNanos;

  boolean tryPass(long nowNanos) {
    long next = Math.max(paidUntilNanos, nowNanos) + SPACING_NANOS;
    if (next - nowNanos > BURST_NANOS) {
      return false;
    }
    paidUntilNanos = next;
    return true;
  }
}
