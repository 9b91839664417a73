package dev.tickgate.room;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

/** Decides when a waiting room starts or gives up. */
final class Lobby {
  private final Profile profile;
  private final long giveUpNanos;
  private long startNanos = NEVER;

  Lobby(Profile profile, long nowNanos) {
    this.profile = profile;
    this.giveUpNanos = nowNanos + profile.waitTimeoutNanos();
  }

  void onSeatsChanged(int connected, long nowNanos) {
    if (connected < profile.minPlayers()) {
      startNanos = NEVER;
    } else {
      long waitNanos = connected == profile.maxPlayers() ? 0 : profile.fillTimeoutNanos();
      startNanos = Math.min(startNanos, nowNanos + waitNanos);
    }
  }

  boolean shouldStart(long nowNanos) {
    return nowNanos >= startNanos;
  }

  boolean shouldGiveUp(long nowNanos) {
    return nowNanos >= giveUpNanos;
  }

  long nextDeadlineNanos() {
    return Math.min(startNanos, giveUpNanos);
  }
}
