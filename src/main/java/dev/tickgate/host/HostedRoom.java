package dev.tickgate.host;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.bus.ToGateway;
import dev.tickgate.host.journal.MatchRecord;
import dev.tickgate.host.report.HostMetrics;
import dev.tickgate.host.report.MatchEventRecorder;
import dev.tickgate.memory.BufferBudget;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.server.Audience;
import dev.tickgate.protocol.wire.Message.Declined;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.SnapshotInfo;
import dev.tickgate.protocol.wire.Nanos;
import dev.tickgate.protocol.wire.Wire;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Effect;
import dev.tickgate.room.Phase;
import dev.tickgate.room.Room;
import dev.tickgate.store.MatchChange;
import dev.tickgate.store.MatchMetadata;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A room, and what its host keeps beside it: who listens, and when it next needs a turn. */
public final class HostedRoom {
  private static final Logger LOG = LoggerFactory.getLogger(HostedRoom.class);
  // How long a room stays beyond its time for a disk that is slow, and when memory is short.
  private static final long REPLAY_PATIENCE_NANOS = MINUTES.toNanos(10);
  private static final long EVICTED_REPLAY_PATIENCE_NANOS = SECONDS.toNanos(30);

  // Gateways keep a player's inputs until they hear that they are in a frame.
  private static final int FRAMES_PER_INPUT_NOTICE = 16;

  static final Comparator<HostedRoom> BY_DEADLINE =
      Comparator.<HostedRoom>comparingLong(hosted -> hosted.deadlineNanos)
          .thenComparing(HostedRoom::match);

  public final Room room;
  final NodeCapacity.Account account;
  public final RoomSubscribers listeners;
  public final MatchEventRecorder events;
  public final QuickMatchReporter quickMatch;
  long deadlineNanos = NEVER;
  long evictNanos = NEVER;
  boolean touched;

  /** Null until the room has first published. */
  @Nullable MatchRecord recorded;

  /** Whether this stands in for a room that a bug had made unusable. */
  boolean restoredAsEnded;

  /** Whether a bug has made this unusable, so that what it has queued must not be done. */
  public boolean abandoned;

  private final RoomTable table;
  private final HostMetrics metrics;
  private final DelayedSpectatorFeed delayed;
  private final BufferBudget.Account buffers;
  private Phase countedPhase;
  private long storingBytes;

  HostedRoom(Room room, MatchMetadata metadata, NodeCapacity.Account account, RoomTable table) {
    this.room = room;
    this.account = account;
    this.table = table;
    this.metrics = table.services.metrics();
    this.listeners = new RoomSubscribers(table.commits);
    this.events = new MatchEventRecorder(room, metadata, table.services);
    this.quickMatch = new QuickMatchReporter(room, table);
    this.delayed = new DelayedSpectatorFeed(match(), room.spectatorHead(), listeners, table);
    this.buffers = table.services.budget().open(table.loop, this::shed);
    this.countedPhase = room.phase();
    metrics.countRooms(countedPhase, 1);
  }

  public String match() {
    return room.spec().match();
  }

  public String name() {
    return room.spec().name();
  }

  boolean hasEnded() {
    return room.phase() == Phase.ENDED;
  }

  /** Returns whether delayed spectators have been sent every frame. */
  boolean isShownWhole() {
    return delayed.sent() == room.head();
  }

  /** Returns how many frames a connection may read. */
  public int headFor(ConnectionId connection) {
    return listeners.isDelayed(connection) ? room.spectatorHead() : room.head();
  }

  /**
   * An ended room stays until its webhooks and its replay are out, so that a next owner would find
   * them.
   */
  long forgetNanos() {
    MatchMetadata metadata = events.metadata();
    if (metadata.replayPending()) {
      return Math.min(
          Nanos.after(room.forgetNanos(), REPLAY_PATIENCE_NANOS),
          Nanos.after(evictNanos, EVICTED_REPLAY_PATIENCE_NANOS));
    }
    return Math.min(metadata.hasPendingDeliveries() ? NEVER : room.forgetNanos(), evictNanos);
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
  boolean publish() {
    List<byte[]> frames = new ArrayList<>(1);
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
    if (room.head() % FRAMES_PER_INPUT_NOTICE < frames.size() && table.journal.isReplicated()) {
      listeners.postToAll(
          new ToGateway.InputsSealed(
              match(), IntStream.of(room.progress().nextInputs()).boxed().toList()));
    }
    Checkpoint checkpoint = room.takeCheckpoint();
    MatchMetadata metadata = events.takeMetadata();
    long framesInMemory = table.journal.bytesInMemory(match());
    account.update(framesInMemory + room.memory().keptBytes() + storingBytes, hasEnded());
    buffers.hold(room.memory().bufferedBytes());
    if (checkpoint == null && metadata == null && frames.isEmpty() && !revealed) {
      return false;
    }
    MatchChange.Advanced change =
        new MatchChange.Advanced(match(), checkpoint, metadata, room.progress(), frames);
    table.commits.record(change, recorded);
    recorded = MatchRecord.after(recorded, change);
    if (metadata != null) {
      table.deliveries.begin(this);
    }
    metrics.framesSealed(frames.size());

    if (room.phase() != countedPhase) {
      metrics.countRooms(countedPhase, -1);
      countedPhase = room.phase();
      metrics.countRooms(countedPhase, 1);
    }
    return checkpoint != null;
  }

  public void detach(ConnectionId connection) {
    table.byConnection.remove(connection);
    listeners.remove(connection);
    room.memory().onDetached(connection);
  }

  /** For delayed spectators, who would wait for ever for frames that are gone. */
  void dismissDelayed(String because) {
    for (ConnectionId connection : listeners.all().stream().filter(listeners::isDelayed).toList()) {
      carryOut(new Effect.Dismiss(connection, Refusal.of(ErrorCode.FRAMES_GONE, because)));
      room.disconnect(connection, table.nowNanos());
    }
  }

  /** Lets go of all that refers to this room. */
  void close() {
    listeners.all().forEach(this::detach);
    metrics.countRooms(countedPhase, -1);
    account.close();
    buffers.hold(0);
  }

  /**
   * What follows from it is published in a turn of its own, as this may be called in the middle of
   * one.
   */
  private void shed() {
    long nowNanos = table.nowNanos();
    table.apply(this, same -> room.memory().shed(nowNanos), nowNanos);
    buffers.hold(Math.min(buffers.bytes(), room.memory().bufferedBytes()));
    table.loop.execute(table::finishTurn);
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
        metrics.count(HostMetrics.Event.SNAPSHOT_SERVED);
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
    } else if (effect instanceof Effect.Refer refer) {
      detach(refer.connection());
      table.post(
          refer.connection(),
          new ToGateway.Referred(refer.connection().serial(), refer.referral()));
    } else if (effect instanceof Effect.Confirm confirm) {
      table.post(
          confirm.connection(),
          new ToGateway.Confirmed(confirm.connection().serial(), confirm.number()));
    } else if (effect instanceof Effect.Left left) {
      events.onLeft(left);
    } else if (effect instanceof Effect.Desynced desynced) {
      events.onDesync(desynced.desync());
    } else if (effect instanceof Effect.StoreSnapshot store) {
      storeSnapshot(store);
    } else if (effect instanceof Effect.DropSnapshot drop) {
      table.commits.then(() -> table.snapshots.drop(match(), drop.info()));
    }
  }

  private void storeSnapshot(Effect.StoreSnapshot store) {
    SnapshotInfo info = store.info();
    if (!table.services.capacity().hasRoomForSnapshot(info.size())) {
      carryOut(
          new Effect.Tell(
              store.uploader(),
              new Declined(
                  Wire.SNAPSHOT_PART,
                  "the node has no memory to keep another snapshot (limits.maxHistoryBytes)")));
      return;
    }
    storingBytes += info.size();
    table.snapshots.store(
        match(),
        info,
        store.parts(),
        stored ->
            table.revisit(
                match(),
                same -> {
                  storingBytes -= info.size();
                  if (stored) {
                    metrics.count(HostMetrics.Event.SNAPSHOT_STORED);
                    room.onSnapshotStored(info);
                  }
                }));
  }

  private void tellAll(Effect.TellAll tell) {
    if (tell.audience() == Audience.DELAYED) {
      delayed.tell(tell.message());
    } else {
      events.observe(tell.message(), evictNanos != NEVER);
      listeners.postToAll(new ToGateway.ToAll(match(), tell.audience(), tell.message()));
    }
  }
}
