package dev.tickgate.client;

import dev.tickgate.client.core.ClientCore;
import dev.tickgate.client.core.Core;
import dev.tickgate.client.core.CoreOptions;
import dev.tickgate.client.core.Playback;
import java.util.Random;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Gives a {@link Core} its lock, its clock and, if it is live, its timer thread. No I/O happens
 * under the lock.
 */
final class Driver {
  private static final long ORIGIN_NANOS = System.nanoTime();

  interface Call<T> {
    T on(Core core, long nowNanos);
  }

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition deadlineMoved = lock.newCondition();
  private final Condition coreChanged = lock.newCondition();
  private final Core core;
  private long sleepingUntilNanos;

  Driver(Playback playback) {
    core = playback;
  }

  private Driver(CoreOptions options, @Nullable SSLContext tls) {
    core = new ClientCore(options, new JdkNetwork(this::run, tls), new Random(), nowNanos());
  }

  static Driver start(CoreOptions options, @Nullable SSLContext tls) {
    Driver driver = new Driver(options, tls);
    Link.startDaemon("tickgate-timer", () -> driver.runTimers((ClientCore) driver.core));
    return driver;
  }

  boolean isLive() {
    return core instanceof ClientCore;
  }

  <T extends @Nullable Object> T read(Function<Core, T> query) {
    lock.lock();
    try {
      return query.apply(core);
    } finally {
      lock.unlock();
    }
  }

  <T> T readLive(Function<ClientCore, T> query, T inReplay) {
    return core instanceof ClientCore live ? read(unused -> query.apply(live)) : inReplay;
  }

  <T> T call(Call<T> call) {
    lock.lock();
    try {
      return call.on(core, nowNanos());
    } finally {
      if (core instanceof ClientCore live
          && (live.nextDeadlineNanos() < sleepingUntilNanos || live.isFinished())) {
        deadlineMoved.signal();
      }
      coreChanged.signalAll();
      lock.unlock();
    }
  }

  /** Does nothing in a replay. */
  void run(ObjLongConsumer<ClientCore> action) {
    if (core instanceof ClientCore live) {
      call(
          (unused, nowNanos) -> {
            action.accept(live, nowNanos);
            return true;
          });
    }
  }

  void steer(Consumer<Playback> action) {
    if (!(core instanceof Playback playback)) {
      throw new IllegalStateException("only a replay can be steered");
    }
    call(
        (unused, nowNanos) -> {
          action.accept(playback);
          return true;
        });
  }

  /** The core's own timeouts and the server's bound this wait. */
  void await(Predicate<ClientCore> condition) throws InterruptedException {
    lock.lock();
    try {
      while (core instanceof ClientCore live && !condition.test(live)) {
        coreChanged.await();
      }
    } finally {
      lock.unlock();
    }
  }

  private void runTimers(ClientCore live) {
    lock.lock();
    try {
      while (!live.isFinished()) {
        sleepingUntilNanos = live.nextDeadlineNanos();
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
