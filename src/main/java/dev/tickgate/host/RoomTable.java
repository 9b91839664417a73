package dev.tickgate.host;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.bus.Alarm;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Phase;
import dev.tickgate.room.Room;
import dev.tickgate.room.RoomSpec;
import dev.tickgate.store.Journal;
import dev.tickgate.store.MatchChange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rooms of one host, on one timer: thousands of timers would cost more than the rooms do. */
final class RoomTable {
  // Lets the readers of a match that is evicted get its END.
  private static final long EVICTION_GRACE_NANOS = SECONDS.toNanos(1);

  private final Loop loop;
  private final HostServices services;
  private final CommitQueue commits;
  private final Alarm alarm;
  private final Map<String, HostedRoom> byMatch = new LinkedHashMap<>();
  private final Map<String, HostedRoom> byName = new HashMap<>();
  private final Map<ConnectionId, HostedRoom> byConnection = new HashMap<>();
  private final NavigableSet<HostedRoom> byDeadline = new TreeSet<>(HostedRoom.BY_DEADLINE);
  private final Deque<HostedRoom> touched = new ArrayDeque<>();

  private boolean closed;

  RoomTable(Loop loop, HostServices services, Journal journal) {
    this.loop = loop;
    this.services = services;
    this.commits = new CommitQueue(loop, journal, this::finishTurn);
    this.alarm = new Alarm(loop, this::finishTurn);
  }

  @Nullable HostedRoom withMatch(String match) {
    return byMatch.get(match);
  }

  /** Returns the room of that name that has not ended. */
  @Nullable HostedRoom named(String name) {
    HostedRoom hosted = byName.get(name);
    if (hosted != null) {
      // What came earlier in this turn may have ended it.
      settle(hosted, nowNanos());
    }
    return byName.get(name);
  }

  @Nullable HostedRoom serving(ConnectionId connection) {
    return byConnection.get(connection);
  }

  List<HostedRoom> all() {
    return List.copyOf(byMatch.values());
  }

  /** Returns the rooms' time, which stands still while the journal does. */
  long nowNanos() {
    return commits.roomNanos();
  }

  boolean isClosed() {
    return closed;
  }

  /** Lets go of every room without another word to anyone. */
  void close() {
    closed = true;
    commits.close();
    byMatch.values().forEach(HostedRoom::close);
    Stream.of(byMatch, byName).forEach(Map::clear);
    byDeadline.clear();
    touched.clear();
  }

  boolean isBacklogged() {
    return commits.isFull();
  }

  /** Adds a room for which a place has been reserved. */
  HostedRoom add(Room room) {
    Capacity.Account account =
        services.capacity().open(() -> loop.execute(() -> evict(room.spec().match())));
    HostedRoom hosted = new HostedRoom(room, account, services.metrics(), byConnection);
    byMatch.put(hosted.match(), hosted);
    if (!hosted.hasEnded()) {
      byName.put(hosted.name(), hosted);
    }
    return hosted;
  }

  /** Passes an event to a room. What follows from it happens when the turn is finished. */
  void apply(HostedRoom hosted, Consumer<Room> event, long nowNanos) {
    hosted.guarded(event, nowNanos);
    if (!hosted.touched) {
      hosted.touched = true;
      touched.addLast(hosted);
    }
  }

  /** Answers behind all mail that is waiting for a commit. */
  void post(ConnectionId connection, ToGateway message) {
    commits.post(connection.gateway(), message);
  }

  /** Advances the rooms that had events or are due, commits, and sets the timer. */
  void finishTurn() {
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
      alarm.ringBy(commits.loopNanosAt(byDeadline.first().deadlineNanos));
    }
    commits.flush();
    services.capacity().enforceHistoryLimit();
  }

  private void settle(HostedRoom hosted, long nowNanos) {
    if (!byMatch.containsKey(hosted.match())) {
      return;
    }
    hosted.guarded(
        room -> {
          room.advance(nowNanos);
          // Were this ever true, the loop would spin on one room and starve the others.
          if (room.phase() != Phase.ENDED && room.nextDeadlineNanos() <= nowNanos) {
            throw new IllegalStateException("a deadline stayed in the past");
          }
        },
        nowNanos);
    boolean wasWaiting = hosted.wasWaiting();
    if (hosted.publish(commits) && wasWaiting) {
      reportToQuickMatch(hosted.room);
    }
    long deadlineNanos = Math.min(hosted.room.nextDeadlineNanos(), hosted.evictNanos);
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

  void reportToQuickMatch(Room room) {
    RoomSpec spec = room.spec();
    if (spec.quick()) {
      List<String> players = room.phase() == Phase.WAITING ? room.players() : List.of();
      services
          .store()
          .reportQuickRoom(
              spec.profile().name(), spec.name(), spec.profile().maxPlayers(), players);
    }
  }

  private void forget(HostedRoom hosted) {
    byDeadline.remove(hosted);
    byMatch.remove(hosted.match());
    hosted.close();
    commits.record(new MatchChange.Forgotten(hosted.match()));
  }

  private void evict(String match) {
    HostedRoom hosted = byMatch.get(match);
    if (hosted != null) {
      long nowNanos = nowNanos();
      hosted.evictNanos = nowNanos + (hosted.hasListeners() ? EVICTION_GRACE_NANOS : 0);
      hosted.account.close();
      apply(hosted, room -> room.end(EndReason.LIMIT_REACHED, nowNanos), nowNanos);
    }
    services.capacity().onEvicted();
    finishTurn();
  }
}
