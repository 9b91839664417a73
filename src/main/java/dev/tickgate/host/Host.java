package dev.tickgate.host;

import dev.tickgate.bus.Batch;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.Router;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.config.Settings;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.room.ConnectionId;
import dev.tickgate.room.Phase;
import dev.tickgate.room.Profile;
import dev.tickgate.room.Room;
import dev.tickgate.room.RoomSpec;
import dev.tickgate.store.Journal;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the gateways' mail for the rooms of one event loop, and makes new rooms. */
public final class Host {
  private static final Logger LOG = LoggerFactory.getLogger(Host.class);

  private final Loop loop;
  private final HostServices services;
  private final RandomGenerator random;
  private final Journal journal;
  private final RoomTable rooms;
  private boolean stopped;

  /** {@code random} draws match ids and seeds, which players must not be able to guess. */
  public Host(Loop loop, HostServices services, RandomGenerator random) {
    this.loop = loop;
    this.services = services;
    this.random = random;
    this.journal = services.store().openJournal(loop.address());
    this.rooms =
        new RoomTable(
            loop, services, journal, failure -> LOG.error("The journal refused a commit", failure));
  }

  public void receive(Batch<ToHost> batch) {
    long nowNanos = loop.nowNanos();
    for (ToHost message : batch.messages()) {
      ConnectionId connection = new ConnectionId(batch.sender(), message.connection());
      if (message instanceof ToHost.Said said) {
        onSaid(connection, said.message(), nowNanos);
      } else if (message instanceof ToHost.Join join) {
        onJoin(connection, join);
        nowNanos = loop.nowNanos();
      } else if (message instanceof ToHost.Fetch fetch) {
        onFetch(connection, fetch);
      } else {
        onClosed(connection, nowNanos);
      }
    }
    rooms.finishTurn();
  }

  /** Ends every match and makes no more. */
  public void stop() {
    stopped = true;
    long nowNanos = loop.nowNanos();
    for (HostedRoom hosted : rooms.all()) {
      rooms.apply(hosted, room -> room.end(EndReason.ENDED_BY_OPERATOR, nowNanos), nowNanos);
    }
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
    Refusal gone =
        Refusal.of(
            ErrorCode.FRAMES_GONE,
            "the match is over, and frame " + fetch.from() + " is no longer kept");
    HostedRoom hosted = rooms.serving(connection);
    if (hosted == null) {
      refuse(connection, gone);
      return;
    }
    whenStored(
        journal.read(hosted.match(), fetch.from(), fetch.count()),
        connection,
        page ->
            page.ifPresentOrElse(
                frames ->
                    rooms.post(connection, new ToGateway.Fetched(connection.serial(), frames)),
                () -> refuse(connection, gone)));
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
    } else if (hosted == null || (join.quick() && !hasQuickSeat(hosted.room, hello.player()))) {
      rooms.post(connection, new ToGateway.Misrouted(connection.serial()));
    } else {
      enter(hosted, connection, join);
    }
  }

  private static boolean hasQuickSeat(Room room, String player) {
    List<String> players = room.players();
    return players.contains(player)
        || (room.phase() == Phase.WAITING && players.size() < room.spec().profile().maxPlayers());
  }

  private void enter(HostedRoom hosted, ConnectionId connection, ToHost.Join join) {
    long nowNanos = loop.nowNanos();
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
        services.store().claim(join.room(), match, loop.address()).exceptionally(failure -> false),
        connection,
        won -> {
          if (won) {
            enter(rooms.add(new Room(spec, services.metrics(), loop.nowNanos())), connection, join);
          } else {
            services.capacity().releaseRoom();
            rooms.post(connection, new ToGateway.Misrouted(connection.serial()));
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
    onClosed(connection, loop.nowNanos());
    rooms.post(connection, new ToGateway.Dismissed(connection.serial(), refusal));
  }
}
