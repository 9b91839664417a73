package dev.tickgate.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.bus.Alarm;
import dev.tickgate.bus.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Sends one journal's steps as numbered commits. Only one is in flight, because a backup
 * acknowledges a write even when it has missed the one before.
 */
final class CommitPipe {
  // A commit costs about as much for many frames as for one.
  private static final long MIN_SPACING_NANOS = MILLISECONDS.toNanos(3);
  // An idle host, too, must find out that it has been deposed.
  private static final long HEARTBEAT_NANOS = SECONDS.toNanos(1);

  private final String journal;
  private final Loop loop;
  private final ClusterServices services;
  private final Persistence persistence;
  private final Consumer<Step> onCommitted;
  private final Runnable onRefused;
  private final Alarm alarm;
  private List<Step> steps = new ArrayList<>();
  private List<Runnable> waiting = new ArrayList<>();
  private long number;
  private long sentNanos;
  private boolean inFlight;

  CommitPipe(
      String journal,
      Loop loop,
      ClusterServices services,
      Persistence persistence,
      Consumer<Step> onCommitted,
      Runnable onRefused) {
    this.journal = journal;
    this.loop = loop;
    this.services = services;
    this.persistence = persistence;
    this.onCommitted = onCommitted;
    this.onRefused = onRefused;
    this.alarm = new Alarm(loop, this::sendIfDue);
  }

  void submit(List<Step> more, Runnable then) {
    steps.addAll(more);
    waiting.add(then);
    sendIfDue();
  }

  private void sendIfDue() {
    if (inFlight || persistence.isStopped()) {
      return;
    }
    long dueNanos = sentNanos + (waiting.isEmpty() ? HEARTBEAT_NANOS : MIN_SPACING_NANOS);
    if (loop.nowNanos() < dueNanos) {
      alarm.ringBy(dueNanos);
      return;
    }
    List<Step> sent = steps;
    List<Runnable> toTell = waiting;
    steps = new ArrayList<>();
    waiting = new ArrayList<>();
    inFlight = true;
    sentNanos = loop.nowNanos();
    Edit commit = new Edit.Commit(++number, services.clock().millis(), Step.encode(sent));
    persistence.insist(
        () -> services.grid().edit(Grid.Table.JOURNALS, journal, commit),
        answer -> {
          if (answer.length == 0) {
            onRefused.run();
            return;
          }
          services.metrics().commits.record(loop.nowNanos() - sentNanos, NANOSECONDS);
          sent.forEach(onCommitted);
          toTell.forEach(Runnable::run);
          inFlight = false;
          sendIfDue();
        });
  }
}
