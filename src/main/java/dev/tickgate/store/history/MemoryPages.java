package dev.tickgate.store.history;

import static java.util.Objects.requireNonNull;

import dev.tickgate.protocol.server.FramePage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The newest frames of a run back to back, so that they cost little more than their bytes. */
final class MemoryPages {
  /** Where a page begins, and the {@link HistoryHash} of all before it. */
  private record Mark(int frame, long offset, int hash) {}

  private final BlockPool source;
  private final List<ByteBuffer> blocks = new ArrayList<>();
  private final NavigableMap<Integer, Mark> marks = new TreeMap<>();
  private long firstBlock;
  private long firstOffset;
  private long openPageLimit;
  private long size;
  private int head;
  private int hash;

  MemoryPages(BlockPool source, int first, int hash, int firstPageBytes) {
    this.source = source;
    this.openPageLimit = firstPageBytes;
    this.head = first;
    this.hash = hash;
  }

  int first() {
    return marks.isEmpty() ? head : marks.firstKey();
  }

  int head() {
    return head;
  }

  int hash() {
    return hash;
  }

  int count() {
    return marks.size();
  }

  long bytes() {
    return size - firstOffset;
  }

  void append(byte[] frame) {
    if (size == 0 || size + frame.length > openPageLimit) {
      marks.put(head, new Mark(head, size, hash));
      openPageLimit = size == 0 ? openPageLimit : size + FramePage.MAX_BYTES;
    }
    hash = HashedPage.chain(hash, frame);
    for (int done = 0; done < frame.length; ) {
      int at = (int) (size % BlockPool.BYTES);
      if (at == 0) {
        blocks.add(source.take());
      }
      int count = Math.min(frame.length - done, BlockPool.BYTES - at);
      blocks.get(blocks.size() - 1).put(at, frame, done, count);
      done += count;
      size += count;
    }
    head++;
  }

  /** Returns the page with a frame that is here. */
  HashedPage pageOf(int frame) {
    Mark start = requireNonNull(marks.floorEntry(frame)).getValue();
    Map.Entry<Integer, Mark> next = marks.higherEntry(frame);
    Mark end = next == null ? new Mark(head, size, hash) : next.getValue();
    return new HashedPage(
        new FramePage(
            start.frame(), end.frame() - start.frame(), copy(start.offset(), end.offset())),
        start.hash());
  }

  List<HashedPage> oldest(int count) {
    return marks.keySet().stream().limit(count).map(this::pageOf).toList();
  }

  /** The newest page must stay. */
  void dropOldest(int count) {
    for (int i = 0; i < count; i++) {
      marks.pollFirstEntry();
    }
    firstOffset = requireNonNull(marks.firstEntry()).getValue().offset();
    List<ByteBuffer> unused = blocks.subList(0, (int) (firstOffset / BlockPool.BYTES - firstBlock));
    firstBlock += unused.size();
    source.giveBack(unused);
    unused.clear();
  }

  void discard() {
    source.giveBack(blocks);
    blocks.clear();
  }

  private byte[] copy(long from, long to) {
    byte[] bytes = new byte[(int) (to - from)];
    for (int done = 0; done < bytes.length; ) {
      int at = (int) ((from + done) % BlockPool.BYTES);
      int count = Math.min(bytes.length - done, BlockPool.BYTES - at);
      blocks.get((int) ((from + done) / BlockPool.BYTES - firstBlock)).get(at, bytes, done, count);
      done += count;
    }
    return bytes;
  }
}
