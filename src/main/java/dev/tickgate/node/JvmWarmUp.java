package dev.tickgate.node;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.bench.Bench;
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
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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
  private static final int READY_POLLS = 500;

  // A loopback address of its own, on which it can take no port that another program means to use.
  private static final String SETTINGS =
      """
      {"listen": {"host": "127.0.0.2", "tcpPort": 0, "httpPort": 0, "adminPort": 0},
       "demo": {"enabled": false}, "cluster": {"majority": 1}}
      """;

  private final Settings real;
  private final int eventLoops;
  private final List<Node> nodes = new ArrayList<>();
  // On a loop of the nodes, the players would join many of its turns into one.
  private final Vertx players = Vertx.vertx(Node.vertxOptions(1));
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
    long endNanos = System.nanoTime() + real.runtime().warmUpNanos();
    for (int i = 0; endNanos - System.nanoTime() > 0; i++) {
      play(
          WarmUpRound.CYCLE.get(i % WarmUpRound.CYCLE.size()),
          at,
          Duration.ofNanos(endNanos - System.nanoTime()));
    }
    if (real.cluster().isOn()) {
      CompletableFuture<Void> drained =
          CompletableFuture.runAsync(
              nodes.remove(0)::close,
              CompletableFuture.delayedExecutor(PLAY_BEFORE_DRAIN.toMillis(), MILLISECONDS));
      try {
        play(WarmUpRound.THROUGH_DRAIN, at, WarmUpRound.THROUGH_DRAIN.duration());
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
    JsonObject profiles = new JsonObject();
    Stream.concat(WarmUpRound.CYCLE.stream(), Stream.of(WarmUpRound.THROUGH_DRAIN))
        .forEach(round -> profiles.put(round.profileName(), round.profile()));
    Settings.History history = real.history();
    yaml.put("profiles", profiles)
        .put(
            "history",
            new JsonObject()
                .put("onDisk", history.onDisk() && real.runtime().warmUpNanos() > 0)
                .put("directory", Objects.toString(history.directory(), null))
                .put("bytesPerMatch", "0B"));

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

  private void play(WarmUpRound round, ListenUrls at, Duration timeLeft)
      throws InterruptedException {
    new Bench(round.plan(at, real.udp().enabled(), timeLeft), new PrintWriter(Writer.nullWriter()))
        .run(players, 1)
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
    players.close().await();
    nodes.forEach(Node::close);
    if (sharedVertx != null) {
      sharedVertx.close().await();
    }
  }
}
