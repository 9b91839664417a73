package dev.tickgate.process;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tickgate.admin.ApiClient;
import dev.tickgate.admin.Description;
import dev.tickgate.webhook.Receiver;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * One node or a cluster of three, each a process with a folder of its own, and a backend beside
 * them.
 */
final class Deployment implements AutoCloseable {
  private static final String TOKEN = "a-token-for-this-test";

  final Receiver webhooks = new Receiver();
  private final Map<String, GatewayProcess> byName = new ConcurrentHashMap<>();

  Deployment(Path folder, int nodes, String profiles) throws IOException {
    List<String> members = freeAddresses(nodes);
    String shared =
        "admin: {token: "
            + TOKEN
            + ", onlyApiRooms: true}\nauth: {ticketSecret: 0123456789abcdef0123456789abcdef}\nreplays: {directory: replays}\n"
            + "webhooks: {url: '"
            + webhooks.url()
            + "', secret: "
            + Receiver.SECRET
            + "}\nprofiles: "
            + profiles
            + "\n";
    try {
      CompletableFuture.allOf(
              members.stream()
                  .map(
                      member ->
                          CompletableFuture.runAsync(
                              () ->
                                  launch(
                                      folder,
                                      nodes == 1 ? "local" : member,
                                      nodes == 1
                                          ? shared
                                          : shared
                                              + "cluster: {discovery: static, members: "
                                              + new JsonArray(members)
                                              + ", port: "
                                              + member.replaceFirst(".*:", "")
                                              + "}"),
                              task -> new Thread(task).start()))
                  .toArray(CompletableFuture[]::new))
          .join();
      for (GatewayProcess node : byName.values()) {
        await()
            .atMost(ofMinutes(2))
            .until(
                () ->
                    apiOf(node).get("/v1/nodes").getJsonArray("nodes").stream()
                            .filter(each -> ((JsonObject) each).getBoolean("ready"))
                            .count()
                        == nodes);
      }
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  static ApiClient apiOf(GatewayProcess node) throws IOException {
    return new ApiClient(node.url("http"), TOKEN);
  }

  GatewayProcess any() {
    return byName.values().iterator().next();
  }

  /** Returns the nodes that will be left when this match's owner has been killed. */
  List<GatewayProcess> survivorsOf(JsonObject match) {
    return byName.size() == 1
        ? List.of(any(), any())
        : byName.entrySet().stream()
            .filter(node -> !node.getKey().equals(match.getString("node")))
            .map(Map.Entry::getValue)
            .toList();
  }

  /** Does nothing to a single node. */
  void killOwnerOf(JsonObject match) {
    if (byName.size() > 1) {
      byName.remove(match.getString("node")).close();
    }
  }

  /**
   * Returns what was delivered, once for each id, having checked that no id came with two bodies.
   */
  List<JsonObject> delivered() {
    Map<String, JsonObject> byId = new TreeMap<>();
    for (Receiver.Event event : webhooks.events) {
      Description.checkWebhook(event.body());
      assertThat(event.status()).as("signed").isNotEqualTo(401);
      assertThat(byId.computeIfAbsent(event.id(), id -> event.body())).isEqualTo(event.body());
    }
    byId.keySet()
        .retainAll(
            webhooks.events.stream()
                .filter(event -> event.status() == 204)
                .map(Receiver.Event::id)
                .toList());
    return List.copyOf(byId.values());
  }

  @Override
  public void close() {
    byName.values().forEach(GatewayProcess::close);
    webhooks.close();
  }

  private void launch(Path folder, String name, String yaml) {
    try {
      byName.put(
          name,
          new GatewayProcess(
              Files.createTempDirectory(folder, "node"),
              yaml,
              GatewayProcess.JAVA_HOME,
              "-XX:TieredStopAtLevel=1",
              "-Xmx256m"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Below the range from which the system hands out ports by itself. */
  private static List<String> freeAddresses(int count) {
    return IntStream.range(25_701, 26_000)
        .filter(Deployment::isFree)
        .limit(count)
        .mapToObj(port -> "127.0.0.1:" + port)
        .toList();
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
