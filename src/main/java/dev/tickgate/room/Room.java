package dev.tickgate.room;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.Objects.requireNonNullElse;

import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.server.Audience;
import dev.tickgate.protocol.server.KeptMessage;
import dev.tickgate.protocol.server.Reattachment;
import dev.tickgate.protocol.server.Ticket;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.SnapshotInfo;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.room.lobby.Lobby;
import dev.tickgate.room.lobby.LobbyMessages;
import dev.tickgate.room.pacing.TickStagger;
import dev.tickgate.room.seats.Admission;
import dev.tickgate.room.seats.Occupant;
import dev.tickgate.room.seats.SeatHandle;
import dev.tickgate.room.seats.SeatTable;
import dev.tickgate.room.seats.TakeoverWait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One match, from its first HELLO to its END.
 *
 * <p>The contract: one thread passes in events with the time, then calls {@link #advance}, takes
 * the effects, and calls {@code advance} again no later than {@link #nextDeadlineNanos}. No effect
 * may reach a client before the frames, checkpoint and progress taken with it are committed. A
 * peer's mistake becomes an effect; an exception means a bug, and the caller then ends the match.
 */
public final class Room {
  private static final int MAX_PASSES = 3;

  private final RoomSpec spec;
  private final RoomParts parts;
  private final SeatTable seatTable;
  private final List<Effect> effects;
  private final Lobby lobby;
  private final TakeoverWait takeover;
  private final LobbyMessages lobbyMessages;
  private final RoomMemory memory;
  private @Nullable Start start;
  private @Nullable RunningMatch play;
  private @Nullable End end;
  private long endedHistoryBytes;
  private long forgetNanos = NEVER;

  private boolean changed = true;

  private Room(
      RoomSpec spec,
      RoomStats stats,
      TickStagger stagger,
      Checkpoint.LobbyState waiting,
      long nowNanos) {
    this.spec = spec;
    this.parts = RoomParts.of(spec, stats, stagger);
    this.seatTable = parts.seatTable();
    this.effects = parts.effects();
    this.lobby = new Lobby(parts, waiting, nowNanos);
    this.takeover = parts.takeover();
    this.lobbyMessages = new LobbyMessages(parts);
    this.memory = new RoomMemory(this, parts);
  }

  public static Room open(RoomSpec spec, RoomStats stats, TickStagger stagger, long nowNanos) {
    Room room = new Room(spec, stats, stagger, Checkpoint.LobbyState.NEW, nowNanos);
    spec.assignedSeats().forEach(room.seatTable::assign);
    return room;
  }

  /** Carries on a committed room. Every timer starts afresh, so an outage costs nobody a seat. */
  public static Room restore(
      Checkpoint checkpoint,
      Progress progress,
      RoomStats stats,
      TickStagger stagger,
      long nowNanos) {
    Room room = new Room(checkpoint.spec(), stats, stagger, checkpoint.lobby(), nowNanos);
    room.start = checkpoint.start();
    room.end = checkpoint.end();
    room.parts.restore(checkpoint, progress, nowNanos);
    if (room.end != null) {
      room.endedHistoryBytes = progress.historyBytes();
      room.holdEnded(nowNanos);
      return room;
    }
    if (checkpoint.play() != null) {
      room.play = new RunningMatch(room.parts, checkpoint.play(), progress, nowNanos);
    }
    long graceEndNanos = room.takeover.begin(nowNanos);
    room.seatTable.occupants().stream()
        .filter(o -> !o.isGivenUp())
        .forEach(o -> o.expectUntil(room.holdEndNanos(graceEndNanos)));
    return room;
  }

  /**
   * Ends a match at what was recorded of it, for when a bug of ours has left the room itself
   * unusable.
   */
  public static Room restoreEnded(
      Checkpoint checkpoint,
      Progress progress,
      RoomStats stats,
      TickStagger stagger,
      long nowNanos) {
    End fault = new End(progress.head(), EndReason.SERVER_FAULT.code());
    Room room =
        restore(
            checkpoint.endedWith(requireNonNullElse(checkpoint.end(), fault)),
            progress,
            stats,
            stagger,
            nowNanos);
    if (checkpoint.end() == null) {
      room.effects.add(new Effect.TellAll(Audience.LIVE, fault));
    }
    return room;
  }

  public RoomSpec spec() {
    return spec;
  }

  public RoomControls controls() {
    return new RoomControls(this, parts);
  }

  public RoomMemory memory() {
    return memory;
  }

  public QuickMatchSeats quickMatch() {
    return new QuickMatchSeats(this, parts);
  }

  /** Returns the match's own settings. */
  public byte[] data() {
    return start == null ? lobby.data() : start.data();
  }

  public Phase phase() {
    if (end != null) {
      return Phase.ENDED;
    }
    return start == null ? Phase.WAITING : Phase.RUNNING;
  }

  public @Nullable Start start() {
    return start;
  }

  public @Nullable End end() {
    return end;
  }

  public int head() {
    if (end != null) {
      return end.frames();
    }
    return play == null ? 0 : play.sealer.head();
  }

  /** Returns how many frames a spectator may read. */
  public int spectatorHead() {
    return parts.delay().head(head());
  }

  public long historyBytes() {
    return play == null ? endedHistoryBytes : play.sealer.historyBytes();
  }

  /** Returns the names of the players who hold a seat. */
  public List<String> players() {
    return seatTable.occupants().stream()
        .filter(o -> !o.isGivenUp())
        .map(Occupant::player)
        .toList();
  }

  public void join(ConnectionId connection, Hello hello, Ticket ticket, long nowNanos) {
    if (hello.wishes().rematch()) {
      effects.add(new RematchRequests(this, parts).answer(connection, hello));
    } else {
      new JoinHandler(this, parts).join(connection, hello, ticket, nowNanos);
    }
  }

  /** Takes back a connection that has been welcomed before, here or on another node. */
  public void attach(ConnectionId connection, Reattachment request, long nowNanos) {
    if (new JoinHandler(this, parts).attach(connection, request, nowNanos)) {
      request.uncommitted().forEach(message -> receive(connection, message, nowNanos));
    }
  }

  /** Returns whether {@link #join} would let this HELLO in. */
  public boolean admits(Hello hello, Ticket ticket) {
    return !(new JoinHandler(this, parts).judge(hello, ticket) instanceof Admission.Refuse);
  }

  /** Starts every held seat's time afresh, as its player may have been unable to get through. */
  public void forgiveOutage(long nowNanos) {
    seatTable.extendHolds(holdEndNanos(nowNanos));
  }

  /** Returns null for a connection that has no seat. */
  public @Nullable SeatHandle seatOf(ConnectionId connection) {
    return seatTable.on(connection);
  }

  /**
   * Takes an input if it changes nothing before the next deadline, as most do, so that the caller
   * need not advance the room. Otherwise it returns false, and the input is for {@link #receive}.
   */
  public boolean takeIfRoutine(
      ConnectionId connection, @Nullable SeatHandle seat, InputView input, long nowNanos) {
    return seat instanceof Occupant occupant
        && connection.equals(occupant.connection())
        && play != null
        && play.sealer.isRoutine(occupant, input)
        && play.input(occupant, input, nowNanos) == null;
  }

  /** Takes a message from a connection that has been admitted. */
  public void receive(ConnectionId connection, Message message, long nowNanos) {
    new MessageDispatcher(this, parts, lobbyMessages).receive(connection, message, nowNanos);
  }

  /** Takes a message that its gateway keeps, and may have brought before. */
  public void receive(ConnectionId connection, KeptMessage kept, long nowNanos) {
    new MessageDispatcher(this, parts, lobbyMessages).receive(connection, kept, nowNanos);
  }

  public void disconnect(ConnectionId connection, long nowNanos) {
    parts.spectators().remove(connection);
    parts.referee().disconnect(connection);
    Occupant occupant = seatTable.on(connection);
    if (occupant != null) {
      seatTable.disconnect(occupant, holdEndNanos(nowNanos));
      occupant.recordLoss();
      onSeatsChanged(nowNanos);
    }
  }

  public void onSnapshotStored(SnapshotInfo info) {
    parts.snapshots().add(info);
    parts.snapshots().dropOutdated(spectatorHead(), effects);
    changed = true;
  }

  public void onSnapshotLost(int seq) {
    changed |= parts.snapshots().drop(seq, effects);
  }

  /** Ends the match where it stands. Does nothing if it has ended. */
  public void end(EndReason reason, long nowNanos) {
    if (end != null) {
      return;
    }
    // A room that ends for a bug of ours runs as little more of its own code as it can.
    if (play != null && reason != EndReason.SERVER_FAULT) {
      play.sealPromises(nowNanos);
      play.announceMismatches();
    }
    endedHistoryBytes = historyBytes();
    end =
        new End(
            head(),
            reason.code(),
            play != null && reason == EndReason.FINISHED ? play.results.verdict(head()) : null);
    play = null;
    changed = true;
    effects.add(new Effect.TellAll(Audience.LIVE, end));
    parts.delay().onEnd(end, nowNanos);
    holdEnded(nowNanos);
    List.copyOf(seatTable.occupants()).forEach(occupant -> seatTable.remove(occupant, head()));
  }

  public void advance(long nowNanos) {
    // With timeouts of zero, a start or the end of a pause makes the next thing due at once.
    int passes = 0;
    do {
      step(nowNanos);
    } while (++passes < MAX_PASSES && nextDeadlineNanos() <= nowNanos);
  }

  private void step(long nowNanos) {
    if (end != null) {
      parts.delay().advance(nowNanos);
      return;
    }
    if (takeover.advance(nowNanos)) {
      onTakenOver(nowNanos);
    }
    expireHolds(nowNanos);
    if (parts.parties().advance(nowNanos)) {
      onSeatsChanged(nowNanos);
    }
    if (takeover.holdsRoom()) {
      return;
    }
    if (play != null) {
      EndReason reason = play.advance(nowNanos);
      if (reason != null) {
        end(reason, nowNanos);
      }
    } else if (lobby.shouldStart(nowNanos)) {
      begin(nowNanos);
    } else if (lobby.shouldGiveUp(nowNanos)) {
      end(EndReason.NEVER_STARTED, nowNanos);
    }
  }

  /** Returns when {@link #advance} has work to do. */
  public long nextDeadlineNanos() {
    if (end != null) {
      return parts.delay().nextDeadlineNanos();
    }
    long next = Math.min(takeover.deadlineNanos(), nextHoldExpiryNanos());
    next = Math.min(next, parts.parties().deadlineNanos());
    if (takeover.holdsRoom()) {
      return next;
    }
    return Math.min(next, play == null ? lobby.nextDeadlineNanos() : play.nextDeadlineNanos());
  }

  /** Returns from when no client has a claim on the room any more. */
  public long forgetNanos() {
    return forgetNanos;
  }

  public List<Effect>
      takeEffects() { // A usual tick has one, and a copy of a list goes through an array.
    List<Effect> taken = effects.size() == 1 ? List.of(effects.get(0)) : List.copyOf(effects);
    effects.clear();
    return taken;
  }

  /** Returns the room's checkpoint if it has changed since the last call, or else null. */
  public @Nullable Checkpoint takeCheckpoint() {
    changed |= parts.takeChanged();
    changed |= lobby.takeChanged();
    changed |= play != null && play.takeChanged();
    if (!changed) {
      return null;
    }
    changed = false;
    return new Checkpoint(
        spec,
        start,
        end,
        seatTable.occupants().stream().map(Occupant::state).toList(),
        seatTable.formerSeats(),
        parts.spectators().state(),
        play == null ? null : play.state(),
        parts.snapshots().all(),
        List.copyOf(parts.desyncs()),
        lobby.state(phase()),
        parts.referee().state());
  }

  public Progress progress() {
    return new Progress(head(), historyBytes(), seatTable.nextInputs(), parts.delay().ticks());
  }

  Lobby lobby() {
    return lobby;
  }

  @Nullable RunningMatch play() {
    return play;
  }

  void refuse(ConnectionId connection, Refusal refusal, long nowNanos) {
    effects.add(new Effect.Dismiss(connection, refusal));
    disconnect(connection, nowNanos);
  }

  void giveUp(Occupant occupant, LeftReason reason, long nowNanos) {
    seatTable.giveUp(occupant, reason);
    if (play == null) {
      seatTable.remove(occupant, 0);
      onSeatsChanged(nowNanos);
    } else {
      effects.add(new Effect.Left(occupant.slot(), occupant.player(), reason));
    }
  }

  void onSeatsChanged(long nowNanos) {
    if (phase() == Phase.WAITING && !takeover.holdsRoom()) {
      lobby.onSeatsChanged(nowNanos);
      effects.add(new Effect.TellAll(Audience.EVERYONE, lobby.roster()));
      if (lobby.shouldStart(nowNanos)) {
        begin(nowNanos);
      }
    }
  }

  private void onTakenOver(long nowNanos) {
    onSeatsChanged(nowNanos);
    // Without a timeout, the game counts on every input being in its own frame.
    if (spec.profile().inputTimeoutNanos() != NEVER) {
      seatTable.occupants().stream()
          .filter(o -> !o.isConnected())
          .forEach(o -> o.setAwaited(false));
    }
  }

  private void expireHolds(long nowNanos) {
    if (nowNanos >= nextHoldExpiryNanos()) {
      for (Occupant occupant : List.copyOf(seatTable.occupants())) {
        if (nowNanos >= occupant.holdUntilNanos()) {
          giveUp(occupant, LeftReason.DID_NOT_COME_BACK, nowNanos);
        }
      }
    }
  }

  private long nextHoldExpiryNanos() {
    return play != null && play.pauses.isOn() ? NEVER : seatTable.nextHoldExpiryNanos();
  }

  private void begin(long nowNanos) {
    seatTable.start();
    start = new Start(spec.seed(), lobby.data(), seatTable.seats());
    play = new RunningMatch(parts, Checkpoint.PlayState.AT_START, progress(), nowNanos);
    changed = true;
    effects.add(new Effect.TellAll(Audience.EVERYONE, start));
    for (Occupant occupant : seatTable.occupants()) {
      if (!occupant.isConnected()) {
        occupant.holdUntil(holdEndNanos(nowNanos));
      }
    }
  }

  private void holdEnded(long nowNanos) {
    forgetNanos = parts.delay().finishNanos(nowNanos) + spec.profile().endedMatchHoldNanos();
  }

  /** Who plays in a planned match is for its backend to say, until it starts. */
  boolean keepsEverySeat() {
    return start == null && spec.hasAssignedSeats();
  }

  private long holdEndNanos(long fromNanos) {
    Profile profile = spec.profile();
    return keepsEverySeat()
        ? NEVER
        : fromNanos
            + (start == null ? profile.waitingSeatHoldNanos() : profile.reconnectWindowNanos());
  }
}
