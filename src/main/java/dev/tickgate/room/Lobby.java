package dev.tickgate.room;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

import dev.tickgate.protocol.wire.Nanos;

/** Decides when a waiting room starts or gives up. */
final class Lobby {
  private final RoomSpec spec;
  private final Seating seating;
  private final long giveUpNanos;
  private long filledNanos = NEVER;
  private long startNanos = NEVER;

  Lobby(RoomSpec spec, Seating seating, long nowNanos) {
    this.spec = spec;
    this.seating = seating;
    this.giveUpNanos = nowNanos + spec.profile().waitTimeoutNanos();
  }

  void onSeatsChanged(long nowNanos) {
    Profile profile = spec.profile();
    int connected = seating.connectedCount();
    int full = spec.hasAssignedSeats() ? seating.occupants().size() : profile.maxPlayers();
    if (connected == 0 || connected < Math.min(full, profile.minPlayers())) {
      filledNanos = NEVER;
    } else {
      filledNanos =
          Math.min(filledNanos, nowNanos + (connected == full ? 0 : profile.fillTimeoutNanos()));
    }
    boolean picking =
        seating.seats().stream().anyMatch(seat -> seat.connected() && seat.pick().length == 0);
    startNanos = Nanos.after(filledNanos, picking ? profile.pickTimeoutNanos() : 0);
  }

  boolean shouldStart(long nowNanos) {
    return nowNanos >= startNanos;
  }

  boolean shouldGiveUp(long nowNanos) {
    // A room that the backend has opened to anyone begins empty.
    boolean mayBeEmpty = spec.plan() != null && !spec.hasAssignedSeats();
    return nowNanos >= giveUpNanos || (seating.isAbandoned() && !mayBeEmpty);
  }

  long nextDeadlineNanos() {
    return Math.min(startNanos, giveUpNanos);
  }
}
