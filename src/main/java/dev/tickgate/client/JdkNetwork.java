package dev.tickgate.client;

import static java.util.Objects.requireNonNull;

import dev.tickgate.client.core.ClientCore;
import dev.tickgate.client.core.Network;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Opens a core's connections with the JDK's own sockets. Called only under the driver's lock. */
final class JdkNetwork implements Network {
  private final Consumer<ObjLongConsumer<ClientCore>> toCore;
  private final Map<Integer, Link> links = new HashMap<>();

  private final @Nullable SSLContext tls;
  private final AtomicReference<@Nullable HttpClient> ownClient = new AtomicReference<>();

  /** Without {@code tls}, it trusts what the JDK does. */
  JdkNetwork(Consumer<ObjLongConsumer<ClientCore>> toCore, @Nullable SSLContext tls) {
    this.tls = tls;
    this.toCore = toCore;
  }

  static Optional<String> urlFault(String url) {
    try {
      URI uri = new URI(url);
      boolean usable =
          switch (String.valueOf(uri.getScheme())) {
            case "tcp", "tls" -> TcpLink.addressOf(uri).isPresent();
            case "ws", "wss" -> uri.getHost() != null && uri.getPort() <= 0xffff;
            default -> false;
          };
      if (usable) {
        return Optional.empty();
      }
    } catch (URISyntaxException e) {
      return Optional.of("'" + url + "' is not an address: " + e.getReason());
    }
    return Optional.of(
        "'" + url + "' is not an address such as tcp://host:7700 or ws://host:7701/ws");
  }

  @Override
  public boolean canOpen(String url) {
    return urlFault(url).isEmpty();
  }

  @Override
  public void open(int id, String url) {
    URI uri = URI.create(url);
    Link.Events events = new Link.Events(id, toCore);
    Link link =
        uri.getScheme().startsWith("ws")
            ? new WebSocketLink(uri, events, this::httpClient)
            : new TcpLink(uri, events, tls);
    links.put(id, link);
    link.start();
  }

  @Override
  public void send(int id, byte[] messages) {
    requireNonNull(links.get(id)).send(messages);
  }

  @Override
  public void close(int id) {
    requireNonNull(links.remove(id)).close();
  }

  /** Called on a link's own thread, as making a client takes a while. */
  private HttpClient httpClient() {
    return tls == null
        ? Shared.CLIENT
        : requireNonNull(
            ownClient.updateAndGet(
                own -> own != null ? own : HttpClient.newBuilder().sslContext(tls).build()));
  }

  private static final class Shared {
    static final HttpClient CLIENT = HttpClient.newHttpClient();
  }
}
