package dev.tickgate.node;

import dev.tickgate.config.Settings;
import dev.tickgate.gateway.transport.GatewayVerticle;

/** The addresses at which a node listens. */
public record ListenUrls(Settings.Listen listen, Settings.Tls tls) {
  public String tcp() {
    return of(Settings.Port.TCP, "tcp", "tls", listen.tcpPort());
  }

  public String webSocket() {
    return of(Settings.Port.HTTP, "ws", "wss", listen.httpPort()) + GatewayVerticle.WEBSOCKET_PATH;
  }

  /** Returns the addresses at which this machine reaches the node. */
  public ListenUrls fromHere() {
    String host = listen.host().matches("[0.:]+") ? "127.0.0.1" : listen.host();
    return new ListenUrls(
        new Settings.Listen(
            host, listen.tcpPort(), listen.httpPort(), listen.adminPort(), listen.proxyProtocol()),
        tls);
  }

  public String demo() {
    return of(Settings.Port.HTTP, "http", "https", listen.httpPort()) + "/";
  }

  public String admin() {
    return of(Settings.Port.ADMIN, "http", "https", listen.adminPort());
  }

  private String of(Settings.Port port, String plain, String encrypted, int number) {
    return (tls.ports().contains(port) ? encrypted : plain)
        + "://"
        + authority(listen.host(), number);
  }

  /** Returns host and port as a URL holds them. */
  public static String authority(String host, int port) {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
