package dev.tickgate.store.history;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tickgate.protocol.server.FramePage;
import dev.tickgate.store.BlockingWork;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does all work on a node's {@link PageFolder} on one thread, and knows how that disk fares. Any
 * thread may call it, and no call blocks.
 */
public final class HistoryDisk {
  public static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

  private static final Logger LOG = LoggerFactory.getLogger(HistoryDisk.class);
  // For so long a disk may be silent, and must be free of faults to be used again.
  private static final int PATIENT_CHECKS = 5;
  private static final String SILENT = "does not answer";
  // By the golden ratio, so that any number of runs is spread evenly.
  private static final int FIRST_PAGE_STEP = (int) (FramePage.MAX_BYTES * 0.618) | 1;

  private record Unwanted(PageFile file, long bytes) {}

  private final PageFolder folder;
  private final DiskBudget budget;
  private final Executor thread;
  private final AtomicInteger matches = new AtomicInteger();
  private final AtomicInteger runs = new AtomicInteger();
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicLong freeBytes;
  private final AtomicInteger unansweredChecks = new AtomicInteger();
  private final Set<CompletableFuture<?>> reads = ConcurrentHashMap.newKeySet();
  // Not in the thread's queue, which may be full.
  private final Queue<Unwanted> unwanted = new ConcurrentLinkedQueue<>();
  private volatile @Nullable String fault;
  private volatile boolean full;
  private boolean probeRejected;
  private int checksSinceFault;
  private Optional<String> logged = Optional.empty();

  /**
   * {@code thread} must run one task at a time, in order. {@code freeBytes} is from a first probe.
   */
  public HistoryDisk(PageFolder folder, long freeBytes, DiskBudget budget, Executor thread) {
    this.folder = folder;
    this.freeBytes = new AtomicLong(freeBytes);
    this.budget = budget;
    this.thread = thread;
  }

  /** To be called by one thread, at every {@link #CHECK_INTERVAL}. */
  public void check() {
    if (unansweredChecks.getAndIncrement() == 0 || probeRejected) {
      try {
        thread.execute(this::probe);
        probeRejected = false;
      } catch (RejectedExecutionException busy) {
        probeRejected = true;
      }
    }
    // The few megabytes that an ended match frees are taken again at once.
    full = leftBytes() == 0 || (full && !hasSpaceForAMatch());
    if (isSilent()) {
      reads.forEach(read -> read.completeExceptionally(new IOException("the disk " + SILENT)));
    }
    Optional<String> trouble = trouble();
    if (!trouble.equals(logged)) {
      logged = trouble;
      trouble.ifPresentOrElse(
          text -> LOG.warn("Taking no new rooms, and keeping frames in memory: {}", text),
          () -> LOG.info("The disk for history works again"));
    }
  }

  /** Returns why it cannot be counted on just now. */
  public Optional<String> trouble() {
    String how = isSilent() ? SILENT : fault;
    if (how != null) {
      return Optional.of("the node's disk for history " + how + " (history.directory)");
    }
    return leftBytes() > 0 && !full
        ? Optional.empty()
        : Optional.of("the node's disk for history is full (" + limitingKey() + ")");
  }

  /** Returns why it cannot carry one more match. */
  public Optional<String> refusal() {
    return trouble()
        .or(
            () ->
                hasSpaceForAMatch()
                    ? Optional.empty()
                    : Optional.of(
                        "the node's disk has no space for the history of another match ("
                            + limitingKey()
                            + ", history.bytesPerMatch)"));
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  public long leftBytes() {
    return budget.left(usedBytes(), freeBytes.get());
  }

  /** Returns the share that is used or owed to matches. From about 1 on, new ones are refused. */
  public double usedRatio() {
    long used = usedBytes();
    return (double) (used + budget.owed(matches.get(), used)) / Math.max(1, used + leftBytes());
  }

  boolean takesWrites() {
    return fault == null && !isSilent() && leftBytes() > 0;
  }

  /**
   * Returns how large the first page of a new run of frames may be. Matches that begin together
   * would otherwise fill all their pages together, and each burst of writes would take the core
   * from their ticks.
   */
  int nextFirstPageBytes() {
    return FramePage.MAX_BYTES
        - Math.floorMod(runs.getAndIncrement() * FIRST_PAGE_STEP, FramePage.MAX_BYTES);
  }

  void countMatches(int change) {
    matches.addAndGet(change);
  }

  PageFile newFile() {
    return folder.newFile();
  }

  /** Gives the number of bytes written. */
  CompletableFuture<Long> append(PageFile file, List<HashedPage> pages) {
    long bytes = pages.stream().mapToLong(hashed -> hashed.page().bytes().length).sum();
    return submit(
        () -> {
          file.append(pages);
          usedBytes.addAndGet(bytes);
          freeBytes.addAndGet(-bytes);
          return bytes;
        });
  }

  // A future equals only itself, which is what the set needs.
  @SuppressWarnings("CollectionUndefinedEquality")
  CompletableFuture<Optional<HashedPage>> read(PageFile file, int frame) {
    if (isSilent()) {
      return failedFuture(new IOException("the disk " + SILENT));
    }
    CompletableFuture<Optional<HashedPage>> read = submit(() -> file.read(frame));
    reads.add(read);
    return read.whenComplete((page, failure) -> reads.remove(read));
  }

  /** No write to it may be under way. */
  void delete(PageFile file, long bytes) {
    unwanted.add(new Unwanted(file, bytes));
  }

  private void probe() {
    try {
      for (Unwanted next = unwanted.peek(); next != null; next = unwanted.peek()) {
        next.file().delete();
        usedBytes.addAndGet(-unwanted.remove().bytes());
      }
      freeBytes.set(folder.probe());
      if (fault != null && ++checksSinceFault >= PATIENT_CHECKS) {
        fault = null;
      }
    } catch (IOException e) {
      onFault(e);
    } finally {
      unansweredChecks.set(0);
    }
  }

  private <T> CompletableFuture<T> submit(BlockingWork<T> work) {
    return BlockingWork.on(
        thread,
        () -> {
          try {
            return work.run();
          } catch (IOException e) {
            onFault(e);
            throw e;
          }
        });
  }

  /** The cause names a path, so it goes to the log and not to players. */
  private void onFault(IOException cause) {
    if (fault == null) {
      LOG.warn("The disk for history has failed: {}", cause.toString());
    }
    fault = "has failed";
    checksSinceFault = 0;
  }

  private boolean hasSpaceForAMatch() {
    return leftBytes() >= budget.owed(matches.get() + 1, usedBytes());
  }

  private boolean isSilent() {
    return unansweredChecks.get() > PATIENT_CHECKS;
  }

  private String limitingKey() {
    return budget.maxBytes() - usedBytes() < freeBytes.get()
        ? "history.maxBytes"
        : "history.directory";
  }
}
