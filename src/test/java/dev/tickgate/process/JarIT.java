package dev.tickgate.process;

import static dev.tickgate.sim.HelloBuilder.hello;
import static java.time.Duration.ofHours;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.auth.Tickets;
import dev.tickgate.gateway.PlainClient;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.server.Ticket;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.sim.SimNode;
import dev.tickgate.web.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The built jars, as a user gets them. {@code -Dother.jdk=HOME} runs them on a second JDK too. */
class JarIT {
  @TempDir Path folder;

  static Stream<Path> jdks() {
    return Stream.concat(
        Stream.of(GatewayProcess.JAVA_HOME),
        Stream.ofNullable(System.getProperty("other.jdk")).map(Path::of));
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void exampleGameEndsWithEqualHashesOnTheSdkJarAlone(Path jdk) throws Exception {
    String java = jdk.resolve("bin/java").toString();
    try (GatewayProcess gateway = new GatewayProcess(folder, "", jdk)) {
      String output =
          GatewayProcess.run(
              folder,
              java,
              "-cp",
              Path.of("target/tickgate-client.jar").toAbsolutePath().toString(),
              Path.of("examples/CoinRace.java").toAbsolutePath().toString(),
              gateway.url("tcp"),
              gateway.url("ws"));

      assertThat(output)
          .containsSubsequence(
              "bob is RECONNECTING", "bob is PLAYING", "The state hashes are equal.")
          .doesNotContainIgnoringCase("warning");
      assertThat(gateway.metric("tickgate_desyncs_total")).isZero();
      assertThat(gateway.log()).doesNotContain("WARN", "ERROR");
    }
    assertThat(GatewayProcess.run(folder, java, "-jar", GatewayProcess.JAR.toString(), "--version"))
        .matches("tickgate \\d+\\.\\d+\\.\\d+, protocol 1\\s+");
  }

  @Test
  void sigtermEndsMatchesAndExitsCleanlyWithALogFreeOfSecrets() throws Exception {
    String yaml =
        "auth: {ticketSecret: secret-secret-secret-secret-secret}\nlog: {level: debug}\nprofiles: {default: {maxPlayers: 1}}";
    String ticket =
        new Tickets(SimNode.parse(yaml).auth(), Instant::now)
            .mint(new Ticket.Valid("ann", "a\u2028INFO forged", "", "", false), ofHours(1));
    try (GatewayProcess gateway = new GatewayProcess(folder, yaml, GatewayProcess.JAVA_HOME);
        PlainClient forger = new PlainClient(gateway.url("tcp"));
        PlainClient player = new PlainClient(gateway.url("ws"))) {
      forger.send(hello("eve").ticket(ticket + "x").build()).assertRefused(ErrorCode.UNAUTHORIZED);
      player.send(hello("ann").key("my-private-key").ticket(ticket).build()).next(Start.class);

      gateway.process.destroy();

      assertThat(EndReason.of(player.next(End.class).reason()))
          .isEqualTo(EndReason.ENDED_BY_OPERATOR);
      assertThat(gateway.process.waitFor(60, SECONDS)).isTrue();
      assertThat(gateway.process.exitValue()).isZero();
      assertThat(gateway.log())
          .contains("a\\u2028INFO forged", "UNAUTHORIZED", "Stopped")
          .doesNotContain("eyJ", "my-private-key", "secret-secret", "\tat ");
    }
  }

  @Test
  void benchDrivesAHundredRoomsOnBothTransportsWithoutAMismatch() throws Exception {
    try (GatewayProcess gateway =
        new GatewayProcess(
            folder, Files.readString(Path.of("config/tickgate.yaml")), GatewayProcess.JAVA_HOME)) {
      String output =
          GatewayProcess.run(
              folder,
              GatewayProcess.JAVA_HOME.resolve("bin/java").toString(),
              "-jar",
              GatewayProcess.JAR.toString(),
              "bench",
              "--rooms",
              "100",
              "--players",
              "8",
              "--rate",
              "30",
              "--duration",
              "5s",
              "--url",
              gateway.url("tcp"),
              "--url",
              gateway.url("ws"));

      assertThat(output).contains("800 players", "mismatches 0");
    }
  }

  @Test
  void warmUpLeavesNoTraceInTheLogOrTheMetrics() throws Exception {
    Pem.forName("EC", "ip:127.0.0.1", folder).writeTo(folder);
    try (GatewayProcess gateway =
        new GatewayProcess(
            folder,
            "runtime: {warmUp: 2s}\ntls: {certificateFile: cert.pem, keyFile: key.pem, ports: [tcp, http]}",
            GatewayProcess.JAVA_HOME,
            "-Xlog:class+load:file=classes")) {
      assertThat(Files.readString(folder.resolve("classes")))
          .contains("room.pacing.Pacer ", "udp.UdpSocket ", "HandshakeSigner ");
      assertThat(gateway.log()).doesNotContain("ERROR", "Match ", "127.0.0.2");
      assertThat(gateway.metric("tickgate_frames_total")).isZero();
    }
  }

  @Test
  void sdkComesAsASmallJarWithSourcesAndJavadoc() throws IOException {
    assertThat(entries("client"))
        .filteredOn(name -> name.endsWith(".class"))
        .isNotEmpty()
        .allMatch(name -> name.matches("dev/tickgate/(client|protocol)/.*"));
    assertThat(entries("client-sources")).contains("dev/tickgate/client/Match.java");
    assertThat(entries("client-javadoc"))
        .contains("dev/tickgate/client/Match.html")
        .noneMatch(name -> name.contains("/core/") || name.contains("/wire/"));
  }

  private static List<String> entries(String classifier) throws IOException {
    try (JarFile jar = new JarFile("target/tickgate-" + classifier + ".jar")) {
      return jar.stream().map(ZipEntry::getName).toList();
    }
  }

  @Test
  void clientJarCarriesTheLicenceAndTheServerJarEveryLibrarysNotices() throws IOException {
    assertThat(entries("client"))
        .contains("META-INF/LICENSE")
        .noneMatch(name -> name.contains("protocol/server"));
    try (java.nio.file.FileSystem jar =
            java.nio.file.FileSystems.newFileSystem(GatewayProcess.JAR);
        Stream<Path> files = Files.walk(jar.getPath("META-INF/third-party"))) {
      assertThat(Files.readString(jar.getPath("META-INF/LICENSE")))
          .isEqualTo(Files.readString(Path.of("LICENSE")));
      assertThat(Files.readString(jar.getPath("META-INF/third-party/THIRD-PARTY.txt")))
          .contains("io.vertx:vertx-core", "com.hazelcast:hazelcast", "ch.qos.logback:logback-core")
          .doesNotContain("junit");
      assertThat(files.map(Path::toString))
          .anyMatch(name -> name.endsWith("/EPL-2.0.txt"))
          .anyMatch(name -> name.matches(".*/slf4j-api-.*/LICENSE.txt"))
          .anyMatch(name -> name.matches(".*/hazelcast-.*/NOTICE"));
    }
  }
}
