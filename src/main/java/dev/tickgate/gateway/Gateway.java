package dev.tickgate.gateway;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.bus.Alarm;
import dev.tickgate.bus.Batch;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.Mailbag;
import dev.tickgate.bus.Mailbox;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.Ticket;
import dev.tickgate.protocol.wire.Wire;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** The connections of one event loop, and their mail to and from the hosts. */
public final class Gateway implements Mailbox<ToGateway> {
  private static final long MAX_TIMER_STEP_NANOS = MILLISECONDS.toNanos(250);

  /** While a match moves, its old host and its new one can both have readers here. */
  private record FeedKey(String host, String match, boolean delayed) {}

  final Loop loop;
  final GatewayServices services;
  final RandomGenerator random;
  final CatchUpQueue catchUp;

  private final Map<Long, Connection> connections = new LinkedHashMap<>();
  private final Map<FeedKey, MatchFeed> feeds = new HashMap<>();
  private final Mailbag<ToHost> mail = new Mailbag<>();
  private final Deque<Connection> awaitingTurn = new ArrayDeque<>();
  private final Alarm timers;
  private final long timerStepNanos;
  private long lastId;
  private int reads;
  private long turnNanos;
  private long bufferedSinceCheck;
  private boolean flushDue;
  private boolean draining;

  public Gateway(Loop loop, GatewayServices services, RandomGenerator random) {
    this.loop = loop;
    this.services = services;
    this.random = random;
    this.catchUp = new CatchUpQueue(loop, this::post);
    this.timers = new Alarm(loop, this::checkTimers);
    long shortestTimeout =
        Math.min(services.limits().idleTimeoutNanos(), services.limits().helloTimeoutNanos());
    this.timerStepNanos = Math.min(MAX_TIMER_STEP_NANOS, shortestTimeout / 10);
  }

  public Connection open(Socket socket, Transport transport) {
    Connection connection = new Connection(++lastId, this, socket);
    connections.put(connection.id, connection);
    timers.ringBy(loop.nowNanos() + timerStepNanos);
    connection.enter(transport);
    return connection;
  }

  @Override
  public void receive(Batch<ToGateway> batch) {
    flushDue = true;
    try {
      for (ToGateway message : batch.messages()) {
        deliver(batch.sender(), message);
      }
    } finally {
      flush();
    }
  }

  @Override
  public void onPeerLost(String host) {
    forEachConnection(connection -> connection.onHostGone(host, false));
  }

  /** Opens the way to a host before a takeover needs it, by asking for a match that none has. */
  public void greet(String host) {
    Hello hello =
        new Hello("", "", "", true, new byte[Wire.MIN_KEY_BYTES], "", "-", 0, new byte[0]);
    // No connection has the number 0, so the answer goes nowhere.
    post(host, new ToHost.Join(0, hello, new Ticket.NotRequired(), "", false, ""));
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

  void post(String host, ToHost message) {
    mail.add(host, message);
    flushSoon();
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

  void onBuffered(int bytes) {
    bufferedSinceCheck += bytes;
    if (bufferedSinceCheck > services.bufferBytesPerLoop() / 4) {
      enforceBufferBudget();
    }
  }

  void giveTurn(Connection connection) {
    awaitingTurn.addLast(connection);
    flushSoon();
  }

  void stopReading(Reader reader) {
    catchUp.remove(reader);
    reader.feed.readers.remove(reader);
    if (reader.feed.readers.isEmpty()) {
      feeds.remove(
          new FeedKey(reader.feed.host, reader.feed.match, reader.feed.delayed), reader.feed);
    }
  }

  void forget(Connection connection) {
    connections.remove(connection.id);
  }

  private void deliver(String host, ToGateway message) {
    if (message instanceof ToGateway.Sealed sealed) {
      MatchFeed feed = feeds.get(new FeedKey(host, sealed.match(), sealed.delayed()));
      if (feed != null) {
        feed.onFrame(sealed.seq(), sealed.bytes());
      }
    } else if (message instanceof ToGateway.ToAll all) {
      Stream.of(false, true)
          .map(delayed -> feeds.get(new FeedKey(host, all.match(), delayed)))
          .filter(Objects::nonNull)
          .forEach(feed -> feed.onMessage(all.audience(), all.message()));
    } else if (message instanceof ToGateway.Admitted admitted) {
      admit(host, admitted);
    } else if (message instanceof ToGateway.Released released) {
      forEachConnection(connection -> connection.onHostGone(host, released.planned()));
    } else {
      Connection connection = connections.get(((ToGateway.ToConnection) message).connection());
      if (connection != null) {
        connection.onMail(message);
      }
    }
  }

  private void admit(String host, ToGateway.Admitted admitted) {
    Connection connection = connections.get(admitted.connection());
    if (connection == null || !connection.isJoining()) {
      post(host, new ToHost.Closed(admitted.connection()));
      return;
    }
    Welcome welcome = admitted.welcome();
    MatchFeed feed =
        feeds.computeIfAbsent(
            new FeedKey(host, welcome.match(), welcome.isDelayed()),
            key -> new MatchFeed(host, key.match(), key.delayed(), welcome.head(), admitted.end()));
    connection.onAdmitted(feed, welcome, admitted.start());
    if (draining) {
      connection.adviseMove();
    }
  }

  /** Waits for the end of this turn of the loop, so that all that it read travels together. */
  private void flushSoon() {
    if (!flushDue) {
      flushDue = true;
      loop.execute(this::flush);
    }
  }

  private void flush() {
    try {
      while (!awaitingTurn.isEmpty()) {
        awaitingTurn.removeFirst().takeTurn();
      }
    } finally {
      flushDue = false;
      mail.sendAll(loop);
      if (reads > 0) {
        loop.onReads(reads);
        reads = 0;
      }
    }
  }

  /** One sweep for all: a timer per connection would be moved at every message. */
  private void checkTimers() {
    long nowNanos = loop.nowNanos();
    if (!connections.isEmpty()) {
      timers.ringBy(nowNanos + timerStepNanos);
    }
    forEachConnection(connection -> connection.checkTimers(nowNanos));
    enforceBufferBudget();
  }

  /** Each connection's buffers are bounded, but thousands of full ones would not fit the heap. */
  private void enforceBufferBudget() {
    bufferedSinceCheck = 0;
    long excess =
        connections.values().stream().mapToLong(Connection::bufferedBytes).sum()
            - services.bufferBytesPerLoop();
    if (excess > 0) {
      for (Connection connection :
          connections.values().stream()
              .sorted(Comparator.comparingInt(Connection::bufferedBytes).reversed())
              .toList()) {
        excess -= connection.bufferedBytes();
        connection.shed();
        if (excess <= 0) {
          return;
        }
      }
    }
  }

  private void forEachConnection(Consumer<Connection> action) {
    List.copyOf(connections.values()).forEach(action);
  }
}
