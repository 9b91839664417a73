package dev.tickgate.room.seats;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.server.TokenBucket;
import dev.tickgate.protocol.wire.FrameWriter;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Profile;
import dev.tickgate.room.lobby.LobbyMessages;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A player in a seat: its connection, its inputs, and what the frames have said of it so far. */
public final class Occupant implements SeatHandle {
  public final InputQueue inputs;
  public final TokenBucket lobbyAllowance = LobbyMessages.newAllowance();
  private SeatHealth health = new SeatHealth();
  private boolean givesSnapshots;
  private int pausesUsed;
  private Seat asJoined;
  private Checkpoint.Origin origin;
  private boolean movable;
  private Credential credential;
  private @Nullable ConnectionId connection;
  private @Nullable ConnectionId holder;
  private int lastRequest;
  private long holdUntilNanos = NEVER;
  private long silentWaitNanos;
  private boolean loaded;
  private boolean expected;
  private boolean awaited;
  private boolean joinSealed;
  private boolean shownConnected = true;
  private boolean lossUnrecorded;
  private @Nullable LeftReason leftReason;
  private boolean changed = true;

  Occupant(Seat seat, Credential credential, Checkpoint.Origin origin, InputQueue inputs) {
    this.origin = origin;
    this.asJoined = seat;
    this.credential = credential;
    this.inputs = inputs;
  }

  /** Brings a seat back on another node, without its connection. */
  static Occupant restore(Checkpoint.SeatState state, InputQueue inputs) {
    Occupant occupant = new Occupant(state.asJoined(), state.credential(), state.origin(), inputs);
    occupant.awaited = state.awaited();
    occupant.joinSealed = state.joinSealed();
    occupant.shownConnected = state.shownConnected();
    occupant.leftReason = state.leftReason();
    occupant.pausesUsed = state.pausesUsed();
    occupant.holder = state.holder();
    occupant.lastRequest = state.lastRequest();
    state.lastInputs().forEach(input -> inputs.offer(InputView.of(input), 0));
    return occupant;
  }

  public Checkpoint.SeatState state() {
    // Any other seat's client sends its inputs again when it resumes.
    List<Input> lastInputs = isGivenUp() ? inputs.waiting() : List.of();
    return new Checkpoint.SeatState(
        asJoined,
        credential,
        awaited,
        joinSealed,
        shownConnected,
        leftReason,
        lastInputs,
        pausesUsed,
        holder,
        lastRequest,
        origin);
  }

  /** Returns whether {@link #state} has changed since the last call. */
  boolean takeChanged() {
    boolean was = changed;
    changed = false;
    return was;
  }

  public int slot() {
    return asJoined.slot();
  }

  public String player() {
    return asJoined.player();
  }

  public Credential credential() {
    return credential;
  }

  public Checkpoint.Origin origin() {
    return origin;
  }

  /** Notes the ticket that the seat was last taken with. */
  public void claimWith(long ticket) {
    origin = new Checkpoint.Origin(ticket, origin.party(), origin.queued());
    changed = true;
  }

  /** Returns whether its client could follow it to another room now. */
  public boolean isMovable() {
    return movable && origin.queued() && isConnected();
  }

  public Seat seat() {
    return seatWith(asJoined.pick(), asJoined.confirmed(), asJoined.host());
  }

  public void pick(byte[] pick) {
    update(seatWith(pick, asJoined.confirmed(), asJoined.host()));
  }

  public void setConfirmed(boolean confirmed) {
    update(seatWith(asJoined.pick(), confirmed, asJoined.host()));
  }

  public void makeHost() {
    update(seatWith(asJoined.pick(), asJoined.confirmed(), true));
  }

  public void setTeam(int team) {
    update(asJoined.withTeam(team));
  }

  private Seat seatWith(byte[] pick, boolean confirmed, boolean host) {
    return new Seat(
        slot(), player(), isConnected(), asJoined.data(), pick, asJoined.team(), confirmed, host);
  }

  private void update(Seat seat) {
    changed |= !seat.equals(asJoined);
    asJoined = seat;
  }

  public SeatHealth health() {
    return health;
  }

  public boolean canGiveSnapshot(Profile profile) {
    return givesSnapshots && loaded && !health.hasBacklog(profile);
  }

  public int pausesUsed() {
    return pausesUsed;
  }

  public void usePauses(int count) {
    pausesUsed += count;
    changed = true;
  }

  public @Nullable LeftReason leftReason() {
    return leftReason;
  }

  public @Nullable ConnectionId connection() {
    return connection;
  }

  /** Returns whether no other connection has been welcomed to the seat since this one. */
  public boolean isHeldBy(ConnectionId candidate) {
    return candidate.equals(holder);
  }

  /** Returns false for a request that has had its effect already. */
  public boolean takeRequest(int number) {
    if (number <= lastRequest) {
      return false;
    }
    lastRequest = number;
    changed = true;
    return true;
  }

  /** Returns whether its room has moved, and its player is probably on the way. */
  public boolean isExpected() {
    return expected;
  }

  public boolean isConnected() {
    return connection != null;
  }

  public boolean isLoaded() {
    return loaded;
  }

  /** Also counts a player who is following the match to another node. */
  public boolean isPresent() {
    return isConnected() || expected;
  }

  public boolean isPlaying() {
    return loaded && awaited;
  }

  /** Returns whether frame 0 should wait for this seat. */
  public boolean isLoading() {
    return isPresent() && !loaded;
  }

  public boolean isGivenUp() {
    return leftReason != null;
  }

  public long holdUntilNanos() {
    return holdUntilNanos;
  }

  public boolean holdsUp(int frame) {
    return awaited && !inputs.covers(frame);
  }

  /** Returns how long the room has waited for this seat in vain since it was last on time. */
  public long addSilentWait(long waitNanos) {
    silentWaitNanos += waitNanos;
    return silentWaitNanos;
  }

  public void setAwaited(boolean value) {
    changed |= awaited != value;
    awaited = value;
  }

  void connect(ConnectionId newConnection, Hello hello) {

    givesSnapshots = hello.wishes().givesSnapshots();
    movable = hello.wishes().movable();
    health = new SeatHealth();
    if (!isHeldBy(newConnection)) {
      holder = newConnection;
      lastRequest = 0;
    }
    changed = true;
    credential = Credential.of(hello);
    connection = newConnection;
    holdUntilNanos = NEVER;
    expected = false;
    loaded = false;
    inputs.forgetUnsealed();
  }

  /** Returns false for a duplicate. */
  public boolean offer(InputView input, int openFrame) {
    loaded = true;
    boolean isNew = inputs.offer(input, openFrame);
    if (isNew && input.seq() >= openFrame) {
      setAwaited(true);
      silentWaitNanos = 0;
    }
    return isNew;
  }

  public void holdUntil(long deadlineNanos) {
    connection = null;
    expected = false;
    loaded = false;
    holdUntilNanos = deadlineNanos;
  }

  void extendHold(long deadlineNanos) {
    holdUntilNanos = Math.max(holdUntilNanos, deadlineNanos);
  }

  /** Holds the seat of a player whose room has moved, and who is probably on the way. */
  public void expectUntil(long deadlineNanos) {
    holdUntil(deadlineNanos);
    expected = shownConnected;
  }

  public void stopExpecting() {
    if (expected) {
      expected = false;
      recordLoss();
    }
  }

  /** Has a frame say DISCONNECTED, unless that is the last thing the frames said. */
  public void recordLoss() {
    lossUnrecorded = shownConnected;
  }

  /** Fixes how the seat appears in START and in its JOINED. */
  void start() {
    asJoined = seat();
    shownConnected = isConnected();
    lossUnrecorded = false;
    changed = true;
  }

  void giveUp(LeftReason reason) {
    holdUntil(NEVER);
    leftReason = reason;
    awaited = false;
    changed = true;
  }

  /** Adds this seat's entries to a frame. Returns true once its LEFT is among them. */
  boolean sealInto(FrameWriter entries, int frame, InputView view) {
    if (!joinSealed) {
      entries.add(Entry.joined(asJoined));
      joinSealed = true;
      changed = true;
    }
    if (!shownConnected && loaded) {
      entries.add(Entry.reconnected(slot()));
      shownConnected = true;
      changed = true;
    }
    inputs.takeInto(entries, frame, view);
    if (lossUnrecorded) {
      entries.add(Entry.disconnected(slot()));
      lossUnrecorded = false;
      shownConnected = false;
      changed = true;
    } else if (leftReason != null && inputs.isEmpty()) {
      entries.add(Entry.left(slot(), leftReason));
      return true;
    }
    return false;
  }
}
