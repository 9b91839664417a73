package dev.tickgate.client;

import dev.tickgate.client.core.ClientCore;
import dev.tickgate.client.core.CoreOptions;
import java.util.Random;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives a {@link ClientCore} its lock, its clock and its timer thread. No I/O happens under the
 * lock.
 */
final class Driver {
  private static final long ORIGIN_NANOS = System.nanoTime();

  interface Call<T> {
    T on(ClientCore core, long nowNanos);
  }

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition deadlineMoved = lock.newCondition();
  private final Condition coreChanged = lock.newCondition();
  private final ClientCore core;
  private long sleepingUntilNanos;

  private Driver(CoreOptions options) {
    core = new ClientCore(options, new JdkNetwork(this::run), new Random(), nowNanos());
  }

  static Driver start(CoreOptions options) {
    Driver driver = new Driver(options);
    Link.startDaemon("tickgate-timer", driver::runTimers);
    return driver;
  }

  <T extends @Nullable Object> T read(Function<ClientCore, T> query) {
    lock.lock();
    try {
      return query.apply(core);
    } finally {
      lock.unlock();
    }
  }

  <T> T call(Call<T> call) {
    lock.lock();
    try {
      return call.on(core, nowNanos());
    } finally {
      if (core.nextDeadlineNanos() < sleepingUntilNanos || core.isFinished()) {
        deadlineMoved.signal();
      }
      coreChanged.signalAll();
      lock.unlock();
    }
  }

  void run(ObjLongConsumer<ClientCore> action) {
    call(
        (unused, nowNanos) -> {
          action.accept(core, nowNanos);
          return true;
        });
  }

  /** The core's own timeouts and the server's bound this wait. */
  void await(Predicate<ClientCore> condition) throws InterruptedException {
    lock.lock();
    try {
      while (!condition.test(core)) {
        coreChanged.await();
      }
    } finally {
      lock.unlock();
    }
  }

  private void runTimers() {
    lock.lock();
    try {
      while (!core.isFinished()) {
        sleepingUntilNanos = core.nextDeadlineNanos();
        if (deadlineMoved.awaitNanos(sleepingUntilNanos - nowNanos()) <= 0) {
          run(ClientCore::advance);
        }
      }
    } catch (InterruptedException e) {
      run(ClientCore::suspend);
    } finally {
      lock.unlock();
    }
  }

  private static long nowNanos() {
    return System.nanoTime() - ORIGIN_NANOS;
  }
}
