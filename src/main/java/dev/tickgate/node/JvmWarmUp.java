package dev.tickgate.node;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.bench.Bench;
import dev.tickgate.bench.BenchPlan;
import dev.tickgate.bus.VertxLoop;
import dev.tickgate.cluster.gossip.NodeNames;
import dev.tickgate.cluster.grid.MemoryGrid;
import dev.tickgate.config.LiveSettings;
import dev.tickgate.config.Settings;
import dev.tickgate.config.SettingsException;
import dev.tickgate.config.SettingsReader;
import dev.tickgate.protocol.wire.Nullable;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.ClientSSLOptions;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plays matches on private nodes in this process, so that the code is loaded and compiled before
 * the real node has players. For a cluster, two such nodes also hand their matches to each other:
 * on a cold JVM, a takeover's pause would be twice as long.
 */
public final class JvmWarmUp implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JvmWarmUp.class);

  private static final Duration PLAY_BEFORE_DRAIN = ofMillis(400);
  private static final Duration PLAY_THROUGH_DRAIN = ofMillis(700);

  private static final int ROOMS = 40;
  private static final int FEW_ROOMS = 10;
  private static final int PLAYERS = 2;
  private static final int INPUT_BYTES = 16;
  private static final int READY_POLLS = 500;

  // A loopback address of its own, on which it can take no port that another program means to use.
  private static final String SETTINGS =
      """
      {"listen": {"host": "127.0.0.2", "tcpPort": 0, "httpPort": 0, "adminPort": 0},
       "demo": {"enabled": false}, "history": {"onDisk": false},  "cluster": {"majority": 1},
       "profiles": {"strict": {"maxPlayers": 2, "tickRate": 120},
                    "fixed": {"maxPlayers": 2, "tickRate": 120, "pacing": "fixed"}}}
      """;

  private final Settings real;
  private final int eventLoops;
  private final List<Node> nodes = new ArrayList<>();
  private @Nullable Vertx sharedVertx;

  private JvmWarmUp(Settings real) {
    this.real = real;
    this.eventLoops = real.cluster().isOn() ? 2 : 1;
  }

  /** Takes the settings of the node that is to follow. */
  public static void run(Settings real) throws InterruptedException {
    if (!real.cluster().isOn() && real.runtime().warmUpNanos() == 0) {
      return;
    }
    Logging.setLevel(Settings.LogLevel.ERROR);
    JvmWarmUp warmUp = new JvmWarmUp(real);
    try (warmUp) {
      warmUp.play();
    } catch (SettingsException | StartupFailure | RuntimeException e) {
      Logging.setLevel(real.logLevel());
      // Some systems have only one loopback address.
      LOG.info("The warm-up (runtime.warmUp) ended early: {}", e.toString());
    }
    // What start-up has left would otherwise be copied by the first collections, while rooms wait.
    System.gc();
  }

  private void play() throws SettingsException, StartupFailure, InterruptedException {
    LiveSettings settings = new LiveSettings(privateSettings());
    if (real.cluster().isOn()) {
      startCluster(settings);
    } else {
      nodes.add(Node.start(settings));
    }
    Node staying = nodes.get(nodes.size() - 1);
    ListenUrls at = new ListenUrls(staying.bound(), settings.get().tls());
    long nanos = real.runtime().warmUpNanos();
    if (nanos > 0) {
      long endNanos = System.nanoTime() + nanos;
      // More rooms would only wait for each other while the classes load.
      bench(at, "strict", FEW_ROOMS, real.udp().enabled(), Duration.ofNanos(nanos / 4));
      bench(at, "fixed", ROOMS, false, Duration.ofNanos(endNanos - System.nanoTime()));
    }
    if (real.cluster().isOn()) {
      CompletableFuture<Void> drained =
          CompletableFuture.runAsync(
              nodes.remove(0)::close,
              CompletableFuture.delayedExecutor(PLAY_BEFORE_DRAIN.toMillis(), MILLISECONDS));
      try {
        bench(at, "strict", FEW_ROOMS, false, PLAY_THROUGH_DRAIN);
      } finally {
        drained.join();
      }
    }
  }

  /** Of the real settings, takes those that decide which code a frame runs through. */
  private Settings privateSettings() throws SettingsException {
    JsonObject yaml =
        new JsonObject(SETTINGS)
            .put(
                "runtime",
                Map.of("eventLoops", eventLoops, "shortcuts", real.runtime().shortcuts()))
            .put("udp", Map.of("enabled", real.udp().enabled()));
    Settings.Tls tls = real.tls();
    if (!tls.ports().isEmpty()) {
      yaml.put(
          "tls",
          Map.of(
              "certificateFile",
              requireNonNull(tls.certificateFile()).toAbsolutePath().toString(),
              "keyFile",
              requireNonNull(tls.keyFile()).toAbsolutePath().toString(),
              "ports",
              tls.ports().stream().map(port -> port.name().toLowerCase(Locale.ROOT)).toList()));
    }
    return SettingsReader.parse("warm-up", yaml.toBuffer().getBytes(), Map.of());
  }

  private void startCluster(LiveSettings settings)
      throws SettingsException, StartupFailure, InterruptedException {
    SplittableRandom random = new SplittableRandom();
    List<String> names =
        Stream.of("a", "b").map(place -> NodeNames.draw(random, place, place)).toList();
    MemoryGrid grid = new MemoryGrid(Set.copyOf(names));
    for (String name : names) {
      nodes.add(
          Node.start(
              settings,
              (builder, certificates, history, registry) ->
                  new ClusterMode(
                      settings.get().cluster(),
                      new JoinedCluster(
                          name, sharedVertx(builder), grid, Optional::empty, () -> {}),
                      history,
                      registry)));
    }
    for (int poll = 0; poll < READY_POLLS && !nodes.stream().allMatch(Node::isReady); poll++) {
      Thread.sleep(10);
    }
  }

  private void bench(ListenUrls at, String profile, int rooms, boolean udp, Duration duration)
      throws InterruptedException {
    // The players reach only this process, whatever its certificate says.
    ClientSSLOptions tls =
        new ClientSSLOptions().setTrustAll(true).setHostnameVerificationAlgorithm("");
    BenchPlan plan =
        new BenchPlan(
            List.of(at.tcp(), at.webSocket()),
            udp,
            tls,
            profile,
            rooms,
            PLAYERS,
            null,
            INPUT_BYTES,
            duration,
            Duration.ZERO,
            (room, player) -> "");
    new Bench(plan, new PrintWriter(Writer.nullWriter()))
        .run(nodes.get(0).vertx(), 1)
        .ifPresent(
            fault -> {
              throw new IllegalStateException(fault);
            });
  }

  /** On one event bus, that never leaves the process. */
  private Vertx sharedVertx(VertxBuilder builder) {
    if (sharedVertx == null) {
      sharedVertx = builder.with(Node.vertxOptions(eventLoops)).build();
      VertxLoop.registerCodec(sharedVertx);
    }
    return sharedVertx;
  }

  @Override
  public void close() {
    nodes.forEach(Node::close);
    if (sharedVertx != null) {
      sharedVertx.close().await();
    }
  }
}
