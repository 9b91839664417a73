package dev.tickgate.client.core;

import dev.tickgate.client.MatchState;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import java.util.List;

/** Something for the game to hear of at its next poll. */
public sealed interface CoreEvent {
  record StateChanged(MatchState state) implements CoreEvent {}

  record RosterChanged(List<Seat> seats) implements CoreEvent {}

  record Dropped(byte[] command) implements CoreEvent {}

  record Mismatch(HashMismatch message) implements CoreEvent {}
}
