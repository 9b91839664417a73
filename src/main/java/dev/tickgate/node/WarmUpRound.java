package dev.tickgate.node;

import static java.time.Duration.ofMillis;

import dev.tickgate.bench.BenchPlan;
import io.vertx.core.net.ClientSSLOptions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * One kind of match in a {@link JvmWarmUp}. Most rounds are light on purpose: the compiler needs
 * the core, and it takes up a method only after thousands of calls, which a loop makes far sooner
 * in many short turns than in few long ones.
 */
record WarmUpRound(
    String pacing,
    int tickRate,
    int rooms,
    int players,
    int inputBytes,
    boolean udp,
    Duration duration) {
  /**
   * Played in turn, and a short warm-up gets only to the first ones. Compiled code is thrown away
   * when it meets a case that it has not seen, so a long one meets each kind early and again.
   */
  static final List<WarmUpRound> CYCLE =
      List.of(
          new WarmUpRound("strict", 120, 8, 2, 16, true, ofMillis(1000)),
          new WarmUpRound("fixed", 120, 16, 2, 16, false, ofMillis(1000)),
          // Fills pages of history, which then go to the disk.
          new WarmUpRound("fixed", 120, 2, 8, 200, false, ofMillis(800)),
          // Many joins.
          new WarmUpRound("fixed", 10, 24, 8, 16, false, ofMillis(500)),
          new WarmUpRound("fixed", 120, 12, 2, 16, true, ofMillis(2000)),
          new WarmUpRound("fixed", 120, 16, 2, 16, false, ofMillis(2000)));

  /** Played while one node of a cluster hands its matches to another. */
  static final WarmUpRound THROUGH_DRAIN =
      new WarmUpRound("strict", 120, 10, 2, 16, false, ofMillis(700));

  private static final Duration SHORTEST = ofMillis(500);

  String profileName() {
    return pacing + "-" + tickRate + "-" + players;
  }

  Map<String, Object> profile() {
    return Map.of("pacing", pacing, "tickRate", tickRate, "maxPlayers", players);
  }

  /**
   * Returns how long to play: what is left, but long enough for frames, or the round would fail.
   */
  Duration within(Duration timeLeft) {
    return Collections.min(List.of(duration, Collections.max(List.of(timeLeft, SHORTEST))));
  }

  BenchPlan plan(ListenUrls at, boolean hasUdp, Duration timeLeft) {
    // The players reach only this process, whatever its certificate says.
    ClientSSLOptions tls =
        new ClientSSLOptions().setTrustAll(true).setHostnameVerificationAlgorithm("");
    return new BenchPlan(
        List.of(at.tcp(), at.webSocket()),
        udp && hasUdp,
        tls,
        profileName(),
        rooms,
        players,
        null,
        inputBytes,
        within(timeLeft),
        Duration.ZERO,
        (room, player) -> "");
  }
}
