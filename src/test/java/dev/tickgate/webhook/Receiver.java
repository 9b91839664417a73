package dev.tickgate.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A backend's endpoint, which checks signatures with the convention's own library. */
public final class Receiver implements AutoCloseable {
  public static final String SECRET =
      "whsec_" + Base64.getEncoder().encodeToString("24 bytes of test secret.".getBytes(UTF_8));

  public record Event(String id, JsonObject body, int status) {}

  public final List<Event> events = new CopyOnWriteArrayList<>();

  /** 0 begins an answer that never ends. */
  public volatile int status = 204;

  private final HttpServer server;

  public Receiver() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::receive);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void receive(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    int answer = status;
    try {
      new Webhook(SECRET)
          .verify(body, HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true));
    } catch (Exception forged) {
      answer = 401;
    }
    events.add(
        new Event(
            exchange.getRequestHeaders().getFirst("webhook-id"), new JsonObject(body), answer));
    exchange.getResponseHeaders().add("Location", url());
    exchange.sendResponseHeaders(answer == 0 ? 200 : answer, answer == 0 ? 0 : -1);
    if (answer != 0) {
      exchange.close();
    }
  }
}
