package dev.tickgate.bus;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs something that gets mail on an event loop. */
public class MailboxVerticle<M extends Mailbox<?>> extends VerticleBase {
  private final String address;
  private final Function<Loop, M> create;
  private @Nullable VertxLoop loop;
  private @Nullable M mailbox;

  public MailboxVerticle(String address, Function<Loop, M> create) {
    this.address = address;
    this.create = create;
  }

  @Override
  public Future<?> start() {
    loop = new VertxLoop(context, address);
    mailbox = create.apply(loop);
    return loop.receive((Mailbox<?>) mailbox);
  }

  /** Known once the verticle is deployed. */
  public final VertxLoop loop() {
    return requireNonNull(loop);
  }

  /** Known once the verticle is deployed, and to be called only on its {@link #loop}. */
  public final M mailbox() {
    return requireNonNull(mailbox);
  }

  /** Any thread may call it. */
  public final void tell(Consumer<M> action) {
    loop().execute(() -> action.accept(mailbox()));
  }
}
