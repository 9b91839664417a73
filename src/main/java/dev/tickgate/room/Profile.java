package dev.tickgate.room;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.protocol.Pacing;

/** The settings of one room. Spans are in nanoseconds, and the two timeouts may be NEVER. */
public record Profile(
    String name,
    int maxPlayers,
    int minPlayers,
    boolean dropIn,
    int tickRateMilliHz,
    Pacing pacing,
    long inputTimeoutNanos,
    long stallBudgetNanos,
    long lateInputWindowNanos,
    long maxInputLeadNanos,
    int maxInputBytes,
    long fillTimeoutNanos,
    long waitTimeoutNanos,
    long waitingSeatHoldNanos,
    long startTimeoutNanos,
    long reconnectWindowNanos,
    long endedMatchHoldNanos) {

  public int lateWindowFrames() {
    return framesIn(lateInputWindowNanos);
  }

  public int maxInputLeadFrames() {
    return framesIn(maxInputLeadNanos);
  }

  private int framesIn(long spanNanos) {
    return (int) -Math.floorDiv(-NANOSECONDS.toMicros(spanNanos) * tickRateMilliHz, 1_000_000_000L);
  }
}
