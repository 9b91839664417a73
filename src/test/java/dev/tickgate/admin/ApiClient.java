package dev.tickgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A game's backend. Every exchange is checked against the API's description. */
public record ApiClient(String base, String token) {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  public record Reply(int status, byte[] body) {
    public JsonObject json() {
      return new JsonObject(new String(body, UTF_8));
    }
  }

  /** In {@code body}, single quotes stand for double ones. */
  public Reply call(String method, String target, String body, String... headers) {
    String json = body.replace('\'', '"');
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + target))
            .timeout(ofSeconds(60))
            .method(method, HttpRequest.BodyPublishers.ofString(json));
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    HttpResponse<byte[]> response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
    boolean isJson =
        response.headers().firstValue("Content-Type").orElseThrow().equals("application/json");
    Description.checkExchange(
        method,
        target,
        json,
        response.statusCode(),
        isJson ? new String(response.body(), UTF_8) : null);
    return new Reply(response.statusCode(), response.body());
  }

  public JsonObject get(String target) {
    return successful(call("GET", target, "")).json();
  }

  public JsonObject post(String target, String body) {
    return successful(call("POST", target, body)).json();
  }

  /** Waits for the match's replay. */
  public byte[] replayOf(String match) {
    return await()
        .atMost(ofSeconds(90))
        .until(
            () -> call("GET", "/v1/matches/" + match + "/replay", ""),
            reply -> reply.status() == 200)
        .body();
  }

  private static Reply successful(Reply reply) {
    assertThat(reply.status()).as(new String(reply.body(), UTF_8)).isIn(200, 201);
    return reply;
  }
}
