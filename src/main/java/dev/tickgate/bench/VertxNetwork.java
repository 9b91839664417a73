package dev.tickgate.bench;

import static java.util.Objects.requireNonNull;

import dev.tickgate.client.core.ClientCore;
import dev.tickgate.client.core.Network;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One player's connections on an event loop. The SDK's own would take threads for each. */
final class VertxNetwork implements Network, Network.Udp {
  private static final SecureRandom RANDOM = new SecureRandom();

  /** What the players of one event loop share. */
  record Clients(Context context, BenchPlan plan, NetClient tcp, WebSocketClient webSocket) {}

  private record Open(Consumer<byte[]> write, Runnable close, String peer) {}

  private static final Open CONNECTING = new Open(bytes -> {}, () -> {}, "");

  private final Clients clients;
  private final Consumer<ObjLongConsumer<ClientCore>> toCore;
  private final Map<Integer, Open> links = new HashMap<>();

  VertxNetwork(Clients clients, Consumer<ObjLongConsumer<ClientCore>> toCore) {
    this.clients = clients;
    this.toCore = toCore;
  }

  @Override
  public boolean canOpen(String url) {
    return url.matches("(tcp|tls|wss?)://.*");
  }

  @Override
  public void open(int link, String url) {
    URI uri = URI.create(url);
    // URI.getHost knows no names with an underscore, which containers often have.
    String authority = uri.getAuthority();
    int colon = authority.lastIndexOf(':');
    String host = authority.substring(0, colon).replaceAll("[\\[\\]]", "");
    open(
        link,
        host,
        Integer.parseInt(authority.substring(colon + 1)),
        server -> connect(link, uri, host, SocketAddress.inetSocketAddress(server)));
  }

  @Override
  public Network.@Nullable Udp udp() {
    return clients.plan().udp() ? this : null;
  }

  @Override
  public void open(int link, int beside, String host, int port) {
    String peer = host.isEmpty() ? requireNonNull(links.get(beside)).peer() : host;
    DatagramLink socket =
        new DatagramLink(
            clients.context(),
            datagram -> onBytes(link, datagram),
            failure -> onFailed(link, failure));
    open(
        link,
        peer,
        port,
        server ->
            socket.connect(server).map(connected -> new Open(socket::send, socket::close, peer)));
  }

  @Override
  public byte[] secureRandomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  @Override
  public void send(int link, byte[] messages) {
    requireNonNull(links.get(link)).write().accept(messages);
  }

  @Override
  public void close(int link) {
    requireNonNull(links.remove(link)).close().run();
  }

  private void open(
      int link, String host, int port, Function<InetSocketAddress, Future<Open>> connect) {
    links.put(link, CONNECTING);
    // The JDK's resolver, as in the SDK. It blocks, so it runs on a worker.
    clients
        .context()
        .runOnContext(
            later ->
                clients
                    .context()
                    .executeBlocking(
                        () -> new InetSocketAddress(InetAddress.getByName(host), port), false)
                    .compose(connect)
                    .onComplete(open -> onOpened(link, open), failure -> onFailed(link, failure)));
  }

  private Future<Open> connect(int link, URI uri, String host, SocketAddress server) {
    Handler<Buffer> onBytes = bytes -> onBytes(link, bytes.getBytes());
    Handler<Void> onClose =
        closed ->
            later(
                (core, nowNanos) ->
                    core.onClosed(link, "the server closed the connection", nowNanos));
    boolean encrypted = BenchPlan.isEncrypted(uri.toString());
    String address = server.hostAddress();
    if (!uri.getScheme().startsWith("ws")) {
      return clients
          .tcp()
          .connect(
              new ConnectOptions()
                  .setRemoteAddress(server)
                  .setHost(host)
                  .setPort(server.port())
                  .setSsl(encrypted)
                  .setSslOptions(clients.plan().tls()))
          .map(
              socket -> {
                socket
                    .exceptionHandler(failure -> socket.close())
                    .handler(onBytes)
                    .closeHandler(onClose);
                return new Open(
                    bytes -> socket.write(Buffer.buffer(bytes)), socket::close, address);
              });
    }
    // Given a name, this client looks it up again with a resolver of its own, which does not
    // know all that the JDK's does. Only a certificate is worth that.
    String dialled = encrypted ? host : address;
    return clients
        .webSocket()
        .connect(
            new WebSocketConnectOptions()
                .setHost(dialled.contains(":") ? "[" + dialled + "]" : dialled)
                .putHeader("Host", uri.getAuthority())
                .setPort(server.port())
                .setSsl(encrypted)
                .setSslOptions(clients.plan().tls())
                .setURI(uri.getPath()))
        .map(
            socket -> {
              socket
                  .exceptionHandler(failure -> socket.close())
                  .handler(onBytes)
                  .closeHandler(onClose);
              return new Open(bytes -> socket.write(Buffer.buffer(bytes)), socket::close, address);
            });
  }

  private void onOpened(int link, Open open) {
    if (links.replace(link, open) == null) {
      open.close().run();
    } else {
      toCore.accept((core, nowNanos) -> core.onOpened(link, nowNanos));
    }
  }

  private void onBytes(int link, byte[] bytes) {
    toCore.accept((core, nowNanos) -> core.onBytes(link, bytes, nowNanos));
  }

  private void onFailed(int link, Throwable failure) {
    Throwable distrust =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
            .filter(CertificateException.class::isInstance)
            .findFirst()
            .orElse(null);
    later(
        (core, nowNanos) -> {
          if (distrust != null) {
            core.onDistrusted(link, String.valueOf(distrust.getMessage()), nowNanos);
          } else {
            core.onClosed(link, String.valueOf(failure.getMessage()), nowNanos);
          }
        });
  }

  private void later(ObjLongConsumer<ClientCore> event) {
    clients.context().runOnContext(unused -> toCore.accept(event));
  }
}
