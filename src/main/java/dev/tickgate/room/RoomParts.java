package dev.tickgate.room;

import dev.tickgate.protocol.wire.Message.Declined;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import java.util.ArrayList;
import java.util.List;

/** What a room has for all its life, and shares among its pieces. */
record RoomParts(
    RoomSpec spec,
    RoomStats stats,
    Stagger stagger,
    List<Effect> effects,
    Seating seating,
    Spectators spectators,
    SpectatorDelay delay,
    SnapshotShelf shelf,
    List<HashMismatch> desyncs) {
  static RoomParts of(RoomSpec spec, RoomStats stats, Stagger stagger) {
    List<Effect> effects = new ArrayList<>();
    return new RoomParts(
        spec,
        stats,
        stagger,
        effects,
        new Seating(spec.profile(), stats),
        new Spectators(spec.limits().maxSpectators()),
        new SpectatorDelay(spec.profile(), effects),
        new SnapshotShelf(),
        new ArrayList<>(0));
  }

  void decline(ConnectionId connection, int type, String text) {
    effects.add(new Effect.Tell(connection, new Declined(type, text)));
  }
}
