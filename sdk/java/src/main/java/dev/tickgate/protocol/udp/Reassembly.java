package dev.tickgate.protocol.udp;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Puts the peer's stream together from runs that overlap and come in any order. */
final class Reassembly {
  private static final byte[] NOTHING = new byte[0];
  private static final int MAX_EARLY_RUNS = 64;

  private final NavigableMap<Integer, byte[]> early = new TreeMap<>();
  private int received;
  private int earlyBytes;

  /** Returns how many bytes have come without a gap. */
  int received() {
    return received;
  }

  int heldBytes() {
    return earlyBytes;
  }

  /** Returns the bytes that now follow those returned before. */
  byte[] add(int offset, byte[] run) {
    if (offset > received) {
      // What is not kept is not acknowledged, and so comes again.
      if (run.length > 0
          && offset - received <= Datagrams.MAX_WINDOW_BYTES
          && early.size() < MAX_EARLY_RUNS
          && early.putIfAbsent(offset, run) == null) {
        earlyBytes += run.length;
      }
      return NOTHING;
    }
    byte[] fresh = take(offset, run);
    if (early.isEmpty()) {
      return fresh;
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.write(fresh, 0, fresh.length);
    while (!early.isEmpty() && early.firstKey() <= received) {
      Map.Entry<Integer, byte[]> next = early.pollFirstEntry();
      earlyBytes -= next.getValue().length;
      byte[] more = take(next.getKey(), next.getValue());
      all.write(more, 0, more.length);
    }
    return all.toByteArray();
  }

  private byte[] take(int offset, byte[] run) {
    int known = received - offset;
    if (known >= run.length) {
      return NOTHING;
    }
    received = offset + run.length;
    return known == 0 ? run : Arrays.copyOfRange(run, known, run.length);
  }
}
