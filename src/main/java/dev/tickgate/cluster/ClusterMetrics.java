package dev.tickgate.cluster;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** The meters that only a node in a cluster has. */
public final class ClusterMetrics {
  final AtomicInteger members = new AtomicInteger();
  final Timer commits;
  final Timer takeovers;
  final Counter lostMatches;

  public ClusterMetrics(MeterRegistry registry) {
    Gauge.builder("tickgate.cluster.members", members::get)
        .description("Members that this node sees, itself included")
        .register(registry);
    commits =
        Timer.builder("tickgate.commit")
            .description("How long a commit took to reach its backups")
            .serviceLevelObjectives(millis(1, 2, 5, 10, 25, 50, 100, 250, 1000, 5000))
            .register(registry);
    takeovers =
        Timer.builder("tickgate.takeover")
            .description("Matches taken over, and how long that took from finding them")
            .serviceLevelObjectives(millis(10, 25, 50, 100, 250, 500, 1000, 2500, 5000))
            .register(registry);
    lostMatches =
        Counter.builder("tickgate.matches.lost")
            .description("Matches whose log turned out to be incomplete")
            .register(registry);
  }

  private static Duration[] millis(long... bounds) {
    return LongStream.of(bounds).mapToObj(Duration::ofMillis).toArray(Duration[]::new);
  }
}
