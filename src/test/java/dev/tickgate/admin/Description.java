package dev.tickgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.pointer.JsonPointer;
import io.vertx.json.schema.Draft;
import io.vertx.json.schema.JsonSchema;
import io.vertx.json.schema.JsonSchemaOptions;
import io.vertx.json.schema.OutputFormat;
import io.vertx.json.schema.OutputUnit;
import io.vertx.json.schema.SchemaRepository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Holds what the server says to /openapi.json. */
public final class Description {
  public static final JsonObject DOCUMENT = load();
  private static final String BASE = "app://tickgate/openapi.json";
  private static final SchemaRepository SCHEMAS =
      SchemaRepository.create(
          new JsonSchemaOptions()
              .setDraft(Draft.DRAFT202012)
              .setBaseUri(BASE)
              .setOutputFormat(OutputFormat.Basic));

  private Description() {}

  /** Returns each operation as its method and its path. */
  static List<String> operations() {
    JsonObject paths = DOCUMENT.getJsonObject("paths");
    return paths.fieldNames().stream()
        .flatMap(
            path ->
                Stream.of("get", "post")
                    .filter(paths.getJsonObject(path)::containsKey)
                    .map(method -> method.toUpperCase(Locale.ROOT) + " " + path))
        .toList();
  }

  static void checkExchange(
      String method, String target, String requestBody, int status, String answer) {
    String path =
        target.replaceFirst("\\?.*", "").replaceFirst("^/v1/matches/[^/]+", "/v1/matches/{match}");
    JsonObject operation =
        DOCUMENT
            .getJsonObject("paths")
            .getJsonObject(path)
            .getJsonObject(method.toLowerCase(Locale.ROOT));
    JsonObject response =
        operation.getJsonObject("responses").getJsonObject(String.valueOf(status));
    assertThat(response)
        .as("%s %s is described with status %d: %s", method, path, status, answer)
        .isNotNull();
    if (answer != null) {
      check(response, answer);
    }
    if (status < 300 && operation.containsKey("requestBody")) {
      check(operation.getJsonObject("requestBody"), requestBody);
    }
  }

  public static void checkWebhook(JsonObject body) {
    check(
        DOCUMENT
            .getJsonObject("webhooks")
            .getJsonObject(body.getString("type"))
            .getJsonObject("post")
            .getJsonObject("requestBody"),
        body.encode());
  }

  private static synchronized void check(JsonObject described, String json) {
    JsonObject schema =
        ((JsonObject) closed(described))
            .getJsonObject("content")
            .getJsonObject("application/json")
            .getJsonObject("schema");
    OutputUnit result = SCHEMAS.validator(JsonSchema.of(schema)).validate(new JsonObject(json));
    assertThat(result.getValid()).as("%s: %s", json, result).isTrue();
  }

  /**
   * Writes out references and allOf, and forbids what is not listed, so that an undescribed field
   * fails too.
   */
  private static Object closed(Object node) {
    if (node instanceof JsonArray array) {
      JsonArray items = new JsonArray();
      array.forEach(item -> items.add(closed(item)));
      return items;
    }
    if (!(node instanceof JsonObject object)) {
      return node;
    }
    if (object.containsKey("$ref")) {
      return closed(JsonPointer.from(object.getString("$ref").substring(1)).queryJson(DOCUMENT));
    }
    JsonObject result = new JsonObject();
    object.fieldNames().forEach(name -> result.put(name, closed(object.getValue(name))));
    if (result.remove("allOf") instanceof JsonArray parts) {
      JsonArray required =
          parts
              .getJsonObject(0)
              .getJsonArray("required")
              .copy()
              .addAll(parts.getJsonObject(1).getJsonArray("required"));
      result
          .mergeIn(parts.getJsonObject(0), true)
          .mergeIn(parts.getJsonObject(1), true)
          .put("required", required);
    }
    return result.containsKey("properties") ? result.put("additionalProperties", false) : result;
  }

  private static JsonObject load() {
    try {
      return new JsonObject(Files.readString(Path.of("src/main/resources/web/api/openapi.json")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
