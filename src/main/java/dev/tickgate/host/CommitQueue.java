package dev.tickgate.host;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.bus.Loop;
import dev.tickgate.bus.Mailbag;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.protocol.wire.Nanos;
import dev.tickgate.store.Journal;
import dev.tickgate.store.MatchChange;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commit, then broadcast: holds all mail until the changes queued before it are in the journal. It
 * also keeps the rooms' clock, which stops while a commit is overdue, so that an outage runs no
 * timer out and piles up no frames.
 */
final class CommitQueue {
  private static final Logger LOG = LoggerFactory.getLogger(CommitQueue.class);
  // Beyond this, the host stops making more until the journal has caught up.
  private static final int MAX_HELD = 50_000;
  private static final long OVERDUE_NANOS = MILLISECONDS.toNanos(200);

  private final Loop loop;
  private final Journal journal;
  private final Runnable onCaughtUp;
  private List<MatchChange> changes = new ArrayList<>();
  private Mailbag<ToGateway> mail = new Mailbag<>();
  private final List<Runnable> tasks = new ArrayList<>();
  private int held;
  private long overdueNanos = NEVER;
  private long stoppedForNanos;
  private boolean closed;

  CommitQueue(Loop loop, Journal journal, Runnable onCaughtUp) {
    this.loop = loop;
    this.journal = journal;
    this.onCaughtUp = onCaughtUp;
  }

  long roomNanos() {
    return Math.min(loop.nowNanos(), overdueNanos) - stoppedForNanos;
  }

  /** Returns when the rooms' clock will show a time, or NEVER while that clock stands. */
  long loopNanosAt(long roomNanos) {
    return loop.nowNanos() >= overdueNanos ? NEVER : Nanos.after(roomNanos, stoppedForNanos);
  }

  void record(MatchChange change) {
    changes.add(change);
    held++;
  }

  void post(String gateway, ToGateway message) {
    mail.add(gateway, message);
    held++;
  }

  /** Runs a task in a later turn, once all that is queued now has been committed. */
  void then(Runnable task) {
    tasks.add(task);
    held++;
  }

  boolean isFull() {
    return held >= MAX_HELD;
  }

  void close() {
    closed = true;
  }

  void flush() {
    if (overdueNanos != NEVER || held == 0 || closed) {
      return;
    }
    if (isFull()) {
      loop.execute(onCaughtUp);
    }
    Mailbag<ToGateway> committedMail = mail;
    List<MatchChange> commit = changes;
    List<Runnable> committedTasks = List.copyOf(tasks);
    tasks.clear();
    mail = new Mailbag<>();
    changes = new ArrayList<>();
    held = 0;
    overdueNanos = loop.nowNanos() + OVERDUE_NANOS;
    loop.when(
        journal.commit(commit),
        done -> onCommitted(committedMail, committedTasks),
        bug -> LOG.error("A commit failed", bug));
  }

  private void onCommitted(Mailbag<ToGateway> committedMail, List<Runnable> committedTasks) {
    long lateNanos = loop.nowNanos() - overdueNanos;
    overdueNanos = NEVER;
    if (lateNanos >= 0) {
      stoppedForNanos += lateNanos;
      loop.execute(onCaughtUp);
    }
    if (!closed) {
      committedMail.sendAll(loop);
      committedTasks.forEach(loop::execute);
      flush();
    }
  }
}
