package dev.tickgate.bus;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.MessageCodec;
import java.util.function.Consumer;

/** A Vert.x event loop and the event bus. */
public final class VertxLoop implements Loop {
  private static final long ORIGIN_NANOS = System.nanoTime();
  private static final String CODEC = "tickgate.local";
  private static final DeliveryOptions LOCAL =
      new DeliveryOptions().setLocalOnly(true).setCodecName(CODEC);

  private final Context context;
  private final String address;

  public VertxLoop(Context context, String address) {
    this.context = context;
    this.address = address;
  }

  /** Call once per Vert.x instance, before any loop sends. */
  public static void registerCodec(Vertx vertx) {
    vertx.eventBus().registerCodec(new PassThrough());
  }

  /** Returns the clock that all loops of this process share. */
  public static long processNanos() {
    return System.nanoTime() - ORIGIN_NANOS;
  }

  /** Call on this loop. */
  public <T> Future<Void> receive(Consumer<Batch<T>> receiver) {
    return context
        .owner()
        .eventBus()
        .<Batch<T>>localConsumer(address, message -> receiver.accept(message.body()))
        .completion();
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public long nowNanos() {
    return processNanos();
  }

  @Override
  public void execute(Runnable task) {
    context.runOnContext(unused -> task.run());
  }

  @Override
  public Runnable schedule(long delayNanos, Runnable task) {
    // setTimer and setPeriodic take whole milliseconds, which would turn 30 Hz into 30.3.
    io.vertx.core.Timer timer = context.owner().timer(Math.max(1, delayNanos), NANOSECONDS);
    timer.onSuccess(unused -> task.run());
    return timer::cancel;
  }

  @Override
  public void send(String to, Batch<?> batch) {
    context.owner().eventBus().send(to, batch, LOCAL);
  }

  /** A sender never touches a batch again, so it needs no copy. */
  private static final class PassThrough implements MessageCodec<Batch<?>, Batch<?>> {
    @Override
    public void encodeToWire(Buffer buffer, Batch<?> batch) {
      throw new UnsupportedOperationException("local batches stay in this process");
    }

    @Override
    public Batch<?> decodeFromWire(int position, Buffer buffer) {
      throw new UnsupportedOperationException("local batches stay in this process");
    }

    @Override
    public Batch<?> transform(Batch<?> batch) {
      return batch;
    }

    @Override
    public String name() {
      return CODEC;
    }

    @Override
    public byte systemCodecID() {
      return -1;
    }
  }
}
