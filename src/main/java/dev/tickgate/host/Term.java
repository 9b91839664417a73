package dev.tickgate.host;

import dev.tickgate.bus.Batch;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.Router;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.config.Settings;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.FramePage;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Phase;
import dev.tickgate.room.Profile;
import dev.tickgate.room.Progress;
import dev.tickgate.room.Room;
import dev.tickgate.room.RoomSpec;
import dev.tickgate.store.Journal;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A host for as long as one journal lasts: takes the gateways' mail, and makes new rooms. */
final class Term {
  private static final Logger LOG = LoggerFactory.getLogger(Term.class);

  private final Loop loop;
  private final HostServices services;
  private final RandomGenerator random;
  private final Journal journal;
  private final RoomTable rooms;
  private boolean stopped;

  Term(Loop loop, HostServices services, RandomGenerator random, Journal journal) {
    this.loop = loop;
    this.services = services;
    this.random = random;
    this.journal = journal;
    this.rooms = new RoomTable(loop, services, journal);
  }

  void receive(Batch<ToHost> batch) {
    long nowNanos = rooms.nowNanos();
    for (ToHost message : batch.messages()) {
      ConnectionId connection = new ConnectionId(batch.sender(), message.connection());
      if (message instanceof ToHost.Said said) {
        onSaid(connection, said.message(), nowNanos);
      } else if (message instanceof ToHost.Join join) {
        onJoin(connection, join);
        nowNanos = rooms.nowNanos();
      } else if (message instanceof ToHost.Fetch fetch) {
        onFetch(connection, fetch);
      } else {
        onClosed(connection, nowNanos);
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

  void adopt(Checkpoint checkpoint, Progress progress) {
    services.capacity().reserveAdoptedRoom();
    HostedRoom hosted =
        rooms.add(Room.restore(checkpoint, progress, services.metrics(), rooms.nowNanos()));
    if (hosted.room.phase() != Phase.WAITING) {
      // Its last owner may have died before it could say so.
      rooms.reportToQuickMatch(hosted.room);
    }
    applyTo(List.of(hosted), Room::advance);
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
                    .connectionsOn(gateway)
                    .forEach(connection -> onClosed(connection, rooms.nowNanos())));
    rooms.finishTurn();
  }

  private void applyTo(List<HostedRoom> some, ObjLongConsumer<Room> event) {
    long nowNanos = rooms.nowNanos();
    some.forEach(hosted -> rooms.apply(hosted, room -> event.accept(room, nowNanos), nowNanos));
    rooms.finishTurn();
  }

  private void onSaid(ConnectionId connection, Message message, long nowNanos) {
    HostedRoom hosted = rooms.serving(connection);
    if (hosted == null) {
      return;
    }
    if (message instanceof Input input) {
      rooms.apply(hosted, room -> room.input(connection, input, nowNanos), nowNanos);
    } else if (message instanceof Checksum checksum) {
      rooms.apply(hosted, room -> room.checksum(connection, checksum, nowNanos), nowNanos);
    } else if (message instanceof Leave) {
      rooms.apply(hosted, room -> room.leave(connection, nowNanos), nowNanos);
    }
  }

  private void onClosed(ConnectionId connection, long nowNanos) {
    HostedRoom hosted = rooms.serving(connection);
    if (hosted != null) {
      hosted.detach(connection);
      rooms.apply(hosted, room -> room.disconnect(connection, nowNanos), nowNanos);
    }
  }

  private void onFetch(ConnectionId connection, ToHost.Fetch fetch) {
    HostedRoom hosted = rooms.serving(connection);
    if (hosted == null) {
      refuse(connection, framesGone(fetch.from()));
    } else {
      read(
          hosted.match(),
          fetch.from(),
          fetch.count(),
          connection,
          page -> rooms.post(connection, new ToGateway.Fetched(connection.serial(), page)));
    }
  }

  private void onJoin(ConnectionId connection, ToHost.Join join) {
    if (stopped || rooms.isBacklogged()) {
      refuse(
          connection,
          Refusal.of(
              ErrorCode.UNAVAILABLE,
              stopped ? "the node is shutting down" : "the node is overloaded"));
      return;
    }
    Hello hello = join.hello();
    HostedRoom hosted =
        hello.match().isEmpty() ? rooms.named(join.room()) : rooms.withMatch(hello.match());
    if (hosted == null && hello.match().isEmpty() && !hello.spectator()) {
      create(connection, join);
    } else if (hosted == null) {
      misroute(connection);
    } else if (join.quick() && !hasQuickSeat(hosted.room, hello.player())) {
      rooms.reportToQuickMatch(hosted.room);
      misroute(connection);
    } else if (hello.tail().count() > 0 && hosted.room.admits(hello, join.ticket())) {
      checkTail(
          hosted.match(), connection, join, hello.fromFrame() - hello.tail().count(), new CRC32());
    } else {
      enter(hosted, connection, join);
    }
  }

  /** Reads the client's last frames, page by page, and lets it in only if they are ours. */
  private void checkTail(
      String match, ConnectionId connection, ToHost.Join join, int from, CRC32 crc) {
    Hello hello = join.hello();
    HostedRoom hosted = rooms.withMatch(match);
    if (hosted == null) {
      misroute(connection);
    } else if (from < 0) {
      refuse(connection, Refusal.of(ErrorCode.BAD_REQUEST, "tailCount is above fromFrame"));
    } else if (from < hello.fromFrame()) {
      read(
          match,
          from,
          hello.fromFrame() - from,
          connection,
          page -> {
            page.addTo(crc);
            checkTail(match, connection, join, page.end(), crc);
          });
    } else if ((int) crc.getValue() == hello.tail().crc()) {
      enter(hosted, connection, join);
    } else {
      LOG.warn("Match {}: a client's frames before {} differ from ours", match, hello.fromFrame());
      refuse(
          connection,
          Refusal.of(
              ErrorCode.HISTORY_DIFFERS,
              "the frames before " + hello.fromFrame() + " are not the ones that the server has"));
    }
  }

  private void read(
      String match, int from, int count, ConnectionId connection, Consumer<FramePage> then) {
    whenStored(
        journal.read(match, from, count),
        connection,
        page -> page.ifPresentOrElse(then, () -> refuse(connection, framesGone(from))));
  }

  private static Refusal framesGone(int from) {
    return Refusal.of(ErrorCode.FRAMES_GONE, "frame " + from + " is no longer kept");
  }

  private void misroute(ConnectionId connection) {
    rooms.post(connection, new ToGateway.Misrouted(connection.serial()));
  }

  private static boolean hasQuickSeat(Room room, String player) {
    List<String> players = room.players();
    return players.contains(player)
        || (room.phase() == Phase.WAITING && players.size() < room.spec().profile().maxPlayers());
  }

  private void enter(HostedRoom hosted, ConnectionId connection, ToHost.Join join) {
    long nowNanos = rooms.nowNanos();
    rooms.apply(
        hosted, room -> room.join(connection, join.hello(), join.ticket(), nowNanos), nowNanos);
  }

  private void create(ConnectionId connection, ToHost.Join join) {
    Settings settings = services.settings().get();
    Profile profile = settings.profiles().get(Router.profileOf(join.hello()));
    if (profile == null || join.hello().fromFrame() > 0) {
      refuse(
          connection,
          profile == null ? Router.unknownProfile(join.hello()) : Router.noFramesYet(join.hello()));
      return;
    }
    Optional<Refusal> full = services.capacity().reserveRoom();
    if (full.isPresent()) {
      refuse(connection, full.get());
      return;
    }
    String match =
        HexFormat.of().toHexDigits(random.nextLong())
            + HexFormat.of().toHexDigits(random.nextLong());
    RoomSpec spec =
        new RoomSpec(
            match,
            join.room(),
            join.quick(),
            random.nextLong(),
            profile,
            settings.limits().perRoom());
    // A claim that fails is looked up again like one that is lost.
    whenStored(
        journal.claim(join.room(), match).exceptionally(failure -> false),
        connection,
        won -> {
          if (won && !rooms.isClosed()) {
            enter(
                rooms.add(new Room(spec, services.metrics(), rooms.nowNanos())), connection, join);
          } else {
            services.capacity().releaseRoom();
            misroute(connection);
          }
        });
  }

  private <T> void whenStored(
      CompletableFuture<T> result, ConnectionId connection, Consumer<T> then) {
    loop.when(
        result,
        value -> {
          then.accept(value);
          rooms.finishTurn();
        },
        failure -> {
          LOG.debug("The store did not answer", failure);
          refuse(
              connection,
              Refusal.of(ErrorCode.UNAVAILABLE, "the node cannot reach the match's data just now"));
          rooms.finishTurn();
        });
  }

  private void refuse(ConnectionId connection, Refusal refusal) {
    onClosed(connection, rooms.nowNanos());
    rooms.post(connection, new ToGateway.Dismissed(connection.serial(), refusal));
  }
}
