package dev.tickgate.host;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.bus.DeadlineTimer;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.host.journal.CommitQueue;
import dev.tickgate.host.journal.SnapshotStore;
import dev.tickgate.host.report.MatchDeliveries;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Room;
import dev.tickgate.room.pacing.TickStagger;
import dev.tickgate.store.Journal;
import dev.tickgate.store.MatchChange;
import dev.tickgate.store.MatchMetadata;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rooms of one host, on one timer: thousands of timers would cost more than the rooms do. */
public final class RoomTable {

  // Lets the readers of a match that is evicted get its END.
  private static final long EVICTION_GRACE_NANOS = SECONDS.toNanos(1);

  public final Loop loop;
  public final HostServices services;
  public final Journal journal;
  public final CommitQueue commits;
  public final TickStagger stagger;
  public final SnapshotStore snapshots;
  final ConnectionIndex byConnection = new ConnectionIndex();
  final MatchDeliveries deliveries;
  final RandomGenerator random;
  final RoomRecovery recovery = new RoomRecovery(this);
  private final DeadlineTimer timer;
  private final NavigableMap<String, HostedRoom> byMatch = new TreeMap<>();
  private final Map<String, HostedRoom> byName = new HashMap<>();
  private final NavigableSet<HostedRoom> byDeadline = new TreeSet<>(HostedRoom.BY_DEADLINE);
  private final Deque<HostedRoom> touched = new ArrayDeque<>();

  private boolean closed;

  RoomTable(Loop loop, HostServices services, Journal journal, RandomGenerator random) {
    this.loop = loop;
    this.random = random;
    this.journal = journal;
    this.stagger = new TickStagger(journal.beatMilliHz());
    this.snapshots = new SnapshotStore(journal, loop);
    this.services = services;
    this.deliveries = new MatchDeliveries(this, random);
    this.commits = new CommitQueue(loop, journal, this::finishTurn, recovery::endAtRecord);
    this.timer = new DeadlineTimer(loop, this::finishTurn);
  }

  public @Nullable HostedRoom withMatch(String match) {
    return byMatch.get(match);
  }

  /** Returns the room of that name that has not ended. */
  public @Nullable HostedRoom named(String name) {
    HostedRoom hosted = byName.get(name);
    if (hosted != null) {
      // What came earlier in this turn may have ended it.
      settle(hosted, nowNanos());
    }
    return byName.get(name);
  }

  public @Nullable HostedRoom serving(ConnectionId connection) {
    ConnectionIndex.Served served = byConnection.get(connection.gateway(), connection.serial());
    return served == null ? null : served.hosted();
  }

  int notEnded() {
    return byName.size();
  }

  public List<HostedRoom> all() {
    return List.copyOf(byMatch.values());
  }

  /** Returns the rooms' time, which stands still while the journal does. */
  public long nowNanos() {
    return commits.roomNanos();
  }

  public boolean isClosed() {
    return closed;
  }

  /** Lets go of every room without another word to anyone. */
  void close() {
    closed = true;
    commits.close();
    deliveries.close();
    byMatch.values().forEach(HostedRoom::close);
    Stream.of(byMatch, byName).forEach(Map::clear);
    byDeadline.clear();
    touched.clear();
  }

  boolean isBacklogged() {
    return commits.isFull();
  }

  /** Adds a room for which a place has been reserved. */
  public HostedRoom add(Room room, MatchMetadata metadata) {
    NodeCapacity.Account account =
        services.capacity().open(() -> loop.execute(() -> evict(room.spec().match())));
    HostedRoom hosted = new HostedRoom(room, metadata, account, this);
    byMatch.put(hosted.match(), hosted);
    if (!hosted.hasEnded()) {
      byName.put(hosted.name(), hosted);
    }
    return hosted;
  }

  /** Takes a room out of the table, and does nothing else about it. */
  @Nullable HostedRoom remove(String match) {
    HostedRoom hosted = byMatch.remove(match);
    if (hosted != null) {
      byName.remove(hosted.name(), hosted);
      byDeadline.remove(hosted);
    }
    return hosted;
  }

  /** Passes an event to a room. What follows from it happens when the turn is finished. */
  public void apply(HostedRoom hosted, Consumer<Room> event, long nowNanos) {
    try {
      hosted.guarded(event, nowNanos);
    } catch (RuntimeException bug) {
      recovery.onBug(hosted, bug);
    }
    touch(hosted);
  }

  /** Has the room advanced and published when this turn is finished. */
  void touch(HostedRoom hosted) {
    if (!hosted.touched) {
      hosted.touched = true;
      touched.addLast(hosted);
    }
  }

  /** See {@link Room#takeIfRoutine}. */
  boolean takeIfRoutine(ConnectionIndex.Served from, InputView input, long nowNanos) {
    try {
      return from.hosted().room.takeIfRoutine(from.id(), from.seat(), input, nowNanos);
    } catch (RuntimeException bug) {
      apply(
          from.hosted(),
          room -> {
            throw bug;
          },
          nowNanos);
      return true;
    }
  }

  /** Comes back to a room in a turn of its own, if it is still here. */
  public void revisit(String match, Consumer<HostedRoom> event) {
    HostedRoom hosted = byMatch.get(match);
    if (hosted != null) {
      apply(hosted, room -> event.accept(hosted), nowNanos());
      finishTurn();
    }
  }

  /** Lets a room publish now, for a caller that reads it next. */
  public void settle(HostedRoom hosted) {
    settle(hosted, nowNanos());
  }

  /** Answers behind all mail that is waiting for a commit. */
  public void post(ConnectionId connection, ToGateway message) {
    commits.post(connection.gateway(), message);
  }

  /** Advances the rooms that had events or are due, commits, and sets the timer. */
  public void finishTurn() {
    long nowNanos = nowNanos();
    while (!commits.isFull() && !touched.isEmpty()) {
      HostedRoom hosted = touched.removeFirst();
      hosted.touched = false;
      settle(hosted, nowNanos);
    }
    while (!commits.isFull()
        && !byDeadline.isEmpty()
        && byDeadline.first().deadlineNanos <= nowNanos) {
      settle(byDeadline.first(), nowNanos);
    }
    if (!commits.isFull() && !byDeadline.isEmpty()) {
      timer.runBy(commits.loopNanosAt(byDeadline.first().deadlineNanos));
    }
    commits.flush();
    services.capacity().enforceHistoryLimit();
  }

  private void settle(HostedRoom hosted, long nowNanos) {
    try {
      if (hosted.equals(byMatch.get(hosted.match()))) {
        advanceAndPublish(hosted, nowNanos);
      }
    } catch (RuntimeException bug) {
      recovery.onBug(hosted, bug);
    }
  }

  private void advanceAndPublish(HostedRoom hosted, long nowNanos) {
    hosted.guarded(
        room -> {
          room.advance(nowNanos);
          // Were this ever true, the loop would spin on one room and starve the others.
          if (room.nextDeadlineNanos() <= nowNanos) {
            throw new IllegalStateException("a deadline stayed in the past");
          }
        },
        nowNanos);
    hosted.quickMatch.onTurn(hosted.publish(), nowNanos);
    long deadlineNanos = Math.min(hosted.room.nextDeadlineNanos(), hosted.forgetNanos());
    deadlineNanos = Math.min(deadlineNanos, hosted.quickMatch.deadlineNanos());
    if (hosted.hasEnded()) {
      byName.remove(hosted.name(), hosted);
    }
    if (deadlineNanos <= nowNanos) {
      forget(hosted);
    } else if (deadlineNanos != hosted.deadlineNanos) {
      byDeadline.remove(hosted);
      hosted.deadlineNanos = deadlineNanos;
      byDeadline.add(hosted);
    }
  }

  private void forget(HostedRoom hosted) {
    remove(hosted.match());
    deliveries.onForgotten(hosted.match());
    if (!hosted.isShownWhole()) {
      hosted.dismissDelayed("the rest of the match is no longer kept");
    }
    hosted.close();
    commits.record(new MatchChange.Forgotten(hosted.match()), null);
  }

  private void evict(String match) {
    HostedRoom hosted = byMatch.get(match);
    if (hosted != null) {
      long nowNanos = nowNanos();
      hosted.evictNanos = nowNanos + (hosted.listeners.isEmpty() ? 0 : EVICTION_GRACE_NANOS);
      hosted.account.close();
      apply(hosted, room -> room.end(EndReason.LIMIT_REACHED, nowNanos), nowNanos);
    }
    services.capacity().onEvicted();
    finishTurn();
  }
}
