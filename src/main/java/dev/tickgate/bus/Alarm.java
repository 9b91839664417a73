package dev.tickgate.bus;

import static dev.tickgate.protocol.wire.Nanos.NEVER;

/** One timer that is moved about. It may ring early, so its task checks what is due. */
public final class Alarm {
  private final Loop loop;
  private final Runnable task;
  private long armedNanos = NEVER;
  private Runnable cancel = () -> {};

  public Alarm(Loop loop, Runnable task) {
    this.loop = loop;
    this.task = task;
  }

  public void ringBy(long deadlineNanos) {
    if (deadlineNanos < armedNanos) {
      cancel.run();
      armedNanos = deadlineNanos;
      cancel = loop.schedule(Math.max(0, deadlineNanos - loop.nowNanos()), this::ring);
    }
  }

  private void ring() {
    armedNanos = NEVER;
    cancel = () -> {};
    task.run();
  }
}
