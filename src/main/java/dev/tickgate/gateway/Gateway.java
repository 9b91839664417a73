package dev.tickgate.gateway;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.bus.Alarm;
import dev.tickgate.bus.Batch;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.Mailbag;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.protocol.wire.Message.Welcome;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/** The connections of one event loop, and their mail to and from the hosts. */
public final class Gateway {
  private static final long MAX_TIMER_STEP_NANOS = MILLISECONDS.toNanos(100);

  final Loop loop;
  final GatewayServices services;
  final RandomGenerator random;
  final CatchUpQueue catchUp;

  private final Map<Long, Connection> connections = new LinkedHashMap<>();
  private final Map<String, MatchFeed> feeds = new HashMap<>();
  private final Mailbag<ToHost> mail = new Mailbag<>();
  private final Deque<Connection> awaitingTurn = new ArrayDeque<>();
  private final Alarm timers;
  private final long timerStepNanos;
  private long lastId;
  private boolean flushDue;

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

  void post(String host, ToHost message) {
    mail.add(host, message);
    flushSoon();
  }

  void giveTurn(Connection connection) {
    awaitingTurn.addLast(connection);
    flushSoon();
  }

  void stopReading(Reader reader) {
    catchUp.remove(reader);
    reader.feed.readers.remove(reader);
    if (reader.feed.readers.isEmpty()) {
      feeds.remove(reader.feed.match, reader.feed);
    }
  }

  void forget(Connection connection) {
    connections.remove(connection.id);
  }

  private void deliver(String host, ToGateway message) {
    if (message instanceof ToGateway.Sealed sealed) {
      MatchFeed feed = feeds.get(sealed.match());
      if (feed != null) {
        feed.onFrame(sealed.seq(), sealed.bytes());
      }
    } else if (message instanceof ToGateway.ToAll all) {
      MatchFeed feed = feeds.get(all.match());
      if (feed != null) {
        feed.onMessage(all.message());
      }
    } else if (message instanceof ToGateway.Admitted admitted) {
      admit(host, admitted);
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
            welcome.match(), match -> new MatchFeed(host, match, welcome.head(), admitted.end()));
    connection.onAdmitted(feed, welcome, admitted.start());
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
    }
  }

  /** One sweep for all: a timer per connection would be moved at every message. */
  private void checkTimers() {
    long nowNanos = loop.nowNanos();
    if (!connections.isEmpty()) {
      timers.ringBy(nowNanos + timerStepNanos);
    }
    for (Connection connection : connections.values().toArray(Connection[]::new)) {
      connection.checkTimers(nowNanos);
    }
  }
}
