package dev.tickgate.room;

import dev.tickgate.protocol.wire.Message.SnapshotInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The snapshots that a room has in its store, oldest first. */
final class SnapshotShelf {
  // The one before the latest may still be on its way to a client.
  private static final int KEPT_FOR_SPECTATORS = 2;

  private final List<SnapshotInfo> stored = new ArrayList<>(0);

  List<SnapshotInfo> all() {
    return List.copyOf(stored);
  }

  long bytes() {
    long bytes = 0;
    for (SnapshotInfo info : stored) {
      bytes += info.size();
    }
    return bytes;
  }

  void add(SnapshotInfo info) {
    stored.add(info);
    stored.sort(Comparator.comparingInt(SnapshotInfo::seq));
  }

  /** At least one frame must follow it, as only the last frame shows that a match is paused. */
  @Nullable SnapshotInfo latestBelow(int head) {
    return stored.stream()
        .filter(info -> info.seq() + 1 < head)
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  /** Returns whether there was such a snapshot. */
  boolean drop(int seq, List<Effect> effects) {
    stored.stream()
        .filter(info -> info.seq() == seq)
        .forEach(info -> effects.add(new Effect.DropSnapshot(info)));
    return stored.removeIf(info -> info.seq() == seq);
  }

  void dropOutdated(int spectatorHead, List<Effect> effects) {
    while (stored.size() > KEPT_FOR_SPECTATORS
        && stored.get(KEPT_FOR_SPECTATORS).seq() < spectatorHead) {
      effects.add(new Effect.DropSnapshot(stored.remove(0)));
    }
  }
}
