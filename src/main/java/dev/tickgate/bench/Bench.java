package dev.tickgate.bench;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.vertx.core.Vertx;
import java.io.PrintWriter;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Runs a {@link BenchPlan} and prints what it measured. */
public final class Bench {
  private static final long START_TIMEOUT_MILLIS = 30_000;
  private static final long POLL_MILLIS = 50;
  private static final long LEAVE_TIMEOUT_MILLIS = 3_000;

  private final BenchPlan plan;
  private final PrintWriter out;
  private final BenchCounts tally = new BenchCounts();
  private final int players;

  public Bench(BenchPlan plan, PrintWriter out) {
    this.plan = plan;
    this.out = out;
    this.players = plan.rooms() * plan.players();
  }

  /** Returns why the run failed, if it did. */
  public Optional<String> run(Vertx vertx, int eventLoops) throws InterruptedException {
    String run = HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    List<BenchVerticle> verticles = new ArrayList<>();
    for (int loop = 0; loop < eventLoops; loop++) {
      List<String> rooms =
          IntStream.iterate(loop, room -> room < plan.rooms(), room -> room + eventLoops)
              .mapToObj(room -> "bench-" + run + "-" + room)
              .toList();
      verticles.add(new BenchVerticle(plan, tally, rooms));
      vertx.deployVerticle(verticles.get(loop)).await();
    }
    out.printf(
        "%d rooms of %d players, profile '%s', on %s%n",
        plan.rooms(), plan.players(), plan.profile(), String.join(" and ", plan.urls()));
    if (!awaitPlayers()) {
      tally.fault.complete(
          "only "
              + tally.playing.get()
              + " of "
              + players
              + " players got a frame; does the profile start with "
              + plan.players()
              + " players?");
    }
    play("warming up", plan.warmUp());
    measure();
    Optional<String> fault = Optional.ofNullable(tally.fault.getNow(null));
    verticles.forEach(BenchVerticle::leave);
    for (long waited = 0;
        tally.finished.get() < players && waited < LEAVE_TIMEOUT_MILLIS;
        waited += 20) {
      Thread.sleep(20);
    }
    long mismatches = tally.mismatches.sum();
    return mismatches > 0 ? Optional.of(mismatches + " frames differed between players") : fault;
  }

  private void measure() throws InterruptedException {
    if (tally.fault.isDone() || plan.duration().isZero()) {
      return;
    }
    tally.jitterMicros.reset();
    tally.inputToFrameMicros.reset();
    tally.commandLagMicros.reset();
    long framesBefore = tally.frames.sum();
    long startNanos = System.nanoTime();
    play("measuring", plan.duration());
    long frames = tally.frames.sum() - framesBefore;
    out.printf(
        Locale.ROOT,
        "%nframe rate      %.2f Hz per player%n",
        hertz(frames, System.nanoTime() - startNanos));
    print("frame jitter", tally.jitterMicros.getIntervalHistogram());
    print("input to frame", tally.inputToFrameMicros.getIntervalHistogram());
    print("command lag", tally.commandLagMicros.getIntervalHistogram());
    if (plan.udp()) {
      out.printf(Locale.ROOT, "on UDP          %d of %d players%n", tally.onUdp.get(), players);
    }
    out.printf(
        Locale.ROOT,
        "frames          %d, mismatches %d, dropped inputs %d, reconnects %d%n",
        frames,
        tally.mismatches.sum(),
        tally.droppedInputs.sum(),
        tally.reconnects.sum());
    if (frames == 0) {
      tally.fault.complete("no frame came while measuring");
    } else if (plan.udp() && tally.onUdp.get() == 0) {
      tally.fault.complete(
          "no player got onto UDP; is it on (udp.enabled), and can its port be reached?");
    }
  }

  private void play(String stage, Duration duration) throws InterruptedException {
    long startNanos = System.nanoTime();
    long leftNanos = duration.toNanos();
    while (leftNanos > 0 && !tally.fault.isDone()) {
      long stepNanos = System.nanoTime();
      long framesBefore = tally.frames.sum();
      NANOSECONDS.sleep(Math.min(leftNanos, SECONDS.toNanos(1)));
      long nowNanos = System.nanoTime();
      leftNanos = duration.toNanos() - (nowNanos - startNanos);
      out.printf(
          Locale.ROOT,
          "%-10s %4.0f s  %d players  %6.2f Hz  %d mismatches%n",
          stage,
          (nowNanos - startNanos) / 1e9,
          tally.playing.get(),
          hertz(tally.frames.sum() - framesBefore, nowNanos - stepNanos),
          tally.mismatches.sum());
    }
  }

  /** Gives up once nobody more has begun to play for a while. */
  private boolean awaitPlayers() throws InterruptedException {
    int playing = 0;
    long progressMillis = 0;
    for (long millis = POLL_MILLIS;
        playing < players
            && !tally.fault.isDone()
            && millis - progressMillis < START_TIMEOUT_MILLIS;
        millis += POLL_MILLIS) {
      Thread.sleep(POLL_MILLIS);
      if (tally.playing.get() > playing) {
        playing = tally.playing.get();
        progressMillis = millis;
      }
      if (millis % 1000 == 0) {
        out.printf(Locale.ROOT, "%-10s %4d s  %d players%n", "joining", millis / 1000, playing);
      }
    }
    return playing == players;
  }

  private double hertz(long frames, long nanos) {
    return frames * 1e9 / nanos / players;
  }

  private void print(String name, Histogram micros) {
    out.printf(
        Locale.ROOT,
        "%-15s p50 %.2f ms, p99 %.2f ms, max %.2f ms%n",
        name,
        micros.getValueAtPercentile(50) / 1e3,
        micros.getValueAtPercentile(99) / 1e3,
        micros.getMaxValue() / 1e3);
  }
}
