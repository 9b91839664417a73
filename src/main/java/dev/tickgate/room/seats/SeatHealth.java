package dev.tickgate.room.seats;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.protocol.wire.Message.Status;
import dev.tickgate.room.Profile;
import dev.tickgate.room.RoomView;
import org.jspecify.annotations.Nullable;

/** What shows whether a connected player keeps up, and if not, why. */
public final class SeatHealth {
  private static final long MAX_BACKLOG_NANOS = MILLISECONDS.toNanos(500);
  private static final int MAX_ROUND_TRIP_MS = 250;
  // A client that sends STATUS does so every second.
  private static final long STATUS_LIFE_NANOS = SECONDS.toNanos(3);

  // Margins alone would blame everyone while a room makes up for one player's stall.
  private static final long TOLERATED_WAIT_NANOS = MILLISECONDS.toNanos(100);
  private static final long LATE_MEMORY_NANOS = SECONDS.toNanos(2);

  private long lateUntilNanos;
  private @Nullable Status status;
  private long statusNanos;
  private int marginMs;
  private boolean hasMargin;

  public void onStatus(Status message, long nowNanos) {
    status = message;
    statusNanos = nowNanos;
  }

  /** {@code waitNanos} is how long its frame has waited for the input, or has been gone. */
  public void onLateInput(long waitNanos, long nowNanos) {
    if (waitNanos > TOLERATED_WAIT_NANOS) {
      lateUntilNanos = nowNanos + LATE_MEMORY_NANOS;
    }
  }

  public void onMargin(int ms) {
    marginMs = ms;
    hasMargin = true;
  }

  public @Nullable Status status() {
    return status;
  }

  public @Nullable Integer marginMs() {
    return hasMargin ? marginMs : null;
  }

  boolean hasBacklog(Profile profile) {
    return status != null && status.backlog() > profile.framesIn(MAX_BACKLOG_NANOS);
  }

  public RoomView.@Nullable Lag lag(Profile profile, long nowNanos) {
    boolean late = nowNanos < lateUntilNanos;
    if (status == null) {
      return late ? RoomView.Lag.UNKNOWN : null;
    }
    if (nowNanos - statusNanos > STATUS_LIFE_NANOS) {
      return RoomView.Lag.LINK;
    }
    if (hasBacklog(profile)) {
      return RoomView.Lag.SIMULATION;
    }
    return late || status.roundTripMs() > MAX_ROUND_TRIP_MS ? RoomView.Lag.LINK : null;
  }
}
