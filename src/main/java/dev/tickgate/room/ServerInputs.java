package dev.tickgate.room;

import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.wire.FrameWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** What the game's backend wants in the next frame. */
final class ServerInputs {
  static final int MAX_WAITING = 64;
  private static final int REMEMBERED_IDS = 128;

  private final List<byte[]> waiting;
  private final Deque<String> ids;

  ServerInputs(Checkpoint.PlayState state) {
    waiting = new ArrayList<>(state.serverInputs());
    ids = new ArrayDeque<>(state.serverInputIds());
  }

  /** Returns false if too many wait. An id that was seen lately adds nothing. */
  boolean offer(String id, byte[] payload) {
    if (ids.contains(id)) {
      return true;
    }
    if (waiting.size() == MAX_WAITING) {
      return false;
    }
    waiting.add(payload);
    ids.addLast(id);
    if (ids.size() > REMEMBERED_IDS) {
      ids.removeFirst();
    }
    return true;
  }

  /** Returns whether there were any. */
  boolean sealInto(FrameWriter entries) {
    if (waiting.isEmpty()) {
      return false;
    }
    waiting.forEach(payload -> entries.add(Entry.input(Entry.SERVER_SLOT, payload)));
    waiting.clear();
    return true;
  }

  long heapBytes() {
    long bytes = 0;
    for (byte[] payload : waiting) {
      bytes += payload.length;
    }
    return bytes;
  }

  List<byte[]> waiting() {
    return List.copyOf(waiting);
  }

  List<String> ids() {
    return List.copyOf(ids);
  }
}
