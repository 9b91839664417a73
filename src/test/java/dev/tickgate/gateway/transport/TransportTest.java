package dev.tickgate.gateway.transport;

import static dev.tickgate.sim.HelloBuilder.hello;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tickgate.gateway.PlainClient;
import dev.tickgate.node.TestNode;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.FrameMessage;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.protocol.wire.Message.Pong;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.sim.RawClient;
import dev.tickgate.web.Pem;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only real sockets can show. */
@ExtendWith(VertxExtension.class)
@ParameterizedClass(name = "shortcuts {0}, TLS {1}")
@CsvSource({"true, false", "true, true", "false, false", "false, true"})
class TransportTest {
  private static TestNode node;

  @Parameter(0)
  boolean shortcuts;

  @Parameter(1)
  boolean tls;

  private final List<PlainClient> clients = new ArrayList<>();
  private final String room = UUID.randomUUID().toString();

  @TempDir static Path folder;

  @BeforeAll
  static void makeCertificate() throws Exception {
    Pem.forName("EC", "ip:127.0.0.1", folder).writeTo(folder);
  }

  @BeforeParameterizedClassInvocation
  static void start(boolean shortcuts, boolean tls) throws Exception {
    node =
        new TestNode(
            folder,
            "limits: {helloTimeout: 3s, idleTimeout: 2m}\nprofiles: {solo: {maxPlayers: 1, pacing: fixed, tickRate: 60, maxInputBytes: 16384}}"
                + "\nruntime: {shortcuts: "
                + shortcuts
                + "}"
                + (tls
                    ? "\ntls: {certificateFile: cert.pem, keyFile: key.pem, ports: [tcp, http]}"
                    : ""));
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    node.close();
  }

  @AfterEach
  void closeClients() throws IOException {
    for (PlainClient client : clients) {
      client.close();
    }
  }

  private PlainClient connect(String scheme) throws IOException {
    clients.add(
        new PlainClient(
            node.url(tls ? scheme.replace("tcp", "tls").replace("ws", "wss") : scheme)));
    return clients.get(clients.size() - 1);
  }

  private PlainClient join(String scheme) throws IOException {
    PlainClient client = connect(scheme).send(hello("ann").room(room).profile("solo").build());
    client.next(Start.class);
    return client;
  }

  private static String get(Vertx vertx, int port, String path) {
    HttpClient http = vertx.createHttpClient();
    return http.request(HttpMethod.GET, port, "127.0.0.1", path)
        .compose(
            request ->
                request
                    .send()
                    .compose(reply -> reply.body().map(body -> reply.statusCode() + " " + body)))
        .eventually(http::close)
        .await();
  }

  @Test
  void webSocketMessageMayHoldSeveralMessagesAndComeInFragments() throws IOException {
    byte[] both =
        new WireWriter()
            .raw(Encoder.encode(hello("ann").room(room).build()))
            .raw(Encoder.encode(new Ping(new byte[] {9})))
            .toBytes();

    PlainClient client =
        connect("ws")
            .sendFrame(2, false, Arrays.copyOf(both, 5))
            .sendFrame(9, true, new byte[3])
            .sendFrame(0, true, Arrays.copyOfRange(both, 5, both.length));

    assertThat(client.next(Pong.class).data()).containsExactly(9);
  }

  @Test
  void webSocketMessageMustBeBinaryAndHoldWholeMessages() throws IOException {
    connect("ws").sendFrame(1, true, "hello".getBytes(UTF_8)).assertRefused(ErrorCode.BAD_MESSAGE);
    connect("ws").sendBytes(new byte[0]).assertRefused(ErrorCode.BAD_MESSAGE);
    connect("ws").sendFrame(5, true, new byte[1]).assertRefused(ErrorCode.BAD_MESSAGE);
    join("ws").sendBytes(new byte[] {3, 0x20}).assertRefused(ErrorCode.BAD_MESSAGE);
  }

  @Test
  void webSocketClosesWithTheCodeThatFits() throws IOException {
    PlainClient left = join("ws").send(new Leave());
    while (left.next() != null) {}

    assertThat(
            List.of(
                left,
                connect("ws").sendFrame(5, true, new byte[1]).assertRefused(ErrorCode.BAD_MESSAGE),
                connect("ws").sendFrame(1, true, new byte[1]).assertRefused(ErrorCode.BAD_MESSAGE),
                connect("ws").sendBytes(new byte[1]).assertRefused(ErrorCode.BAD_MESSAGE),
                connect("ws")
                    .send(hello("ann").match("gone").build())
                    .assertRefused(ErrorCode.MATCH_GONE),
                connect("ws")
                    .write(PlainClient.frameHeader(2, true, 1 << 30))
                    .assertRefused(ErrorCode.TOO_LARGE)))
        .extracting(client -> client.closeCode)
        .containsExactly(1000, 1002, 1003, 1007, 1008, 1009);
  }

  @Test
  void webSocketMessageMayHave256KibAndNoMore() throws IOException {
    byte[] quarter = new WireWriter().bytes(Arrays.copyOf(new byte[] {0x7f}, 65_533)).toBytes();
    byte[] whole = new WireWriter().raw(quarter).raw(quarter).raw(quarter).raw(quarter).toBytes();
    PlainClient client = join("ws").sendBytes(whole).send(new Ping(new byte[0]));
    client.next(Pong.class);

    client
        .sendFrame(2, false, whole)
        .sendFrame(0, true, new byte[] {1, 0x7f})
        .assertRefused(ErrorCode.TOO_LARGE);
    connect("ws")
        .write(PlainClient.frameHeader(2, true, 1 << 30))
        .assertRefused(ErrorCode.TOO_LARGE);
  }

  @ParameterizedTest
  @CsvSource({"9, true", "10, true", "0, false"})
  void webSocketPingsPongsAndFragmentsCountTowardsTheRateLimit(int opcode, boolean last)
      throws IOException {
    WireWriter frames = new WireWriter();
    IntStream.range(0, 20_000)
        .forEach(i -> frames.raw(PlainClient.frameHeader(opcode, last, 1)).u8(0));

    join("ws")
        .sendFrame(2, false, new WireWriter().uint(60_000).toBytes())
        .write(frames.toBytes())
        .assertRefused(ErrorCode.RATE_LIMITED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "ws"})
  void errorCanBeReadByAClientThatIsStillWriting(String scheme) throws IOException {
    PlainClient client = join(scheme).sendBytes(new byte[] {0});
    for (int i = 0; i < 20; i++) {
      client.sendBytes(new byte[100_000]);
    }

    client.assertRefused(ErrorCode.BAD_MESSAGE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "ws"})
  void largeHistoryArrivesWholeAndThenTheEnd(String scheme) throws IOException {
    PlainClient player = join(scheme);
    PlainClient watcher = connect(scheme).send(hello("eve").room(room).watching().build());
    watcher.next(Start.class);
    String payload = "x".repeat(16_000);
    for (int seq = 0; seq < 100; seq++) {
      player.send(RawClient.inputOf(seq, payload));
    }
    player.send(new Leave());

    int inputs = 0;
    int frames = 0;
    Message message = watcher.next();
    for (; message instanceof FrameMessage next; message = watcher.next()) {
      assertThat(next.frame().seq()).isEqualTo(frames++);
      inputs += next.frame().inputs().size();
    }
    assertThat(inputs).isEqualTo(100);
    assertThat(message).isEqualTo(new End(frames, 0));
    assertThat(watcher.next()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "ws"})
  void smallFramesStayWholeAndInOrderThroughAFullSocket(String scheme) throws IOException {
    PlainClient player = join(scheme);
    PlainClient sleeper = connect(scheme).send(hello("eve").room(room).watching().build());
    sleeper.next(Start.class);
    List<Frame> frames = new ArrayList<>();
    for (int seq = 0; seq < 150; seq++) {
      player.send(RawClient.inputOf(seq, "x".repeat(3900) + seq));
      frames.add(player.next(FrameMessage.class).frame());
      if (scheme.equals("ws")) {
        sleeper.sendFrame(9, true, new byte[100]);
      }
    }

    for (Frame frame : frames) {
      assertThat(sleeper.next(FrameMessage.class).frame()).isEqualTo(frame);
    }
  }

  @Test
  void connectionThatSaysNothingIsClosedOnEitherPort() throws IOException {
    assumeTrue(shortcuts != tls, "it takes three seconds, so each setting runs once");
    PlainClient tcp = connect("tcp");
    PlainClient webSocket = connect("ws");
    try (PlainClient neverUpgraded =
        new PlainClient("tcp://127.0.0.1:" + node.ports().httpPort())) {
      tcp.assertRefused(ErrorCode.TIMED_OUT);
      webSocket.assertRefused(ErrorCode.TIMED_OUT);
      assertThat(neverUpgraded.next()).isNull();
    }
  }

  @Test
  void playersPortPointsToTheWebSocketAndServesNoAdminRoute(Vertx vertx) {
    assumeFalse(tls);
    assertThat(get(vertx, node.ports().httpPort(), "/metrics")).startsWith("404").contains("/ws");
    assertThat(get(vertx, node.ports().httpPort(), "/ws")).startsWith("426");
  }

  @Test
  void adminPortServesHealthAndTheDocumentedMetrics(Vertx vertx) throws IOException {
    join("ws");
    String metrics = get(vertx, node.ports().adminPort(), "/metrics");

    assertThat(get(vertx, node.ports().adminPort(), "/health/live")).isEqualTo("200 live\n");
    assertThat(get(vertx, node.ports().adminPort(), "/health/ready")).isEqualTo("200 ready\n");
    assertThat(metrics)
        .doesNotContain(room, "\"ann\"")
        .containsPattern("tickgate_connections\\{transport=\"websocket\"} [1-9]");
    assertThat(names("# TYPE (tickgate_\\w+(?<!_max)) ", metrics))
        .isEqualTo(names("\\| `(tickgate_\\w+)", Files.readString(Path.of("docs/operations.md"))));
  }

  private static Set<String> names(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
