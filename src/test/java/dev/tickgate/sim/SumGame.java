package dev.tickgate.sim;

import dev.tickgate.client.Restorable;
import dev.tickgate.protocol.Frame;
import java.nio.ByteBuffer;

/** The smallest game that depends on every entry of every frame. */
public final class SumGame implements Restorable {
  public int framesRun;

  /** Makes what it saves differ from what it hashes. */
  public boolean lies;

  private final int padding;
  private long sum;

  public SumGame(long seed, int padding) {
    this.sum = seed;
    this.padding = padding;
  }

  @Override
  public void step(Frame frame) {
    sum = sum * 31 + frame.seq();
    frame.entries().forEach(entry -> sum = sum * 31 + entry.hashCode());
    framesRun++;
  }

  @Override
  public long stateHash() {
    return sum;
  }

  @Override
  public byte[] save() {
    return ByteBuffer.allocate(Long.BYTES + padding).putLong(lies ? ~sum : sum).array();
  }

  @Override
  public void restore(byte[] state) {
    sum = ByteBuffer.wrap(state).getLong();
  }
}
