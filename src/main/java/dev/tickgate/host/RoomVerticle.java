package dev.tickgate.host;

import static java.util.Objects.requireNonNull;

import dev.tickgate.bus.VertxLoop;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Host} on an event loop. */
public final class RoomVerticle extends VerticleBase {
  private final String address;
  private final HostServices services;
  private final RandomGenerator random;
  private @Nullable VertxLoop loop;
  private @Nullable Host host;

  public RoomVerticle(String address, HostServices services, RandomGenerator random) {
    this.address = address;
    this.services = services;
    this.random = random;
  }

  @Override
  public Future<?> start() {
    loop = new VertxLoop(context, address);
    host = new Host(loop, services, random);
    return loop.receive(host);
  }

  /** Known once the verticle is deployed. */
  public VertxLoop loop() {
    return requireNonNull(loop);
  }

  /** Known once the verticle is deployed, and to be called only on its {@link #loop}. */
  public Host host() {
    return requireNonNull(host);
  }
}
