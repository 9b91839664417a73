package dev.tickgate.host;

import dev.tickgate.bus.Loop;
import dev.tickgate.bus.Mailbag;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.store.Journal;
import dev.tickgate.store.MatchChange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Commit, then broadcast: holds all mail until the changes queued before it are in the journal. */
final class CommitQueue {
  // Beyond this, the host stops making more until the journal has caught up.
  private static final int MAX_HELD = 50_000;

  private final Loop loop;
  private final Journal journal;
  private final Runnable onCaughtUp;
  private final Consumer<Throwable> onRefused;
  private List<MatchChange> changes = new ArrayList<>();
  private Mailbag<ToGateway> mail = new Mailbag<>();
  private int held;
  private boolean inFlight;

  CommitQueue(Loop loop, Journal journal, Runnable onCaughtUp, Consumer<Throwable> onRefused) {
    this.loop = loop;
    this.journal = journal;
    this.onCaughtUp = onCaughtUp;
    this.onRefused = onRefused;
  }

  void record(MatchChange change) {
    changes.add(change);
    held++;
  }

  void post(String gateway, ToGateway message) {
    mail.add(gateway, message);
    held++;
  }

  boolean isFull() {
    return held >= MAX_HELD;
  }

  void flush() {
    if (inFlight || held == 0) {
      return;
    }
    if (isFull()) {
      loop.execute(onCaughtUp);
    }
    Mailbag<ToGateway> committedMail = mail;
    List<MatchChange> commit = changes;
    mail = new Mailbag<>();
    changes = new ArrayList<>();
    held = 0;
    if (commit.isEmpty()) {
      committedMail.sendAll(loop);
      return;
    }
    inFlight = true;
    loop.when(
        journal.commit(commit),
        done -> {
          inFlight = false;
          committedMail.sendAll(loop);
          flush();
        },
        onRefused);
  }
}
