package dev.tickgate.host;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.bus.ToGateway;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.wire.Audience;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Nanos;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Effect;
import dev.tickgate.room.Phase;
import dev.tickgate.room.Room;
import dev.tickgate.store.Dossier;
import dev.tickgate.store.MatchChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A room, and what its host keeps beside it: who listens, and when it next needs a turn. */
final class HostedRoom {
  private static final Logger LOG = LoggerFactory.getLogger(HostedRoom.class);
  // How long a room stays beyond its time for a disk that is slow, and when memory is short.
  private static final long REPLAY_PATIENCE_NANOS = MINUTES.toNanos(10);
  private static final long EVICTED_REPLAY_PATIENCE_NANOS = SECONDS.toNanos(30);

  static final Comparator<HostedRoom> BY_DEADLINE =
      Comparator.<HostedRoom>comparingLong(hosted -> hosted.deadlineNanos)
          .thenComparing(HostedRoom::match);

  final Room room;
  final Capacity.Account account;
  final Listeners listeners;
  final Chronicle chronicle;
  long deadlineNanos = NEVER;
  long evictNanos = NEVER;
  boolean touched;
  private final RoomTable table;
  private final HostMetrics metrics;
  private final DelayedStream delayed;
  private Phase countedPhase;

  HostedRoom(Room room, Dossier dossier, Capacity.Account account, RoomTable table) {
    this.room = room;
    this.account = account;
    this.table = table;
    this.metrics = table.services.metrics();
    this.listeners = new Listeners(table.commits);
    this.chronicle = new Chronicle(room, dossier, table.services);
    this.delayed = new DelayedStream(match(), room.spectatorHead(), listeners, table);
    this.countedPhase = room.phase();
    metrics.countRooms(countedPhase, 1);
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

  /** Returns whether delayed spectators have been sent every frame. */
  boolean isShownWhole() {
    return delayed.sent() == room.head();
  }

  /** Returns how many frames a connection may read. */
  int headFor(ConnectionId connection) {
    return listeners.isDelayed(connection) ? room.spectatorHead() : room.head();
  }

  /** An ended room stays while it owes something, so that its next owner would pay the debt. */
  long forgetNanos() {
    Dossier dossier = chronicle.dossier();
    if (dossier.owesReplay()) {
      return Math.min(
          Nanos.after(room.forgetNanos(), REPLAY_PATIENCE_NANOS),
          Nanos.after(evictNanos, EVICTED_REPLAY_PATIENCE_NANOS));
    }
    return Math.min(dossier.owesAnything() ? NEVER : room.forgetNanos(), evictNanos);
  }

  /** Runs the rules. A bug in them ends this match and no other. */
  void guarded(Consumer<Room> step, long nowNanos) {
    try {
      step.accept(room);
    } catch (RuntimeException bug) {
      onBug(bug, nowNanos);
    }
  }

  /** See {@link Room#takeIfRoutine}. */
  boolean takeIfRoutine(Connections.Served from, Input input, long nowNanos) {
    try {
      return room.takeIfRoutine(from.id(), from.seat(), input, nowNanos);
    } catch (RuntimeException bug) {
      onBug(bug, nowNanos);
      return false;
    }
  }

  /** Queues all that the room has decided. Returns whether its checkpoint changed. */
  boolean publish() {
    List<byte[]> frames = new ArrayList<>();
    boolean revealed = false;
    for (Effect effect : room.takeEffects()) {
      if (effect instanceof Effect.Sealed sealed) {
        frames.add(sealed.bytes());
        listeners.postToAll(new ToGateway.Sealed(match(), false, sealed.seq(), sealed.bytes()));
      } else if (effect instanceof Effect.Revealed reveal) {
        revealed = true;
        delayed.reveal(reveal.head());
      } else {
        carryOut(effect);
      }
    }
    Checkpoint checkpoint = room.takeCheckpoint();
    Dossier dossier = chronicle.takeDossier();
    if (checkpoint == null && dossier == null && frames.isEmpty() && !revealed) {
      return false;
    }
    table.commits.record(
        new MatchChange.Advanced(match(), checkpoint, dossier, room.progress(), frames));
    if (dossier != null) {
      table.runErrands(this);
    }
    metrics.framesSealed(frames.size());
    account.update(room.historyBytes() + room.snapshotBytes(), hasEnded());
    if (room.phase() != countedPhase) {
      metrics.countRooms(countedPhase, -1);
      countedPhase = room.phase();
      metrics.countRooms(countedPhase, 1);
    }
    return checkpoint != null;
  }

  void detach(ConnectionId connection) {
    table.byConnection.remove(connection);
    listeners.remove(connection);
  }

  /** Lets go of all that refers to this room. */
  void close() {
    listeners.all().forEach(this::detach);
    metrics.countRooms(countedPhase, -1);
    account.close();
  }

  private void onBug(RuntimeException bug, long nowNanos) {
    LOG.error("Match {} hit a server fault", match(), bug);
    room.end(EndReason.SERVER_FAULT, nowNanos);
  }

  private void carryOut(Effect effect) {
    if (effect instanceof Effect.Tell tell) {
      table.post(
          tell.connection(), new ToGateway.ToOne(tell.connection().serial(), tell.message()));
    } else if (effect instanceof Effect.TellAll tell) {
      tellAll(tell);
    } else if (effect instanceof Effect.Admit admit) {
      table.byConnection.put(admit.connection(), this);
      listeners.add(admit.connection(), admit.welcome().isDelayed());
      if (admit.welcome().snapshot() != null) {
        metrics.count(HostMetrics.Tally.SNAPSHOT_SERVED);
      }
      table.post(
          admit.connection(),
          new ToGateway.Admitted(
              admit.connection().serial(), admit.welcome(), admit.start(), admit.end()));
    } else if (effect instanceof Effect.Dismiss dismiss) {
      detach(dismiss.connection());
      table.post(
          dismiss.connection(),
          new ToGateway.Dismissed(dismiss.connection().serial(), dismiss.refusal()));
    } else if (effect instanceof Effect.Left left) {
      chronicle.onLeft(left);
    } else if (effect instanceof Effect.StoreSnapshot store) {
      table.snapshots.store(
          match(),
          store.info(),
          store.state(),
          () ->
              table.revisit(
                  match(),
                  same -> {
                    metrics.count(HostMetrics.Tally.SNAPSHOT_STORED);
                    room.onSnapshotStored(store.info());
                  }));
    } else if (effect instanceof Effect.DropSnapshot drop) {
      table.commits.then(() -> table.snapshots.drop(match(), drop.info()));
    }
  }

  private void tellAll(Effect.TellAll tell) {
    if (tell.audience() == Audience.DELAYED) {
      delayed.tell(tell.message());
    } else {
      chronicle.observe(tell.message(), evictNanos != NEVER);
      listeners.postToAll(new ToGateway.ToAll(match(), tell.audience(), tell.message()));
    }
  }
}
