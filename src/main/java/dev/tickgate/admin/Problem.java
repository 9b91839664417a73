package dev.tickgate.admin;

import dev.tickgate.bus.Answer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** A request that cannot be carried out, as the API reports it. */
final class Problem extends RuntimeException {
  private final int status;
  private final @Nullable String field;

  Problem(int status, String message) {
    this(status, null, message);
  }

  private Problem(int status, @Nullable String field, String message) {
    super(message, null, false, false);
    this.status = status;
    this.field = field;
  }

  /** {@code cause} finishes a sentence that begins with the field. */
  static Problem inField(String field, String cause) {
    return new Problem(400, field, "'" + field + "' " + cause);
  }

  static Problem of(Answer answer) {
    return new Problem(answer.status(), answer.text());
  }

  void sendTo(HttpServerResponse response) {
    if (status == 401) {
      response.putHeader("WWW-Authenticate", "Bearer");
    } else if (status == 429 || status == 503) {
      response.putHeader("Retry-After", "1");
    }
    JsonObject body = new JsonObject().put("error", getMessage());
    Api.sendJson(response, status, field == null ? body : body.put("field", field));
  }
}
