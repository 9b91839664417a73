package dev.tickgate.store;

import static java.util.Objects.requireNonNull;

import dev.tickgate.protocol.wire.FramePage;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A match's frames, packed into pages so that history costs little more than its bytes. */
public final class FrameLog {
  private final NavigableMap<Integer, FramePage> fullPages = new TreeMap<>();
  private byte[] tail = new byte[0];
  private int tailBytes;
  private int tailFrom;
  private int head;

  public void append(byte[] frame) {
    if (tailBytes > 0 && tailBytes + frame.length > FramePage.MAX_BYTES) {
      fullPages.put(tailFrom, tailPage());
      tail = new byte[0];
      tailBytes = 0;
      tailFrom = head;
    }
    int needed = tailBytes + frame.length;
    if (needed > tail.length) {
      tail =
          Arrays.copyOf(tail, Math.max(needed, Math.min(FramePage.MAX_BYTES, needed + needed / 4)));
    }
    System.arraycopy(frame, 0, tail, tailBytes, frame.length);
    tailBytes = needed;
    head++;
  }

  public Optional<FramePage> read(int from, int count) {
    if (from >= head) {
      return Optional.empty();
    }
    FramePage page =
        from >= tailFrom ? tailPage() : requireNonNull(fullPages.floorEntry(from)).getValue();
    return Optional.of(page.slice(from, count));
  }

  private FramePage tailPage() {
    return new FramePage(tailFrom, head - tailFrom, Arrays.copyOf(tail, tailBytes));
  }
}
