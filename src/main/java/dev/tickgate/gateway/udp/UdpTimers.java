package dev.tickgate.gateway.udp;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.Objects.requireNonNull;

import dev.tickgate.bus.DeadlineTimer;
import dev.tickgate.bus.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The deadlines of one endpoint's sockets. Every datagram moves one, and on a clean link none is
 * ever reached. So a move is one store, and a single timer looks through them all when the earliest
 * might be due.
 */
final class UdpTimers {
  private final Loop loop;
  private final DeadlineTimer timer;
  private final List<@Nullable Runnable> tasks = new ArrayList<>();
  private final Deque<Integer> freeSlots = new ArrayDeque<>();
  private long[] deadlinesNanos = new long[16];

  UdpTimers(Loop loop) {
    this.loop = loop;
    this.timer = new DeadlineTimer(loop, this::runDue);
  }

  /** Returns the task's slot, which has no deadline yet. */
  int add(Runnable task) {
    if (freeSlots.isEmpty()) {
      freeSlots.push(tasks.size());
      tasks.add(null);
    }
    int slot = freeSlots.pop();
    if (slot == deadlinesNanos.length) {
      deadlinesNanos = Arrays.copyOf(deadlinesNanos, 2 * slot);
    }
    tasks.set(slot, task);
    deadlinesNanos[slot] = NEVER;
    return slot;
  }

  void set(int slot, long deadlineNanos) {
    deadlinesNanos[slot] = deadlineNanos;
    timer.runBy(deadlineNanos);
  }

  void remove(int slot) {
    deadlinesNanos[slot] = NEVER;
    tasks.set(slot, null);
    freeSlots.push(slot);
  }

  private void runDue() {
    long nowNanos = loop.nowNanos();
    long earliestNanos = NEVER;
    for (int slot = 0; slot < tasks.size(); slot++) {
      if (deadlinesNanos[slot] <= nowNanos) {
        deadlinesNanos[slot] = NEVER;
        // In a turn of its own, where a bug in it costs no other socket its timer.
        loop.execute(requireNonNull(tasks.get(slot)));
      }
      earliestNanos = Math.min(earliestNanos, deadlinesNanos[slot]);
    }
    timer.runBy(earliestNanos);
  }
}
