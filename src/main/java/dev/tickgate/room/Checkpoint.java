package dev.tickgate.room;

import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Start;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What another node needs, beside the frames and the {@link Progress}, to carry a room on. */
public record Checkpoint(
    RoomSpec spec,
    @Nullable Start start,
    @Nullable End end,
    List<SeatState> seats,
    List<FormerSeat> formerSeats,
    List<Credential> spectators) {

  /** A seat whose LEFT is not sealed. {@code lastInputs} were sent before it was given up. */
  public record SeatState(
      Seat asJoined,
      Credential credential,
      boolean awaited,
      boolean joinSealed,
      boolean shownConnected,
      @Nullable LeftReason leftReason,
      List<Input> lastInputs) {}

  public record FormerSeat(int slot, String player, Credential credential, int nextInput) {}
}
