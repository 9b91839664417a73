package dev.tickgate.host;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

import dev.tickgate.bus.ToGateway;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Effect;
import dev.tickgate.room.Phase;
import dev.tickgate.room.Room;
import dev.tickgate.store.MatchChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A room, and what its host keeps beside it: who listens, and when it next needs a turn. */
final class HostedRoom {
  private static final Logger LOG = LoggerFactory.getLogger(HostedRoom.class);

  static final Comparator<HostedRoom> BY_DEADLINE =
      Comparator.<HostedRoom>comparingLong(hosted -> hosted.deadlineNanos)
          .thenComparing(HostedRoom::match);

  final Room room;
  final Capacity.Account account;
  long deadlineNanos = NEVER;
  long evictNanos = NEVER;
  boolean touched;

  private final HostMetrics metrics;
  private final Map<ConnectionId, HostedRoom> hostConnections;
  private final Map<String, Set<ConnectionId>> connectionsByGateway = new LinkedHashMap<>(2);
  private Phase countedPhase;

  HostedRoom(
      Room room,
      Capacity.Account account,
      HostMetrics metrics,
      Map<ConnectionId, HostedRoom> hostConnections) {
    this.room = room;
    this.metrics = metrics;
    this.hostConnections = hostConnections;
    this.countedPhase = room.phase();
    metrics.countRooms(countedPhase, 1);
    this.account = account;
  }

  String match() {
    return room.spec().match();
  }

  String name() {
    return room.spec().name();
  }

  boolean hasEnded() {
    return room.phase() == Phase.ENDED;
  }

  /** Returns whether the room was waiting when it last published. */
  boolean wasWaiting() {
    return countedPhase == Phase.WAITING;
  }

  boolean hasListeners() {
    return !connectionsByGateway.isEmpty();
  }

  /** Runs the rules. A bug in them ends this match and no other. */
  void guarded(Consumer<Room> step, long nowNanos) {
    try {
      step.accept(room);
    } catch (RuntimeException bug) {
      LOG.error("Match {} hit a server fault", match(), bug);
      room.end(EndReason.SERVER_FAULT, nowNanos);
    }
  }

  /** Queues all that the room has decided. Returns whether its checkpoint changed. */
  boolean publish(CommitQueue commits) {
    List<byte[]> frames = new ArrayList<>();
    for (Effect effect : room.takeEffects()) {
      if (effect instanceof Effect.Sealed sealed) {
        frames.add(sealed.bytes());
        postToAll(commits, new ToGateway.Sealed(match(), sealed.seq(), sealed.bytes()));
      } else if (effect instanceof Effect.Tell tell) {
        commits.post(
            tell.connection().gateway(),
            new ToGateway.ToOne(tell.connection().serial(), tell.message()));
      } else if (effect instanceof Effect.TellAll tell) {
        observe(tell.message());
        postToAll(commits, new ToGateway.ToAll(match(), tell.message()));
      } else if (effect instanceof Effect.Admit admit) {
        attach(admit.connection());
        commits.post(
            admit.connection().gateway(),
            new ToGateway.Admitted(
                admit.connection().serial(), admit.welcome(), admit.start(), admit.end()));
      } else if (effect instanceof Effect.Dismiss dismiss) {
        detach(dismiss.connection());
        commits.post(
            dismiss.connection().gateway(),
            new ToGateway.Dismissed(dismiss.connection().serial(), dismiss.refusal()));
      }
    }
    Checkpoint checkpoint = room.takeCheckpoint();
    if (checkpoint == null && frames.isEmpty()) {
      return false;
    }
    commits.record(new MatchChange.Advanced(match(), checkpoint, room.progress(), frames));
    metrics.framesSealed(frames.size());
    account.update(room.historyBytes(), hasEnded());
    if (room.phase() != countedPhase) {
      metrics.countRooms(countedPhase, -1);
      countedPhase = room.phase();
      metrics.countRooms(countedPhase, 1);
    }
    return checkpoint != null;
  }

  List<ConnectionId> connectionsOn(String gateway) {
    return List.copyOf(connectionsByGateway.getOrDefault(gateway, Set.of()));
  }

  void detach(ConnectionId connection) {
    hostConnections.remove(connection);
    connectionsByGateway.computeIfPresent(
        connection.gateway(),
        (gateway, connections) -> {
          connections.remove(connection);
          return connections.isEmpty() ? null : connections;
        });
  }

  /** Lets go of all that refers to this room. */
  void close() {
    connectionsByGateway
        .values()
        .forEach(connections -> connections.forEach(hostConnections::remove));
    connectionsByGateway.clear();
    metrics.countRooms(countedPhase, -1);
    account.close();
  }

  private void attach(ConnectionId connection) {
    hostConnections.put(connection, this);
    connectionsByGateway
        .computeIfAbsent(connection.gateway(), gateway -> new HashSet<>())
        .add(connection);
  }

  /** Posts once per gateway, not per player. */
  private void postToAll(CommitQueue commits, ToGateway message) {
    for (String gateway : connectionsByGateway.keySet()) {
      commits.post(gateway, message);
    }
  }

  private String limitReached() {
    if (evictNanos != NEVER) {
      return "maxHistoryBytes";
    }
    return room.historyBytes() >= room.spec().limits().maxMatchBytes()
        ? "maxMatchBytes"
        : "maxMatchLength";
  }

  private void observe(Message message) {
    if (message instanceof Start start) {
      LOG.info(
          "Match {} started in room '{}' with profile '{}' and {} players",
          match(),
          name(),
          room.spec().profile().name(),
          start.seats().size());
    } else if (message instanceof End end) {
      metrics.matchEnded(EndReason.of(end.reason()));
      if (end.reason() == EndReason.LIMIT_REACHED.code()) {
        LOG.warn("Match {} has reached limits.{}", match(), limitReached());
      }
      LOG.info(
          "Match {} in room '{}' ended after {} frames: {}",
          match(),
          name(),
          end.frames(),
          EndReason.of(end.reason()));
    } else if (message instanceof HashMismatch mismatch) {
      metrics.desync();
      LOG.warn(
          "Match {} in room '{}': the players' states differ after frame {}",
          match(),
          name(),
          mismatch.seq());
    }
  }
}
