package dev.tickgate.gateway;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.bus.DeadlineTimer;
import dev.tickgate.bus.Loop;
import dev.tickgate.config.Settings;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.function.Consumer;

/**
 * Has each connection of a gateway check its timers, a few times a second. A timer per connection
 * would be moved at every message, and a visit to thousands at once would hold up their frames.
 */
final class ConnectionSweep {
  private static final long MAX_ROUND_NANOS = MILLISECONDS.toNanos(250);
  private static final int MIN_PER_STEP = 64;
  private static final int MAX_STEPS = 50;

  private final Loop loop;
  private final Collection<Connection> connections;
  private final DeadlineTimer timer;
  private final long roundNanos;
  private final Deque<Connection> unvisited = new ArrayDeque<>();
  private int perStep;
  private long stepNanos;
  private long dueNanos;

  /** {@code connections} is a live view. */
  ConnectionSweep(Loop loop, Collection<Connection> connections, Settings.Limits limits) {
    this.loop = loop;
    this.connections = connections;
    this.timer = new DeadlineTimer(loop, this::step);
    this.roundNanos =
        Math.min(
            MAX_ROUND_NANOS, Math.min(limits.idleTimeoutNanos(), limits.helloTimeoutNanos()) / 10);
  }

  void onOpened() {
    timer.runBy(loop.nowNanos() + roundNanos);
  }

  private void step() {
    long nowNanos = loop.nowNanos();
    if (unvisited.isEmpty()) {
      if (connections.isEmpty()) {
        return;
      }
      unvisited.addAll(connections);
      perStep = Math.max(MIN_PER_STEP, unvisited.size() / MAX_STEPS + 1);
      stepNanos = roundNanos / stepsLeft();
      dueNanos = nowNanos;
    }
    // A loop that is behind makes up the steps that it has missed, or timeouts would grow with the
    // load.
    long steps = Math.min(Math.max(0, nowNanos - dueNanos) / stepNanos + 1, stepsLeft());
    dueNanos += steps * stepNanos;
    timer.runBy(dueNanos);
    Consumer<Connection> check = connection -> connection.checkTimers(nowNanos);
    for (int i = 0; i < steps * perStep && !unvisited.isEmpty(); i++) {
      unvisited.removeFirst().guarded(check);
    }
  }

  private int stepsLeft() {
    return (unvisited.size() + perStep - 1) / perStep;
  }
}
