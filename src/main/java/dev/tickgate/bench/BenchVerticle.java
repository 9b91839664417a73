package dev.tickgate.bench;

import dev.tickgate.client.core.CoreOptions;
import dev.tickgate.client.core.DelayOptions;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Wire;
import io.netty.handler.ssl.OpenSsl;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.SSLEngineOptions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.random.RandomGenerator;

/** Plays some of a run's rooms on one event loop. */
final class BenchVerticle extends VerticleBase {
  // Spreads the rooms over the tick, as real ones are, and keeps the accept queue short.
  private static final int MILLIS_BETWEEN_ROOMS = 7;
  // A cold or slow server would otherwise leave the last rooms unanswered until they give up.
  private static final int MAX_JOINING_ROOMS = 16;

  private final BenchPlan plan;
  private final BenchCounts tally;
  private final List<String> rooms;
  private final List<BenchPlayer> players = new ArrayList<>();
  private final RandomGenerator keys = new SecureRandom();
  private boolean leaving;

  BenchVerticle(BenchPlan plan, BenchCounts tally, List<String> rooms) {
    this.plan = plan;
    this.tally = tally;
    this.rooms = rooms;
  }

  @Override
  public Future<?> start() {
    SSLEngineOptions tls =
        plan.isEncrypted() && OpenSsl.isAvailable()
            ? new OpenSSLEngineOptions()
            : new JdkSSLEngineOptions();
    VertxNetwork.Clients clients =
        new VertxNetwork.Clients(
            context,
            plan,
            vertx.createNetClient(new NetClientOptions().setSslEngineOptions(tls)),
            vertx.createWebSocketClient(
                new WebSocketClientOptions()
                    .setSslEngineOptions(tls)
                    .setMaxConnections(Integer.MAX_VALUE)));
    Iterator<String> unopened = rooms.iterator();
    vertx.setPeriodic(
        1,
        MILLIS_BETWEEN_ROOMS,
        timer -> {
          if (leaving || !unopened.hasNext()) {
            vertx.cancelTimer(timer);
          } else if (tally.opened.get() - tally.playing.get()
              < MAX_JOINING_ROOMS * plan.players()) {
            open(unopened.next(), clients);
          }
        });
    return Future.succeededFuture();
  }

  /** Any thread may call it. */
  void leave() {
    context.runOnContext(
        later -> {
          leaving = true;
          tally.finished.addAndGet(rooms.size() * plan.players() - players.size());
          players.forEach(BenchPlayer::leave);
        });
  }

  private void open(String room, VertxNetwork.Clients clients) {
    FrameComparer comparer = new FrameComparer(plan.players(), tally);
    tally.opened.addAndGet(plan.players());
    for (int i = 0; i < plan.players(); i++) {
      byte[] key = new byte[Wire.MIN_KEY_BYTES];
      keys.nextBytes(key);
      String name = "p" + i;
      Hello hello =
          new Hello(
              room,
              plan.profile(),
              name,
              false,
              key,
              plan.ticketFor().apply(room, name),
              "",
              0,
              new byte[0]);
      String url = plan.urls().get(players.size() % plan.urls().size());
      BenchPlayer player =
          new BenchPlayer(
              plan,
              new CoreOptions(
                  url,
                  hello,
                  DelayOptions.DEFAULT.withBufferFrames(0),
                  Integer.MAX_VALUE,
                  CoreOptions.DEFAULT_CONNECT_TIMEOUT),
              clients,
              comparer,
              tally);
      players.add(player);
      player.start();
    }
  }
}
