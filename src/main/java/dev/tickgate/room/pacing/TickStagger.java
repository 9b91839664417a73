package dev.tickgate.room.pacing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.protocol.wire.Nanos;

/**
 * Chooses where in the tick the frames of one thread's rooms fall due. Rooms that start together,
 * as after a stall or a takeover, would otherwise queue behind each other on every tick for good.
 */
public final class TickStagger {
  private static final long GAP_NANOS = MILLISECONDS.toNanos(1);
  // A longer tick is cut into parts, so that no room waits long for its place.
  private static final int MIN_ROUND_MILLIHZ = 20_000;

  private final int beatMilliHz;
  private long freeNanos = Long.MIN_VALUE;

  /**
   * With a {@code beatMilliHz} above 0, frames fall due only on beats of at most that rate, so that
   * they share their commits and none waits for one.
   */
  public TickStagger(int beatMilliHz) {
    this.beatMilliHz = beatMilliHz;
  }

  /** Returns when a schedule should begin: then, or at most 50 ms and a beat later. */
  long place(long earliestNanos, int tickRateMilliHz) {
    return nextBeat(earliestNanos + takeDelay(earliestNanos, tickRateMilliHz), tickRateMilliHz);
  }

  /**
   * As {@link #place}, but up to 25 ms either way. Players number their first inputs before frame
   * 0, so a wait for it would add to their lag.
   */
  long placeStart(long nowNanos, int tickRateMilliHz) {
    long delayNanos = takeDelay(nowNanos, tickRateMilliHz);
    long roundNanos = roundNanos(tickRateMilliHz);
    return nextBeat(
        nowNanos + delayNanos - (delayNanos > roundNanos / 2 ? roundNanos : 0), tickRateMilliHz);
  }

  private long takeDelay(long earliestNanos, int tickRateMilliHz) {
    long delayNanos =
        freeNanos > earliestNanos ? (freeNanos - earliestNanos) % roundNanos(tickRateMilliHz) : 0;
    freeNanos = earliestNanos + delayNanos + GAP_NANOS;
    return delayNanos;
  }

  private static long roundNanos(int tickRateMilliHz) {
    int parts = (MIN_ROUND_MILLIHZ + tickRateMilliHz - 1) / tickRateMilliHz;
    return Nanos.ofFrames(1, parts * tickRateMilliHz);
  }

  /** A tick is a whole number of beats, so a schedule that begins on one stays on them. */
  private long nextBeat(long nanos, int tickRateMilliHz) {
    if (beatMilliHz == 0) {
      return nanos;
    }
    double beatNanos = 1e12 / (Math.max(1, beatMilliHz / tickRateMilliHz) * tickRateMilliHz);
    return Math.max(nanos, Math.round(Math.ceil(nanos / beatNanos) * beatNanos));
  }
}
