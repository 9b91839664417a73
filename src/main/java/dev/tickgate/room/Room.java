package dev.tickgate.room;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Roster;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Ticket;
import dev.tickgate.protocol.wire.Wire;
import java.util.ArrayList;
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
  // After a change of node, this long passes before the frames call a player disconnected.
  private static final long MOVE_GRACE_NANOS = SECONDS.toNanos(3);

  private final RoomSpec spec;
  private final RoomStats stats;
  private final Seating seating;
  private final Spectators spectators;
  private final Lobby lobby;
  private final List<Effect> effects = new ArrayList<>();
  private @Nullable Start start;
  private @Nullable Play play;
  private @Nullable End end;
  private long endedHistoryBytes;
  private long forgetNanos = NEVER;
  private long graceEndNanos = NEVER;
  private boolean changed = true;

  public Room(RoomSpec spec, RoomStats stats, long nowNanos) {
    this.spec = spec;
    this.stats = stats;
    this.seating = new Seating(spec.profile(), stats);
    this.spectators = new Spectators(spec.limits().maxSpectators());
    this.lobby = new Lobby(spec.profile(), nowNanos);
  }

  /** Carries on a committed room. Every timer starts afresh, so an outage costs nobody a seat. */
  public static Room restore(
      Checkpoint checkpoint, Progress progress, RoomStats stats, long nowNanos) {
    Room room = new Room(checkpoint.spec(), stats, nowNanos);
    room.start = checkpoint.start();
    room.end = checkpoint.end();
    room.seating.restore(checkpoint, progress);
    checkpoint.spectators().forEach(room.spectators::vouchFor);
    if (room.end != null) {
      room.endedHistoryBytes = progress.historyBytes();
      room.forgetNanos = nowNanos + room.spec.profile().endedMatchHoldNanos();
      return room;
    }
    if (room.start != null) {
      room.play =
          new Play(
              room.spec,
              room.seating,
              stats,
              room.effects,
              progress.head(),
              progress.historyBytes(),
              nowNanos);
    }
    room.graceEndNanos = nowNanos + MOVE_GRACE_NANOS;
    room.seating.occupants().stream()
        .filter(o -> !o.isGivenUp())
        .forEach(o -> o.expectUntil(room.graceEndNanos + room.seatHoldNanos()));
    return room;
  }

  public RoomSpec spec() {
    return spec;
  }

  public Phase phase() {
    if (end != null) {
      return Phase.ENDED;
    }
    return start == null ? Phase.WAITING : Phase.RUNNING;
  }

  public int head() {
    if (end != null) {
      return end.frames();
    }
    return play == null ? 0 : play.head();
  }

  public long historyBytes() {
    return play == null ? endedHistoryBytes : play.historyBytes();
  }

  /** Returns the names of the players who hold a seat. */
  public List<String> players() {
    return seating.occupants().stream().filter(o -> !o.isGivenUp()).map(Occupant::player).toList();
  }

  public void join(ConnectionId connection, Hello hello, Ticket ticket, long nowNanos) {
    Admission.Verdict verdict = judge(hello, ticket);
    if (verdict instanceof Admission.NewSeat v) {
      Occupant occupant = seating.add(v.hello());
      if (play != null) {
        play.onNewSeat(occupant.slot());
      }
      seat(connection, v.hello(), occupant, nowNanos);
    } else if (verdict instanceof Admission.Resume v) {
      seat(connection, v.hello(), v.occupant(), nowNanos);
    } else if (verdict instanceof Admission.FetchLastFrames v) {
      admit(connection, v.hello(), v.seat().slot(), v.seat().nextInput());
    } else if (verdict instanceof Admission.Watch v) {
      watch(connection, v, !(ticket instanceof Ticket.NotRequired));
    } else {
      effects.add(new Effect.Dismiss(connection, ((Admission.Refuse) verdict).refusal()));
    }
  }

  /** Returns whether {@link #join} would let this HELLO in. */
  public boolean admits(Hello hello, Ticket ticket) {
    return !(judge(hello, ticket) instanceof Admission.Refuse);
  }

  /** Starts every held seat's time afresh, as its player may have been unable to get through. */
  public void forgiveOutage(long nowNanos) {
    seating.occupants().forEach(occupant -> occupant.extendHold(nowNanos + seatHoldNanos()));
  }

  public void input(ConnectionId connection, Input input, long nowNanos) {
    Occupant occupant = seating.on(connection);
    Refusal refusal = null;
    if (occupant != null) {
      refusal =
          play == null
              ? Refusal.of(ErrorCode.BAD_REQUEST, "INPUT came before START")
              : play.input(occupant, input, nowNanos);
    } else if (spectators.contains(connection)) {
      refusal = Refusal.of(ErrorCode.BAD_REQUEST, "a spectator cannot send INPUT");
    }
    if (refusal != null) {
      effects.add(new Effect.Dismiss(connection, refusal));
      disconnect(connection, nowNanos);
    }
  }

  public void checksum(ConnectionId connection, Checksum checksum, long nowNanos) {
    Occupant occupant = seating.on(connection);
    if (occupant != null && play != null) {
      play.checksum(occupant, checksum, nowNanos);
    }
  }

  public void leave(ConnectionId connection, long nowNanos) {
    effects.add(new Effect.Dismiss(connection, null));
    spectators.remove(connection);
    Occupant occupant = seating.on(connection);
    if (occupant != null) {
      giveUp(occupant, LeftReason.LEFT, nowNanos);
    }
  }

  public void disconnect(ConnectionId connection, long nowNanos) {
    spectators.remove(connection);
    Occupant occupant = seating.on(connection);
    if (occupant != null) {
      seating.disconnect(occupant, nowNanos + seatHoldNanos());
      occupant.recordLoss();
      onSeatsChanged(nowNanos);
    }
  }

  /** Ends the match where it stands. Does nothing if it has ended. */
  public void end(EndReason reason, long nowNanos) {
    if (end != null) {
      return;
    }
    // A room that ends for a bug of ours runs as little more of its own code as it can.
    if (play != null && reason != EndReason.SERVER_FAULT) {
      play.announceMismatches();
    }
    endedHistoryBytes = historyBytes();
    end = new End(head(), reason.code());
    play = null;
    forgetNanos = nowNanos + spec.profile().endedMatchHoldNanos();
    changed = true;
    effects.add(new Effect.TellAll(end));
    List.copyOf(seating.occupants()).forEach(seating::remove);
  }

  public void advance(long nowNanos) {
    if (end != null) {
      return;
    }
    expireHolds(nowNanos);
    if (play != null) {
      EndReason reason = play.advance(nowNanos);
      if (reason != null) {
        end(reason, nowNanos);
      }
    } else if (lobby.shouldStart(nowNanos)) {
      start(nowNanos);
    } else if (lobby.shouldGiveUp(nowNanos) || seating.isAbandoned()) {
      end(EndReason.NEVER_STARTED, nowNanos);
    }
  }

  /** Returns when {@link #advance} has work to do or, after the end, when to forget the room. */
  public long nextDeadlineNanos() {
    if (end != null) {
      return forgetNanos;
    }
    long next = play == null ? lobby.nextDeadlineNanos() : play.nextDeadlineNanos();
    return Math.min(next, Math.min(graceEndNanos, seating.nextHoldExpiryNanos()));
  }

  public List<Effect> takeEffects() {
    List<Effect> taken = List.copyOf(effects);
    effects.clear();
    return taken;
  }

  /** Returns the room's checkpoint if it has changed since the last call, or else null. */
  public @Nullable Checkpoint takeCheckpoint() {
    changed |= seating.takeChanged();
    changed |= spectators.takeChanged();
    if (!changed) {
      return null;
    }
    changed = false;
    return new Checkpoint(
        spec,
        start,
        end,
        seating.occupants().stream().map(Occupant::state).toList(),
        seating.formerSeats(),
        spectators.vouchedFor());
  }

  public Progress progress() {
    return new Progress(head(), historyBytes(), seating.nextInputs());
  }

  private Admission.Verdict judge(Hello hello, Ticket ticket) {
    return new Admission(spec, seating, spectators).judge(hello, ticket, phase(), head());
  }

  private void seat(ConnectionId connection, Hello hello, Occupant occupant, long nowNanos) {
    ConnectionId replaced = occupant.connection();
    seating.connect(occupant, connection, Credential.of(hello));
    dismissReplaced(replaced);
    admit(connection, hello, occupant.slot(), occupant.inputs.nextInput());
    if (play != null) {
      play.onConnected(occupant.slot(), nowNanos);
    } else if (replaced == null) {
      onSeatsChanged(nowNanos);
    } else {
      effects.add(new Effect.Tell(connection, new Roster(seating.seats())));
    }
  }

  private void watch(ConnectionId connection, Admission.Watch verdict, boolean ticketsRequired) {
    if (verdict.replaced() != null) {
      spectators.remove(verdict.replaced());
      dismissReplaced(verdict.replaced());
    }
    Credential credential = Credential.of(verdict.hello());
    spectators.add(connection, credential);
    if (ticketsRequired) {
      spectators.vouchFor(credential);
    }
    admit(connection, verdict.hello(), Wire.SPECTATOR_SLOT, 0);
    if (phase() == Phase.WAITING) {
      effects.add(new Effect.Tell(connection, new Roster(seating.seats())));
    }
  }

  private void admit(ConnectionId connection, Hello hello, int slot, int nextInput) {
    effects.add(
        new Effect.Admit(
            connection, spec.welcome(hello.player(), slot, nextInput, head()), start, end));
  }

  private void dismissReplaced(@Nullable ConnectionId connection) {
    if (connection != null) {
      effects.add(
          new Effect.Dismiss(
              connection,
              Refusal.of(
                  ErrorCode.REPLACED, "this player has joined again on another connection")));
    }
  }

  private void expireHolds(long nowNanos) {
    if (nowNanos >= graceEndNanos) {
      graceEndNanos = NEVER;
      seating.occupants().forEach(Occupant::stopExpecting);
    }
    if (nowNanos >= seating.nextHoldExpiryNanos()) {
      for (Occupant occupant : List.copyOf(seating.occupants())) {
        if (nowNanos >= occupant.holdUntilNanos()) {
          giveUp(occupant, LeftReason.DID_NOT_COME_BACK, nowNanos);
        }
      }
    }
  }

  private void giveUp(Occupant occupant, LeftReason reason, long nowNanos) {
    if (play == null) {
      seating.remove(occupant);
      onSeatsChanged(nowNanos);
    } else {
      seating.giveUp(occupant, reason);
    }
  }

  private void onSeatsChanged(long nowNanos) {
    if (phase() == Phase.WAITING) {
      effects.add(new Effect.TellAll(new Roster(seating.seats())));
      lobby.onSeatsChanged(seating.connectedCount(), nowNanos);
      if (lobby.shouldStart(nowNanos)) {
        start(nowNanos);
      }
    }
  }

  private void start(long nowNanos) {
    seating.start();
    start = new Start(spec.seed(), new byte[0], seating.seats());
    play = new Play(spec, seating, stats, effects, 0, 0, nowNanos);
    changed = true;
    effects.add(new Effect.TellAll(start));
    for (Occupant occupant : seating.occupants()) {
      if (!occupant.isConnected()) {
        occupant.holdUntil(nowNanos + seatHoldNanos());
      }
    }
  }

  private long seatHoldNanos() {
    return start == null
        ? spec.profile().waitingSeatHoldNanos()
        : spec.profile().reconnectWindowNanos();
  }
}
