package dev.tickgate.room.seats;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.wire.FrameWriter;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Profile;
import dev.tickgate.room.Progress;
import dev.tickgate.room.RoomStats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who sits where, and who used to. */
public final class SeatTable {
  // A drop-in match can go through any number of players.
  private static final int MAX_FORMER_SEATS = 1024;

  private final Profile profile;
  private final RoomStats stats;
  private final List<Occupant> bySlot = new ArrayList<>(2);
  private final Map<ConnectionId, Occupant> byConnection = new HashMap<>(4);
  private final List<Checkpoint.FormerSeat> former = new ArrayList<>(2);
  private final Map<String, ConnectionId> lastReaders = new HashMap<>(0);
  private final InputView view = new InputView();
  private boolean changed;

  public SeatTable(Profile profile, RoomStats stats) {
    this.profile = profile;
    this.stats = stats;
  }

  public void assign(Seat seat) {
    bySlot.add(
        new Occupant(
            seat, Credential.UNCLAIMED, Checkpoint.Origin.ASSIGNED, inputQueue(seat.slot(), 0)));
  }

  public void restore(Checkpoint checkpoint, Progress progress) {
    for (Checkpoint.SeatState state : checkpoint.seats()) {
      int slot = state.asJoined().slot();
      bySlot.add(Occupant.restore(state, inputQueue(slot, progress.nextInputs()[slot])));
    }
    former.addAll(checkpoint.formerSeats());
  }

  /** Returns every occupant whose LEFT is not sealed yet, by slot. */
  public List<Occupant> occupants() {
    return bySlot;
  }

  public List<Seat> seats() {
    return bySlot.stream().map(Occupant::seat).toList();
  }

  public List<Checkpoint.FormerSeat> formerSeats() {
    return List.copyOf(former);
  }

  public int formerCount() {
    return former.size();
  }

  public @Nullable Occupant on(ConnectionId connection) {
    return byConnection.get(connection);
  }

  public Optional<Occupant> heldBy(String player) {
    return bySlot.stream().filter(o -> !o.isGivenUp() && o.player().equals(player)).findAny();
  }

  /** Returns the latest of the seats that were given up or outlived the match and pass the test. */
  Optional<Checkpoint.FormerSeat> formerSeat(Predicate<Checkpoint.FormerSeat> test) {
    return Stream.concat(
            former.stream(), bySlot.stream().filter(Occupant::isGivenUp).map(o -> asFormer(o, 0)))
        .filter(test)
        .reduce((earlier, later) -> later);
  }

  /**
   * Notes who fetches a former seat's last frames. Returns the connection that did before, or null.
   */
  public @Nullable ConnectionId replaceLastReader(String player, ConnectionId connection) {
    return lastReaders.put(player, connection);
  }

  boolean wasKicked(String player) {
    return formerSeat(
            seat -> seat.leftReason() == LeftReason.KICKED && seat.player().equals(player))
        .isPresent();
  }

  /** For a player who holds no seat. Returns whether it ever did. */
  public boolean markKicked(String player) {
    former.replaceAll(seat -> seat.player().equals(player) ? seat.kicked() : seat);
    bySlot.stream()
        .filter(o -> o.player().equals(player))
        .forEach(o -> o.giveUp(LeftReason.KICKED));
    changed = true;
    return wasKicked(player);
  }

  /** Starts every held seat's time afresh. */
  public void extendHolds(long deadlineNanos) {
    bySlot.forEach(occupant -> occupant.extendHold(deadlineNanos));
  }

  public int connectedCount() {
    return byConnection.size();
  }

  public boolean isAbandoned() {
    for (Occupant occupant : bySlot) {
      if (!occupant.isGivenUp()) {
        return false;
      }
    }
    return true;
  }

  public long nextHoldExpiryNanos() {
    long next = NEVER;
    for (Occupant occupant : bySlot) {
      next = Math.min(next, occupant.holdUntilNanos());
    }
    return next;
  }

  /** Gives a new player the lowest free slot. */
  Occupant add(Hello hello, Checkpoint.Origin origin) {
    int slot = 0;
    while (slot < bySlot.size() && bySlot.get(slot).slot() == slot) {
      slot++;
    }
    Occupant occupant =
        new Occupant(
            new Seat(slot, hello.player(), true, hello.data()),
            Credential.of(hello),
            origin,
            inputQueue(slot, 0));
    formerSeat(seat -> seat.player().equals(hello.player()))
        .ifPresent(seat -> occupant.usePauses(seat.pausesUsed()));
    bySlot.add(slot, occupant);
    return occupant;
  }

  public void connect(Occupant occupant, ConnectionId connection, Hello hello) {
    byConnection.remove(occupant.connection());
    byConnection.put(connection, occupant);
    occupant.connect(connection, hello);
  }

  public void disconnect(Occupant occupant, long holdUntilNanos) {
    byConnection.remove(occupant.connection());
    occupant.holdUntil(holdUntilNanos);
  }

  public void giveUp(Occupant occupant, LeftReason reason) {
    byConnection.remove(occupant.connection());
    occupant.giveUp(reason);
  }

  /** Frees the slot, and keeps no record of its player. */
  public void forget(Occupant occupant) {
    byConnection.remove(occupant.connection());
    bySlot.remove(occupant);
    changed = true;
  }

  /** Frees the slot at that frame. */
  public void remove(Occupant occupant, int frame) {
    forget(occupant);
    if (profile.rematch()) {
      former.replaceAll(
          seat ->
              seat.forRematch() != null
                      && (seat.slot() == occupant.slot() || seat.player().equals(occupant.player()))
                  ? seat.superseded()
                  : seat);
    }
    if (former.size() == MAX_FORMER_SEATS) {
      former.remove(
          former.stream()
              .filter(seat -> seat.leftReason() != LeftReason.KICKED)
              .findFirst()
              .orElse(former.get(0)));
    }
    former.add(asFormer(occupant, frame));
  }

  public void start() {
    // Those who left while the room waited were never part of the match, but a kick holds.
    former.removeIf(seat -> seat.leftReason() != LeftReason.KICKED);
    former.replaceAll(Checkpoint.FormerSeat::beforeStart);
    bySlot.forEach(Occupant::start);
  }

  public void sealInto(FrameWriter entries, int frame) {
    int index = 0;
    while (index < bySlot.size()) {
      Occupant occupant = bySlot.get(index);
      if (occupant.sealInto(entries, frame, view)) {
        remove(occupant, frame);
      } else {
        index++;
      }
    }
    view.clear();
  }

  public int[] nextInputs() {
    int[] next = new int[profile.maxPlayers()];
    for (Occupant occupant : bySlot) {
      next[occupant.slot()] = occupant.inputs.nextInput();
    }
    return next;
  }

  /** Returns whether anything that a checkpoint holds has changed since the last call. */
  public boolean takeChanged() {
    boolean was = changed;
    changed = false;
    for (Occupant occupant : bySlot) {
      was |= occupant.takeChanged();
    }
    return was;
  }

  private InputQueue inputQueue(int slot, int nextInput) {
    return new InputQueue(slot, profile.lateWindowFrames(), nextInput, stats);
  }

  private Checkpoint.FormerSeat asFormer(Occupant occupant, int frame) {
    Seat seat = occupant.seat();
    Seat again = new Seat(seat.slot(), seat.player(), false, seat.data()).withTeam(seat.team());
    return new Checkpoint.FormerSeat(
        occupant.slot(),
        occupant.player(),
        occupant.credential(),
        occupant.inputs.nextInput(),
        occupant.leftReason(),
        occupant.pausesUsed(),
        seat.team(),
        frame,
        profile.rematch() && occupant.leftReason() != LeftReason.KICKED ? again : null,
        occupant.origin().ticket());
  }
}
