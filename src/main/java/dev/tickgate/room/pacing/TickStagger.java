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

  /**
   * Returns when a schedule should begin: then, or up to 25 ms either way and a beat later. Only to
   * delay it would add to the lag of every player who had already sent inputs ahead.
   */
  long place(long wantedNanos, int tickRateMilliHz) {
    int parts = (MIN_ROUND_MILLIHZ + tickRateMilliHz - 1) / tickRateMilliHz;
    long roundNanos = Nanos.ofFrames(1, parts * tickRateMilliHz);
    long delayNanos = freeNanos > wantedNanos ? (freeNanos - wantedNanos) % roundNanos : 0;
    freeNanos = wantedNanos + delayNanos + GAP_NANOS;
    long placeNanos = wantedNanos + delayNanos - (delayNanos > roundNanos / 2 ? roundNanos : 0);
    return beatMilliHz == 0 ? placeNanos : nextBeat(placeNanos, tickRateMilliHz);
  }

  /** A tick is a whole number of beats, so a schedule that begins on one stays on them. */
  private long nextBeat(long nanos, int tickRateMilliHz) {
    double beatNanos = 1e12 / (Math.max(1, beatMilliHz / tickRateMilliHz) * tickRateMilliHz);
    return Math.max(nanos, Math.round(Math.ceil(nanos / beatNanos) * beatNanos));
  }
}
