package dev.tickgate.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.bus.VertxLoop;
import dev.tickgate.protocol.wire.Wire;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerConnection;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Gateway} on an event loop. All gateway verticles of a node share its two ports. */
public final class GatewayVerticle extends VerticleBase {
  public static final String WEBSOCKET_PATH = "/ws";
  // Left to itself the kernel buffers megabytes, which hides a slow reader and costs their memory.
  private static final int SEND_BUFFER_BYTES = 128 << 10;
  private static final int ACCEPT_BACKLOG = 4096;
  // To Vert.x, each negative number is one free port that all who ask for it share.
  private static final int FREE_TCP_PORT = -1;
  private static final int FREE_HTTP_PORT = -2;

  private final String address;
  private final GatewayServices services;
  private final RandomGenerator random;
  private final Edge edge;
  private final Map<HttpConnection, Long> upgradeTimers = new HashMap<>();
  private @Nullable VertxLoop loop;
  private @Nullable Gateway gateway;

  public GatewayVerticle(
      String address, GatewayServices services, Edge edge, RandomGenerator random) {
    this.edge = edge;
    this.address = address;
    this.services = services;
    this.random = random;
  }

  @Override
  public Future<?> start() {
    loop = new VertxLoop(context, address);
    gateway = new Gateway(loop, services, random);
    return loop.receive(gateway);
  }

  /** Known once the verticle is deployed. */
  public VertxLoop loop() {
    return requireNonNull(loop);
  }

  /** Any thread may call it. */
  public void tell(Consumer<Gateway> action) {
    loop().execute(() -> action.accept(requireNonNull(gateway)));
  }

  /** Gives the port that was bound. Any thread may call it. */
  public Future<Integer> listenTcp(String host, int port) {
    return onLoop(
        () ->
            vertx
                .createNetServer(
                    new NetServerOptions()
                        .setSendBufferSize(SEND_BUFFER_BYTES)
                        .setAcceptBacklog(ACCEPT_BACKLOG))
                .connectHandler(socket -> TcpSocket.serve(socket, requireNonNull(gateway)))
                .listen(port == 0 ? FREE_TCP_PORT : port, host)
                .map(NetServer::actualPort));
  }

  /** Gives the port that was bound. Any thread may call it. */
  public Future<Integer> listenHttp(String host, int port) {
    HttpServerOptions options =
        new HttpServerOptions()
            .setSendBufferSize(SEND_BUFFER_BYTES)
            .setAcceptBacklog(ACCEPT_BACKLOG)
            .setHttp2ClearTextEnabled(false)
            .setMaxWebSocketFrameSize(Wire.MAX_CLIENT_WEBSOCKET_BYTES)
            // Compression costs several times the write that it would shorten.
            .setPerMessageWebSocketCompressionSupported(false)
            .setPerFrameWebSocketCompressionSupported(false);
    return onLoop(
        () ->
            vertx
                .createHttpServer(options)
                .connectionHandler(this::onHttpConnection)
                .requestHandler(this::onRequest)
                .exceptionHandler(failure -> {})
                .listen(port == 0 ? FREE_HTTP_PORT : port, host)
                .map(HttpServer::actualPort));
  }

  private void onHttpConnection(HttpConnection connection) {
    connection.exceptionHandler(failure -> {});
    ChannelHandlerContext channel = ((HttpServerConnection) connection).channelHandlerContext();
    if (!services.door().acceptSocket()) {
      ChannelSocket.closeOnFailure(channel.close());
      return;
    }
    long timeoutMillis = NANOSECONDS.toMillis(services.limits().helloTimeoutNanos());
    upgradeTimers.put(
        connection,
        vertx.setTimer(timeoutMillis, timer -> ChannelSocket.closeOnFailure(channel.close())));
    // The connection's own close handler does not outlive an upgrade.
    ChannelSocket.closeOnFailure(
        channel
            .channel()
            .closeFuture()
            .addListener(
                closed -> {
                  services.door().onSocketClosed();
                  cancelUpgradeTimer(connection);
                }));
  }

  private void onRequest(HttpServerRequest request) {
    request.exceptionHandler(failure -> {});
    if (!WEBSOCKET_PATH.equals(request.path())) {
      if (!edge.demo().serve(request)) {
        answer(request, 404, "Tickgate's WebSocket is at " + WEBSOCKET_PATH);
      }
    } else if (!request.canUpgradeToWebSocket()) {
      answer(request, 426, "This address takes only WebSocket connections");
    } else if (!edge.origins().allow(request.getHeader("Origin"))) {
      answer(request, 403, "Pages of this origin may not connect (websocket.allowedOrigins)");
    } else {
      request
          .toWebSocket()
          .onSuccess(
              socket -> {
                cancelUpgradeTimer(request.connection());
                WebSocketSocket.serve(socket, requireNonNull(gateway));
              });
    }
  }

  private static void answer(HttpServerRequest request, int status, String text) {
    request
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", "text/plain; charset=utf-8")
        .putHeader("Connection", "close")
        .end(text + "\n")
        .onComplete(sent -> request.connection().close());
  }

  private void cancelUpgradeTimer(HttpConnection connection) {
    Long timer = upgradeTimers.remove(connection);
    if (timer != null) {
      vertx.cancelTimer(timer);
    }
  }

  private <T> Future<T> onLoop(Supplier<Future<T>> action) {
    return Future.future(
        promise -> context.runOnContext(unused -> action.get().onComplete(promise)));
  }
}
