package dev.tickgate.gateway;

import static java.time.Duration.ofSeconds;

import dev.tickgate.bus.Loop;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import io.github.bucket4j.local.SynchronizationStrategy;

/** Makes token buckets that run on one loop's clock and take no lock. */
record Buckets(Loop loop) implements TimeMeter {
  Bucket create(long capacity, long perSecond) {
    return Bucket.builder()
        .addLimit(limit -> limit.capacity(capacity).refillGreedy(perSecond, ofSeconds(1)))
        .withCustomTimePrecision(this)
        .withSynchronizationStrategy(SynchronizationStrategy.NONE)
        .build();
  }

  @Override
  public long currentTimeNanos() {
    return loop.nowNanos();
  }

  @Override
  public boolean isWallClockBased() {
    return false;
  }
}
