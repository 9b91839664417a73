package dev.tickgate.gateway;

import static java.util.Objects.requireNonNull;

import dev.tickgate.bus.Batch;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.Mailbox;
import dev.tickgate.bus.RoomPlacement;
import dev.tickgate.bus.RoomRouter;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.gateway.feed.CatchUpQueue;
import dev.tickgate.gateway.feed.FrameCursor;
import dev.tickgate.gateway.feed.MatchFeed;
import dev.tickgate.memory.PendingSockets;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.server.HeapSize;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.UdpOffer;
import dev.tickgate.protocol.wire.Message.Welcome;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connections of one event loop, and their mail to and from the hosts. */
public final class Gateway implements Mailbox<ToGateway> {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  private static final int MAX_LOOK_UPS = 1024;

  /** While a match moves, its old host and its new one can both have readers here. */
  private record FeedKey(String host, String match, boolean delayed) {}

  public final Loop loop;
  public final RandomGenerator random;
  final GatewayServices services;
  final CatchUpQueue catchUp;
  final RoomPlacement placement;
  final InputView input = new InputView();

  private final Map<Long, Connection> connections = new LinkedHashMap<>();
  private final Map<FeedKey, MatchFeed> feeds = new HashMap<>();
  private final HostOutbox mail;
  private final Deque<Connection> awaitingTurn = new ArrayDeque<>();
  private final ConnectionSweep sweep;
  private @Nullable Function<Welcome, UdpOffer> udpOffers;
  private final Runnable flush = this::flush;
  private long lastId;
  private int reads;
  private long turnNanos;
  private int matchLookUps;
  private int roomLookUps;
  private boolean flushDue;
  private boolean draining;

  public Gateway(Loop loop, GatewayServices services, RandomGenerator random) {
    this.loop = loop;
    this.services = services;
    this.random = random;
    this.placement = new RoomPlacement(services.router().hosts(), loop::nowNanos);
    this.mail = new HostOutbox(loop, services.budget());
    this.catchUp = new CatchUpQueue(loop, this::post);
    this.sweep = new ConnectionSweep(loop, connections.values(), services.limits());
  }

  public Connection open(Socket socket, Transport transport, PendingSockets.Entry pending) {
    Connection connection = new Connection(++lastId, this, socket, transport, pending);
    connections.put(connection.id, connection);
    sweep.onOpened();

    return connection;
  }

  @Override
  public void receive(Batch<ToGateway> batch) {
    flushDue = true;
    try {
      for (ToGateway message : batch.messages()) {
        try {
          deliver(batch.sender(), message);
        } catch (RuntimeException bug) {
          onBug(batch.sender(), message, bug);
        }
      }
    } finally {
      flush();
    }
  }

  @Override
  public void onPeerLost(String host) {
    forEachConnection(connection -> connection.onHostGone(host));
  }

  /** Has every connection check whether its match has another host now. */
  public void onHostsChanged() {
    forEachConnection(Connection::onHostsChanged);
  }

  public void offerUdp(Function<Welcome, UdpOffer> offers) {
    udpOffers = offers;
  }

  /**
   * Makes no more offers, and advises the clients on UDP to move. A balancer lets a TCP connection
   * finish when its node turns unready, but may cut datagrams off at once.
   */
  public void drainUdp() {
    udpOffers = null;
    forEachConnection(
        connection -> {
          if (connection.transport == Transport.UDP) {
            connection.adviseMove();
          }
        });
  }

  /** Advises every client to resume on another node. */
  public void drain() {
    draining = true;
    forEachConnection(Connection::adviseMove);
  }

  /** Closes every connection with UNAVAILABLE. */
  public void dismissAll(String because) {
    forEachConnection(
        connection -> connection.refuseNow(Refusal.of(ErrorCode.UNAVAILABLE, because)));
  }

  @Nullable Function<Welcome, UdpOffer> udpOffers() {
    return udpOffers;
  }

  void post(String host, ToHost message) {
    post(host, message, HeapSize.MESSAGE_OVERHEAD_BYTES);
  }

  void post(String host, ToHost message, int heapBytes) {
    mail.add(host, message, heapBytes);
    flushSoon();
  }

  void postInput(String host, long connection, InputView input) {
    mail.addInput(host, connection, input);
    flushSoon();
  }

  /** See {@link HostOutbox#hasRoomFor}. */
  boolean canPost(String host, int recentBytes) {
    return mail.hasRoomFor(host, recentBytes);
  }

  /**
   * A look-up outlives a client that hangs up, so their number has a bound of its own. Those of
   * names, which can stall, do not count against those of matches.
   */
  void lookUp(
      boolean ofMatch,
      Supplier<CompletableFuture<RoomRouter.Route>> question,
      Consumer<RoomRouter.Route> then) {
    if ((ofMatch ? matchLookUps : roomLookUps) >= MAX_LOOK_UPS) {
      then.accept(new RoomRouter.NotYet());
      return;
    }
    countLookUps(ofMatch, 1);
    Consumer<RoomRouter.Route> onAnswer =
        route -> {
          countLookUps(ofMatch, -1);
          then.accept(route);
        };
    loop.attempt(question, onAnswer, failure -> onAnswer.accept(new RoomRouter.NotYet()));
  }

  void onRead() {
    if (reads++ == 0) {
      turnNanos = loop.nowNanos();
      flushSoon();
    }
  }

  /** Returns the time of the latest turn that read anything. */
  long turnNanos() {
    return turnNanos;
  }

  void giveTurn(Connection connection) {
    awaitingTurn.addLast(connection);
    flushSoon();
  }

  MatchFeed feedOf(String host, ToGateway.Admitted admitted) {
    Welcome welcome = admitted.welcome();
    return feeds.computeIfAbsent(
        new FeedKey(host, welcome.match(), welcome.isDelayed()),
        key -> new MatchFeed(host, key.match(), key.delayed(), welcome.head(), admitted.end()));
  }

  void stopReading(FrameCursor cursor) {
    MatchFeed feed = cursor.feed();
    cursor.leaveFeed();
    if (feed.cursors.isEmpty()) {
      feeds.remove(new FeedKey(feed.host, feed.match, feed.delayed), feed);
    }
  }

  void forget(Connection connection) {
    connections.remove(connection.id);
  }

  private void countLookUps(boolean ofMatch, int count) {
    if (ofMatch) {
      matchLookUps += count;
    } else {
      roomLookUps += count;
    }
  }

  private void deliver(String host, ToGateway message) {
    if (message instanceof ToGateway.Sealed sealed) {
      MatchFeed feed = feeds.get(new FeedKey(host, sealed.match(), sealed.delayed()));
      if (feed != null) {
        feed.onFrame(sealed.seq(), sealed.bytes());
      }
    } else if (message instanceof ToGateway.ToAll all) {
      feedsOf(host, all.match()).forEach(feed -> feed.onMessage(all.audience(), all.message()));
    } else if (message instanceof ToGateway.Admitted admitted) {
      admit(host, admitted);
    } else if (message instanceof ToGateway.InputsSealed sealed) {
      MatchFeed feed = feeds.get(new FeedKey(host, sealed.match(), false));
      if (feed != null) {
        feed.cursors.forEach(
            cursor ->
                requireNonNull(connections.get(cursor.connection))
                    .onInputsSealed(sealed.nextInputs()));
      }
    } else if (message instanceof ToGateway.Released) {
      onPeerLost(host);
    } else {
      Connection connection = connections.get(((ToGateway.ToConnection) message).connection());
      if (connection != null && connection.listensTo(host)) {
        connection.onMail(message);
      }
    }
  }

  /** Those whom the message was for resume, and the rest of the batch goes on. */
  private void onBug(String host, ToGateway message, RuntimeException bug) {
    LOG.error("A gateway hit a server fault with mail from {}", host, bug);
    Stream<Long> affected = Stream.empty();
    if (message instanceof ToGateway.ToConnection one) {
      affected = Stream.of(one.connection());
    } else if (message instanceof ToGateway.ToMatch all) {
      affected =
          feedsOf(host, all.match())
              .flatMap(feed -> feed.cursors.stream())
              .map(cursor -> cursor.connection);
    }
    affected
        .map(connections::get)
        .filter(Objects::nonNull)
        .toList()
        .forEach(connection -> connection.refuseNow(Connection.SERVER_FAULT));
  }

  private Stream<MatchFeed> feedsOf(String host, String match) {
    return Stream.of(false, true)
        .map(delayed -> feeds.get(new FeedKey(host, match, delayed)))
        .filter(Objects::nonNull);
  }

  private void admit(String host, ToGateway.Admitted admitted) {
    Connection connection = connections.get(admitted.connection());
    if (connection != null && connection.isJoining()) {
      connection.onAdmitted(feedOf(host, admitted), admitted.welcome(), admitted.start());
      if (draining) {
        connection.adviseMove();
      }
    } else if (connection != null && connection.listensTo(host)) {
      connection.onMail(admitted);
    } else {
      post(host, new ToHost.Closed(admitted.connection()));
    }
  }

  /** Waits for the end of this turn of the loop, so that all that it read travels together. */
  private void flushSoon() {
    if (!flushDue) {
      flushDue = true;
      loop.execute(flush);
    }
  }

  private void flush() {
    try {
      while (!awaitingTurn.isEmpty()) {
        awaitingTurn.removeFirst().guarded(Connection::takeTurn);
      }
    } finally {
      flushDue = false;
      mail.send();
      if (reads > 0) {
        loop.onReads(reads);
        reads = 0;
      }
    }
  }

  private void forEachConnection(Consumer<Connection> action) {
    List.copyOf(connections.values()).forEach(connection -> connection.guarded(action));
  }
}
