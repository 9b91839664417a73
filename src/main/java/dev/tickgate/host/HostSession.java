package dev.tickgate.host;

import dev.tickgate.bus.AdminCall;
import dev.tickgate.bus.AdminReply;
import dev.tickgate.bus.Batch;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.host.journal.MatchRecord;
import dev.tickgate.host.request.AdminCallHandler;
import dev.tickgate.host.request.HistoryReader;
import dev.tickgate.host.request.JoinRequestHandler;
import dev.tickgate.host.request.RequestRefuser;
import dev.tickgate.host.request.RoomFactory;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Nullable;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Progress;
import dev.tickgate.room.Room;
import dev.tickgate.store.Journal;
import dev.tickgate.store.MatchMetadata;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A host for as long as one journal lasts: hands each message to the part that deals with it. */
final class HostSession {

  private final RoomTable rooms;
  private final RequestRefuser refuser;
  private final HistoryReader history;
  private final JoinRequestHandler joins;
  private final AdminCallHandler adminCalls;
  private final InputView input = new InputView();
  private boolean stopped;

  HostSession(Loop loop, HostServices services, RandomGenerator random, Journal journal) {
    this.rooms = new RoomTable(loop, services, journal, random);
    this.refuser = new RequestRefuser(rooms);
    this.history = new HistoryReader(rooms, refuser);
    RoomFactory factory = new RoomFactory(rooms, random);
    this.joins = new JoinRequestHandler(rooms, factory, history, refuser);
    this.adminCalls = new AdminCallHandler(rooms, factory, refuser);
  }

  void receive(Batch<ToHost> batch) {
    long nowNanos = rooms.nowNanos();
    for (ToHost message : batch.messages()) {
      if (message instanceof ToHost.Inputs inputs) {
        onInputs(batch.sender(), inputs, nowNanos);
      } else if (message instanceof ToHost.FromClient sent) {
        ConnectionIndex.Served served = rooms.byConnection.get(batch.sender(), sent.connection());
        if (served != null) {
          onClientMessage(served, sent.message(), nowNanos);
        }
      } else if (message instanceof ToHost.OfConnection one) {
        ConnectionId connection = new ConnectionId(batch.sender(), one.connection());
        try {
          onMail(connection, message);
        } catch (RuntimeException bug) {
          refuser.onBug(connection, message instanceof ToHost.FromAdmin, bug);
        }
        nowNanos = rooms.nowNanos();
      }
    }
    rooms.finishTurn();
  }

  /** Ends every match and makes no more. */
  void stop() {
    stopped = true;
    applyTo(rooms.all(), (room, nowNanos) -> room.end(EndReason.ENDED_BY_OPERATOR, nowNanos));
  }

  void close() {
    rooms.close();
  }

  int rooms() {
    return rooms.notEnded();
  }

  int unfinishedDeliveries() {
    return rooms.deliveries.unfinished();
  }

  void adopt(Checkpoint checkpoint, MatchMetadata metadata, Progress progress) {
    rooms.recovery.adopt(new MatchRecord(checkpoint, metadata, progress));
    rooms.finishTurn();
  }

  void endBroken(String match) {
    applyTo(
        Stream.ofNullable(rooms.withMatch(match)).toList(),
        (room, nowNanos) -> room.end(EndReason.SERVER_FAULT, nowNanos));
  }

  void forgiveOutage() {
    applyTo(rooms.all(), Room::forgiveOutage);
  }

  void onGatewayLost(String gateway) {
    rooms
        .all()
        .forEach(
            hosted ->
                hosted
                    .listeners
                    .connectionsOn(gateway)
                    .forEach(connection -> refuser.onGatewayLost(connection)));
    rooms.finishTurn();
  }

  private void applyTo(List<HostedRoom> some, ObjLongConsumer<Room> event) {
    some.forEach(hosted -> apply(hosted, event));
    rooms.finishTurn();
  }

  private void apply(@Nullable HostedRoom hosted, ObjLongConsumer<Room> event) {
    if (hosted != null) {
      long nowNanos = rooms.nowNanos();
      rooms.apply(hosted, room -> event.accept(room, nowNanos), nowNanos);
    }
  }

  private void onMail(ConnectionId connection, ToHost message) {
    if (message instanceof ToHost.Join join) {
      onJoin(connection, join);
    } else if (message instanceof ToHost.Attach attach) {
      joins.onAttach(connection, attach);
    } else if (message instanceof ToHost.Request request) {
      apply(
          rooms.serving(connection),
          (room, nowNanos) -> room.receive(connection, request.kept(), nowNanos));
    } else if (message instanceof ToHost.Fetch fetch) {
      history.onFetch(connection, fetch);
    } else if (message instanceof ToHost.FetchSnapshot fetch) {
      history.onFetchSnapshot(connection, fetch);
    } else if (message instanceof ToHost.FromAdmin admin) {
      onAdminCall(connection, admin.call());
    } else {
      refuser.onClosed(connection, rooms.nowNanos());
    }
  }

  private void onInputs(String gateway, ToHost.Inputs inputs, long nowNanos) {
    inputs.forEach(
        input,
        connection -> {
          ConnectionIndex.Served served = rooms.byConnection.get(gateway, connection);
          if (served != null && !rooms.takeIfRoutine(served, input, nowNanos)) {
            onClientMessage(served, input.toInput(), nowNanos);
          }
        });
  }

  private void onClientMessage(ConnectionIndex.Served from, Message message, long nowNanos) {
    rooms.apply(from.hosted(), room -> room.receive(from.id(), message, nowNanos), nowNanos);
  }

  private void onJoin(ConnectionId connection, ToHost.Join join) {
    if (stopped || rooms.isBacklogged()) {
      refuser.refuse(connection, Refusal.of(ErrorCode.UNAVAILABLE, unavailableBecause()));
    } else {
      joins.onJoin(connection, join);
    }
  }

  private void onAdminCall(ConnectionId caller, AdminCall call) {
    if (stopped || rooms.isBacklogged()) {
      rooms.post(
          caller,
          new ToGateway.Answered(caller.serial(), AdminReply.of(503, unavailableBecause())));
    } else {
      adminCalls.carryOut(caller, call);
    }
  }

  private String unavailableBecause() {
    return stopped ? "the node is shutting down" : "the node is overloaded";
  }
}
