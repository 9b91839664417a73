package dev.tickgate.room;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who is watching, and whose ticket has been seen, so that they can resume after it expires. */
final class Spectators {
  private final int limit;

  private record Watcher(String name, Credential credential) {}

  private final Map<ConnectionId, Watcher> watching = new LinkedHashMap<>();
  private final Set<Credential> vouchedFor = new LinkedHashSet<>();
  private boolean changed;

  Spectators(int limit) {
    this.limit = limit;
  }

  boolean isFull() {
    return watching.size() >= limit;
  }

  Optional<ConnectionId> connectionOf(Credential credential) {
    return watching.entrySet().stream()
        .filter(e -> e.getValue().credential().equals(credential))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  void add(ConnectionId connection, String name, Credential credential) {
    watching.put(connection, new Watcher(name, credential));
  }

  int count() {
    return watching.size();
  }

  @Nullable String nameOn(ConnectionId connection) {
    Watcher watcher = watching.get(connection);
    return watcher == null ? null : watcher.name();
  }

  /** Returns whether the connection was a spectator's. */
  boolean remove(ConnectionId connection) {
    return watching.remove(connection) != null;
  }

  boolean contains(ConnectionId connection) {
    return watching.containsKey(connection);
  }

  boolean isVouchedFor(Credential credential) {
    return vouchedFor.contains(credential);
  }

  /**
   * Remembers a spectator; beyond twice the limit, the earliest who is not watching is forgotten.
   */
  void vouchFor(Credential credential) {
    changed |= vouchedFor.add(credential);
    if (vouchedFor.size() > 2L * limit) {
      Set<Credential> present =
          watching.values().stream().map(Watcher::credential).collect(Collectors.toSet());
      vouchedFor.stream()
          .filter(known -> !present.contains(known))
          .findFirst()
          .ifPresent(vouchedFor::remove);
    }
  }

  List<Credential> vouchedFor() {
    return List.copyOf(vouchedFor);
  }

  boolean takeChanged() {
    boolean was = changed;
    changed = false;
    return was;
  }
}
