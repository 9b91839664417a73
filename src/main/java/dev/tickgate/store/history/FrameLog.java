package dev.tickgate.store.history;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tickgate.protocol.server.FramePage;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A run of a match's frames. The older ones leave memory once they are on the disk. Only one thread
 * may call it, and what has to be read from the disk completes on another.
 */
public final class FrameLog {
  // Resumes and resends ask for the latest frames, and must not depend on a disk.
  private static final int KEPT_PAGES = 2;
  private static final int MAX_PAGES_PER_WRITE = 4;

  /** What a run of any length keeps in memory while the disk works, unless its frames are huge. */
  public static final int KEPT_BYTES = KEPT_PAGES * FramePage.MAX_BYTES;

  private final HistoryStorage storage;
  private final MemoryPages newer;
  private @Nullable DiskPages older;
  private int first;

  public FrameLog(HistoryStorage storage) {
    this(storage, 0, 0);
  }

  /** Begins at a later frame. {@code hash} is that of the frames before it. */
  public FrameLog(HistoryStorage storage, int first, int hash) {
    this.storage = storage;
    HistoryDisk disk = storage.disk();
    this.newer =
        new MemoryPages(
            storage.blocks(),
            first,
            hash,
            disk == null ? FramePage.MAX_BYTES : disk.nextFirstPageBytes());
    this.first = first;
    countAsMatch(1);
  }

  public int first() {
    return first;
  }

  /** Returns the number of the next frame. */
  public int head() {
    return newer.head();
  }

  /** Returns the {@link HistoryHash} of the match up to the head. */
  public int hash() {
    return newer.hash();
  }

  public int pageCount() {
    return newer.count() + (older == null ? 0 : older.count());
  }

  public long bytesInMemory() {
    return newer.bytes();
  }

  /** Returns whether a read has found that frames on the disk are not as they were written. */
  public boolean isDamaged() {
    return older != null && older.isDamaged();
  }

  public void append(byte[] frame) {
    newer.append(frame);
    spill();
  }

  /**
   * Moves older pages towards the disk. A log that gets no more frames needs this call for that.
   */
  public void spill() {
    dropWritten();
    beginWrite();
  }

  private void dropWritten() {
    int written = older == null ? 0 : older.takeWritten();
    if (written > 0) {
      newer.dropOldest(written);
    }
  }

  private void beginWrite() {
    if (newer.count() > KEPT_PAGES && storage.writesToDisk()) {
      older = older == null ? new DiskPages(requireNonNull(storage.disk())) : older;
      if (!older.isWriting()) {
        older.beginWrite(newer.oldest(Math.min(newer.count() - KEPT_PAGES, MAX_PAGES_PER_WRITE)));
      }
    }
  }

  /** Gives at most one page, or nothing if that frame is not kept. */
  public CompletableFuture<Optional<FramePage>> read(int from, int count) {
    return pageOf(from).thenApply(found -> found.map(hashed -> hashed.page().slice(from, count)));
  }

  /** Gives the {@link HistoryHash} of the frames before one that is kept, or is the next. */
  public CompletableFuture<OptionalInt> hashBefore(int frame) {
    return frame == head()
        ? completedFuture(OptionalInt.of(hash()))
        : pageOf(frame)
            .thenApply(found -> found.stream().mapToInt(page -> page.hashBefore(frame)).findAny());
  }

  /**
   * Forgets the frames on the disk, and if asked those that should be there. It then begins later.
   */
  public void forgetOlder(boolean alsoInMemory) {
    countAsMatch(-1);
    discardOlder();
    if (alsoInMemory && newer.count() > KEPT_PAGES) {
      newer.dropOldest(newer.count() - KEPT_PAGES);
    }
    first = newer.first();
    countAsMatch(1);
  }

  /** Gives its space to other matches. The log must not be used again. */
  public void discard() {
    countAsMatch(-1);
    discardOlder();
    newer.discard();
  }

  private CompletableFuture<Optional<HashedPage>> pageOf(int frame) {
    if (frame < first || frame >= head()) {
      return completedFuture(Optional.empty());
    }
    return frame >= newer.first()
        ? completedFuture(Optional.of(newer.pageOf(frame)))
        : requireNonNull(older).pageOf(frame);
  }

  private void discardOlder() {
    if (older != null) {
      older.discard();
      older = null;
    }
  }

  /** Of a match's runs, exactly one begins at 0. */
  private void countAsMatch(int change) {
    HistoryDisk disk = storage.disk();
    if (disk != null && first == 0) {
      disk.countMatches(change);
    }
  }
}
