package dev.tickgate.cli;

import static dev.tickgate.sim.HelloBuilder.hello;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tickgate.auth.Tickets;
import dev.tickgate.config.Settings;
import dev.tickgate.gateway.PlainClient;
import dev.tickgate.node.LogEscaper;
import dev.tickgate.node.TestNode;
import dev.tickgate.protocol.server.Ticket;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.web.Pem;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  private record Result(int status, String out, String err) {}

  @TempDir Path folder;

  private static Result run(Map<String, String> environment, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.commandLine(environment)
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(args);
    assertThat(err.toString()).doesNotContain("\tat ");
    return new Result(status, out.toString(), err.toString());
  }

  private static Result run(String... args) {
    return run(Map.of(), args);
  }

  @Test
  void checkConfigPrintsWhatTheSettingsComeTo() {
    Result result =
        run(
            Map.of("TICKGATE_AUTH_TICKET_SECRET", "hunter2"),
            "check-config",
            "config/tickgate.yaml");

    assertThat(result.status()).isZero();
    assertThat(result.out())
        .contains("profiles.fixed60.lateInputWindow = 500ms", "auth.ticketSecret = (set)")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"serve", "check-config"})
  void wrongOrMissingFileStopsWithAPlainMessage(String command) throws IOException {
    Path file = Files.writeString(folder.resolve("bad.yaml"), "listen:\n  tcpProt: 1");

    assertThat(run(command, "--config", file.toString()))
        .isEqualTo(
            new Result(
                1,
                "",
                "tickgate: "
                    + file
                    + ":2: listen.tcpProt: unknown key; did you mean 'tcpPort'?"
                    + System.lineSeparator()));
    assertThat(run(command, "--config", "nope.yaml").err()).contains("nope.yaml: no such file");
    assertThat(run(command, "--config", folder.toString()).err()).contains("is a folder");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcpPort", "httpPort", "adminPort"})
  void portInUseIsNamed(String key) throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String yaml =
          "listen: {tcpPort: 0, httpPort: 0, adminPort: 0}"
              .replace(key + ": 0", key + ": " + taken.getLocalPort());

      Result result =
          run("serve", "--config", Files.writeString(folder.resolve("f.yaml"), yaml).toString());

      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err())
          .contains("127.0.0.1:" + taken.getLocalPort(), "listen." + key, "already in use")
          .hasLineCount(1);
    }
  }

  @Test
  void ticketIsOneThatTheServerTakes() {
    Result result =
        run(
            Map.of("TICKGATE_AUTH_TICKET_SECRET", "s"),
            "ticket",
            "--player",
            "@ann",
            "--room",
            "duel",
            "--role",
            "Spectator",
            "--ttl",
            "1h");

    Settings.Auth auth = new Settings.Auth("s", null, false);
    assertThat(new Tickets(auth, InstantSource.system()).check(result.out().strip()).join())
        .usingRecursiveComparison()
        .ignoringFields("id")
        .isEqualTo(new Ticket.Valid("@ann", "duel", "", "", true));
    assertThat(
            new Tickets(auth, () -> Instant.now().plus(ofMinutes(61)))
                .check(result.out().strip())
                .join())
        .isInstanceOf(Ticket.Invalid.class);
    assertThat(run("ticket", "--player", "ann").err()).contains("auth.ticketSecret");
    assertThat(run("ticket", "--player", "ann", "--ttl", "5").err()).contains("has no unit");
  }

  @Test
  void ticketWarnsOfAPlaceholderApartFromItsOutput() {
    Result result =
        run(Map.of("TICKGATE_AUTH_TICKET_SECRET", "${HUSH}"), "ticket", "--player", "a");

    assertThat(result.out()).hasLineCount(1);
    assertThat(result.err())
        .contains("auth.ticketSecret looks like a placeholder")
        .doesNotContain("HUSH");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp://a_b", "tcp://a_b:70000", "ws://[1]:1/ws", "tcp://me@a:1"})
  void benchNamesAWrongUrl(String url) {
    assertThat(run("bench", "--url", url).err()).contains("--url must be like");
  }

  @Test
  void benchPlaysOnBothTransportsAndSaysWhatDoesNotFit() throws Exception {
    try (TestNode node =
        new TestNode(
            folder,
            "auth: {ticketSecret: s, audience: game, issuer: us}\nprofiles: {fixed30: {maxPlayers: 3, tickRate: 30, pacing: fixed}}")) {
      Function<String, Result> bench =
          options ->
              run(
                  Stream.concat(
                          Stream.of(
                              "bench",
                              "-c",
                              node.file.toString(),
                              "--url",
                              node.url("tcp"),
                              "--url",
                              node.url("ws"),
                              "--rooms",
                              "2",
                              "--warm-up",
                              "0s"),
                          Stream.of(options.split(" ", -1)))
                      .toArray(String[]::new));

      Result result = bench.apply("--players 3 --rate 30 --duration 2s");
      assertThat(result.status()).as(result.err()).isZero();
      assertThat(result.out())
          .contains(
              "measuring",
              "frame rate",
              "frame jitter    p50",
              "input to frame  p50",
              "command lag     p50",
              "mismatches 0");

      assertThat(bench.apply("--players 3 --rate 60").err())
          .contains("no profile 'fixed60'", "--profile");
      assertThat(bench.apply("--players 3 --rate 60 --profile fixed30").err())
          .contains("runs at 30.0 Hz");
      assertThat(bench.apply("--players 0").status()).isEqualTo(2);
    }
  }

  @Test
  void benchPlaysOverTlsAndUdpAndChecksTheCertificate() throws Exception {
    Pem.forName("EC", "ip:127.0.0.1", folder).writeTo(folder);
    String trusted = folder.resolve("cert.pem").toString();
    try (TestNode node =
        new TestNode(
            folder,
            "tls: {certificateFile: cert.pem, keyFile: key.pem}\nudp: {port: 0}\nprofiles: {fixed30: {tickRate: 30, pacing: fixed}}")) {
      Function<String, Result> bench =
          options ->
              run(
                  ("bench --rooms 1 --players 2 --warm-up 0s --duration 2s " + options)
                      .split(" ", -1));
      String onLoopback =
          "listen: {tcpPort: %d, httpPort: %d}\ntls: {certificateFile: cert.pem, keyFile: key.pem}"
              .formatted(node.ports().tcpPort(), node.ports().httpPort());

      Result fromSettings =
          bench.apply("--udp -c " + Files.writeString(folder.resolve("bench.yaml"), onLoopback));
      assertThat(fromSettings.out())
          .as(fromSettings.err())
          .contains("tls://", "wss://", "mismatches 0")
          .containsPattern("on UDP +[12] of 2");
      Result byUrl =
          bench.apply(
              "--trust " + trusted + " --url " + node.url("tls") + " --url " + node.url("wss"));
      assertThat(byUrl.status()).as(byUrl.err()).isZero();

      for (String url : List.of(node.url("tls"), node.url("wss"))) {
        assertThat(bench.apply("--url " + url).err()).contains("is not trusted");
        assertThat(
                bench
                    .apply("--trust " + trusted + " --url " + url.replace("127.0.0.1", "localhost"))
                    .err())
            .contains("is not trusted", "localhost");
      }
      assertThat(bench.apply("--trust " + node.file).err())
          .contains("is not one or more certificates");
    }
  }

  @Test
  void benchFailsWhenPlayersGetDifferentFrames(@TempDir Path other) throws Exception {
    // Two unrelated nodes each seat one of the two players in a room of the same name.
    String yaml = "profiles: {default: {minPlayers: 1, fillTimeout: 0s}}";
    try (TestNode first = new TestNode(folder, yaml);
        TestNode second = new TestNode(other, yaml)) {
      Result result =
          run(
              "bench",
              "--profile",
              "default",
              "--rooms",
              "1",
              "--players",
              "2",
              "--warm-up",
              "0s",
              "--duration",
              "1s",
              "--url",
              first.url("tcp"),
              "--url",
              second.url("tcp"));

      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err()).contains("frames differed between players");
    }
  }

  @Test
  void runningNodeTakesANewProfileFromItsFile() throws Exception {
    try (TestNode node = new TestNode(folder, "")) {
      Files.writeString(node.file, "profiles: {fresh: {}}");

      await()
          .atMost(ofSeconds(30))
          .untilAsserted(
              () -> {
                try (PlainClient client = new PlainClient(node.url("tcp"))) {
                  assertThat(client.send(hello("ann").profile("fresh").build()).next())
                      .isInstanceOf(Welcome.class);
                }
              });
    }
  }

  @Test
  void textCannotForgeALogLineOrSteerATerminal() {
    assertThat(LogEscaper.of("安\r\nINFO \u001b[2J\u2028\u202e\u0085"))
        .isEqualTo("安\\u000d\\u000aINFO \\u001b[2J\\u2028\\u202e\\u0085");
  }

  @Test
  void replayOfTheFirstFormatStillReadsTheSame() throws IOException {
    assertThat(run("replay", "export", "tests/testdata/format1.replay").out())
        .isEqualTo(Files.readString(Path.of("tests/testdata/format1.jsonl")));
    assertThat(run("replay", "info", "tests/testdata/format1.replay").out())
        .contains("121 at 29.97 Hz", "cat (slot 2, from frame 32)", "after frame 7", "disputed");
  }

  @Test
  void damagedReplayPrintsOnlyWhatIsWrong(@TempDir Path scratch) throws IOException {
    Path cut =
        Files.write(
            scratch.resolve("cut.replay"),
            Arrays.copyOf(Files.readAllBytes(Path.of("tests/testdata/format1.replay")), 700));

    assertThat(run("replay", "export", cut.toString()))
        .satisfies(
            result -> assertThat(result.out()).isEmpty(),
            result -> assertThat(result.err()).contains("cut.replay: the replay is cut short"));
    assertThat(run("replay", "info", "pom.xml").err()).contains("not a Tickgate replay");
    assertThat(run("replay", "info", "nothing").err()).contains("no such file");
    assertThat(run("replay", "info", "--max-bytes", "10", "tests/testdata/format1.replay").err())
        .contains("over the limit of 10");
  }
}
