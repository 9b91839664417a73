package dev.tickgate.store;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The state that outlives a host: where each room is, and each host's journal. Any thread may call
 * it, no call blocks, and a result may come on any thread. A failure means "cannot tell just now".
 */
public interface Store {
  /** Returns the address of the host that owns a match, running or lately ended. */
  CompletableFuture<Optional<String>> hostOfMatch(String match);

  /** Returns the address of the host that owns the match that now has this room name. */
  CompletableFuture<Optional<String>> hostOfRoom(String room);

  /** Gives a room name to a new match on a host. Of racing claims, exactly one gets true. */
  CompletableFuture<Boolean> claim(String room, String match, String host);

  /**
   * Promises a player a seat in a waiting quick-match room, and returns the room's name: {@code
   * freshRoom} if none has space.
   */
  CompletableFuture<String> pickQuickRoom(
      String profile, String player, int maxPlayers, String freshRoom);

  /** Tells quick match who holds the seats of a waiting room. No players: it waits no longer. */
  void reportQuickRoom(String profile, String room, int maxPlayers, List<String> players);

  Journal openJournal(String host);
}
