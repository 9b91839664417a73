package dev.tickgate.gateway;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.bus.MailboxVerticle;
import dev.tickgate.config.Settings;
import dev.tickgate.protocol.wire.Wire;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerConnection;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Gateway} on an event loop. All gateway verticles of a node share its two ports. */
public final class GatewayVerticle extends MailboxVerticle<Gateway> {
  public static final String WEBSOCKET_PATH = "/ws";
  private static final Logger LOG = LoggerFactory.getLogger(GatewayVerticle.class);
  // Left to itself the kernel buffers megabytes, which hides a slow reader and costs their memory.
  private static final int SEND_BUFFER_BYTES = 128 << 10;
  private static final int ACCEPT_BACKLOG = 4096;
  // To Vert.x, each negative number is one free port that all who ask for it share.
  private static final int FREE_TCP_PORT = -1;
  private static final int FREE_HTTP_PORT = -2;

  private final GatewayServices services;

  private final Edge edge;
  private final Map<HttpConnection, Long> upgradeTimers = new HashMap<>();

  public GatewayVerticle(
      String address, GatewayServices services, Edge edge, RandomGenerator random) {
    super(address, loop -> new Gateway(loop, services, random));
    this.services = services;
    this.edge = edge;
  }

  /** Gives the port that was bound. Any thread may call it. */
  public Future<Integer> listenTcp(String host, int port) {
    NetServerOptions options =
        new NetServerOptions()
            .setSendBufferSize(SEND_BUFFER_BYTES)
            .setAcceptBacklog(ACCEPT_BACKLOG);
    return onLoop(
        () ->
            vertx
                .createNetServer(edge.listening().configure(Settings.Port.TCP, options))
                .connectHandler(socket -> TcpSocket.serve(socket, mailbox()))
                .exceptionHandler(
                    failure -> LOG.debug("A handshake failed: {}", failure.toString()))
                .listen(port == 0 ? FREE_TCP_PORT : port, host)
                .onSuccess(
                    server -> edge.listening().follow(Settings.Port.TCP, server::updateSSLOptions))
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
                .createHttpServer(edge.listening().configure(Settings.Port.HTTP, options))
                .connectionHandler(this::onHttpConnection)
                .requestHandler(this::onRequest)
                .exceptionHandler(failure -> {})
                .listen(port == 0 ? FREE_HTTP_PORT : port, host)
                .onSuccess(
                    server -> edge.listening().follow(Settings.Port.HTTP, server::updateSSLOptions))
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
                WebSocketSocket.serve(socket, mailbox());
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
