package dev.tickgate.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The built jar as a process of its own, started from another folder, on free loopback ports. */
final class GatewayProcess implements AutoCloseable {
  static final Path JAR = Path.of("target/tickgate.jar").toAbsolutePath();
  static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

  final Process process;
  private final Path log;

  GatewayProcess(Path folder, String yaml, Path javaHome, String... jvmOptions) throws IOException {
    log = folder.resolve("log");
    List<String> command = new ArrayList<>(List.of(javaHome.resolve("bin/java").toString()));
    command.addAll(List.of(jvmOptions));
    command.addAll(List.of("-jar", JAR.toString(), "serve"));
    if (!yaml.isEmpty()) {
      command.addAll(
          List.of("--config", Files.writeString(folder.resolve("tickgate.yaml"), yaml).toString()));
    }
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    Stream.of("TCP", "HTTP", "ADMIN")
        .forEach(port -> builder.environment().put("TICKGATE_LISTEN_" + port + "_PORT", "0"));
    if (!yaml.isEmpty() && !yaml.contains("warmUp")) {
      builder.environment().put("TICKGATE_RUNTIME_WARM_UP", "0s");
    }
    process = builder.start();
    await().atMost(ofSeconds(90)).until(() -> log().contains("Tickets ") || !process.isAlive());
    assertThat(process.isAlive()).as(log()).isTrue();
  }

  /** Runs a command to its end, checks that it succeeded, and returns what it printed. */
  static String run(Path folder, String... command) throws IOException, InterruptedException {
    Path output = Files.createTempFile(folder, "output", "");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(3, MINUTES)).as("finished").isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
      return Files.readString(output);
    } finally {
      process.destroyForcibly();
    }
  }

  String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  String url(String scheme) throws IOException {
    return Pattern.compile(" (" + scheme + "://\\S+)")
        .matcher(log())
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  double metric(String nameAndLabels) throws IOException, InterruptedException {
    String text =
        HttpClient.newHttpClient()
            .send(
                HttpRequest.newBuilder(URI.create(url("http") + "/metrics")).build(),
                HttpResponse.BodyHandlers.ofString())
            .body();
    return text.lines()
        .filter(line -> line.startsWith(nameAndLabels))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  /** Returns the bytes of all live objects. */
  long liveHeapBytes() throws IOException, InterruptedException {
    String histogram =
        run(
                log.getParent(),
                JAVA_HOME.resolve("bin/jcmd").toString(),
                String.valueOf(process.pid()),
                "GC.class_histogram")
            .strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
