package dev.tickgate.room;

import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.server.KeptMessage;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.Confirm;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.LobbyRequest;
import dev.tickgate.protocol.wire.Message.Pause;
import dev.tickgate.protocol.wire.Message.Pick;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Report;
import dev.tickgate.protocol.wire.Message.Say;
import dev.tickgate.protocol.wire.Message.SayToTeam;
import dev.tickgate.protocol.wire.Message.SnapshotHash;
import dev.tickgate.protocol.wire.Message.SnapshotPart;
import dev.tickgate.protocol.wire.Message.StartNow;
import dev.tickgate.protocol.wire.Message.Status;
import dev.tickgate.protocol.wire.Wire;
import dev.tickgate.room.lobby.LobbyMessages;
import dev.tickgate.room.lobby.LobbyRequests;
import dev.tickgate.room.seats.Occupant;
import org.jspecify.annotations.Nullable;

/** Takes what a room's connections send to the part of the room that it is for. */
record MessageDispatcher(Room room, RoomParts parts, LobbyMessages lobbyMessages) {
  void receive(ConnectionId connection, Message message, long nowNanos) {
    Occupant occupant = parts.seatTable().on(connection);
    if (message instanceof Leave) {
      onLeave(connection, occupant, nowNanos);
    } else if (message instanceof Say say) {
      lobbyMessages.say(connection, say, room.phase(), nowNanos);
    } else if (occupant != null) {
      fromPlayer(connection, occupant, message, nowNanos);
    } else if (connection.equals(parts.referee().connection())) {
      fromReferee(connection, message, nowNanos);
    } else if (parts.spectators().contains(connection)) {
      turnDown(connection, message, "a spectator cannot send %s", nowNanos);
    }
  }

  void receive(ConnectionId connection, KeptMessage kept, long nowNanos) {
    Occupant occupant = parts.seatTable().on(connection);
    // A LEAVE that only disconnected is repeated, as its gateway still waits to close.
    if (occupant == null
        || kept.number() == 0
        || kept.message() instanceof Leave
        || occupant.takeRequest(kept.number())) {
      receive(connection, kept.message(), nowNanos);
    }
    if (kept.number() > 0) {
      parts.effects().add(new Effect.Confirm(connection, kept.number()));
    }
  }

  private void fromPlayer(
      ConnectionId connection, Occupant occupant, Message message, long nowNanos) {
    RunningMatch play = room.play();
    if (message instanceof Status status) {
      occupant.health().onStatus(status, nowNanos);
    } else if (message instanceof Pick pick) {
      if (lobbyMessages.pick(connection, occupant, pick, room.phase(), nowNanos)) {
        room.onSeatsChanged(nowNanos);
      }
    } else if (message instanceof SayToTeam say) {
      lobbyMessages.sayToTeam(connection, occupant, say, nowNanos);
    } else if (message instanceof LobbyRequest request) {
      onLobbyRequest(connection, occupant, request, nowNanos);
    } else if (play == null) {
      turnDown(connection, message, "%s came before START", nowNanos);
    } else if (message instanceof Input input) {
      Refusal refusal = play.input(occupant, InputView.of(input), nowNanos);
      if (refusal != null) {
        room.refuse(connection, refusal, nowNanos);
      }
    } else {
      play.receive(connection, occupant, message, nowNanos);
    }
  }

  private void onLobbyRequest(
      ConnectionId connection, Occupant occupant, LobbyRequest request, long nowNanos) {
    // A client repeats its confirmation after every resume.
    if (request instanceof Confirm confirm && confirm.confirmed() == occupant.seat().confirmed()) {
      return;
    }
    if (request instanceof StartNow && room.phase() != Phase.WAITING) {
      // A host that starts from its roster's listener asks once more.
      return;
    }
    if (room.phase() != Phase.WAITING) {
      parts.decline(connection, request.type(), "the match has started, and its lobby is closed");
    } else if (lobbyMessages.allows(connection, occupant, request.type(), nowNanos)) {
      String objection =
          new LobbyRequests(parts, room.lobby(), room.controls())
              .carryOut(occupant, request, nowNanos);
      if (objection == null) {
        room.onSeatsChanged(nowNanos);
      } else {
        parts.decline(connection, request.type(), objection);
      }
    }
  }

  private void fromReferee(ConnectionId connection, Message message, long nowNanos) {
    RunningMatch play = room.play();
    if (!(message instanceof Report
        || message instanceof Checksum
        || message instanceof SnapshotHash
        || message instanceof SnapshotPart)) {
      turnDown(connection, message, "a referee cannot send %s", nowNanos);
    } else if (play != null) {
      play.fromReferee(connection, message, nowNanos);
      if (message instanceof Report) {
        room.end(EndReason.FINISHED, nowNanos);
      }
    } else if (room.phase() == Phase.WAITING) {
      turnDown(connection, message, "%s came before START", nowNanos);
    }
  }

  private void onLeave(ConnectionId connection, @Nullable Occupant occupant, long nowNanos) {
    parts.effects().add(new Effect.Dismiss(connection, null));
    if (occupant != null && room.keepsEverySeat() && parts.spec().isRematch()) {
      // A rematch is of the same players or of none, and the others need not wait to learn that.
      room.end(EndReason.NEVER_STARTED, nowNanos);
    } else if (occupant == null || room.keepsEverySeat()) {
      room.disconnect(connection, nowNanos);
    } else {
      room.giveUp(occupant, LeftReason.LEFT, nowNanos);
    }
  }

  /** Answers the messages whose sender expects something to happen. */
  private void turnDown(ConnectionId connection, Message message, String sentence, long nowNanos) {
    if (message instanceof Input) {
      room.refuse(
          connection, Refusal.of(ErrorCode.BAD_REQUEST, sentence.formatted("INPUT")), nowNanos);
    } else if (message instanceof Report) {
      parts.decline(connection, Wire.REPORT, sentence.formatted("REPORT"));
    } else if (message instanceof Pause) {
      parts.decline(connection, Wire.PAUSE, sentence.formatted("PAUSE"));
    } else if (message instanceof Pick) {
      parts.decline(connection, Wire.PICK, sentence.formatted("PICK"));
    } else if (message instanceof SayToTeam) {
      parts.decline(connection, Wire.SAY_TO_TEAM, sentence.formatted("SAY_TO_TEAM"));
    } else if (message instanceof LobbyRequest request) {
      parts.decline(connection, request.type(), sentence.formatted("what only a seat can ask for"));
    }
  }
}
