package dev.tickgate.gateway.limits;

import dev.tickgate.config.Settings;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.server.TokenBucket;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.SnapshotPart;
import dev.tickgate.protocol.wire.Message.SnapshotWanted;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.Wire;
import org.jspecify.annotations.Nullable;

/** How much one connection may send. */
public final class RateLimit {
  private static final int BURST_SECONDS = 2;
  // Type, number, count and sixteen lengths.
  private static final int INPUT_OVERHEAD_BYTES = 64;

  private final Settings.Limits limits;
  private final TokenBucket messages;
  private final TokenBucket bytes;
  private @Nullable TokenBucket inputs;
  private @Nullable TokenBucket refereeChecksums;
  private int maxInputMessageBytes;
  private boolean partAskedFor;

  public RateLimit(Settings.Limits limits) {

    this.limits = limits;
    this.messages =
        new TokenBucket(
            (long) BURST_SECONDS * limits.maxMessagesPerSecond(), limits.maxMessagesPerSecond());
    this.bytes =
        new TokenBucket(
            Math.max(BURST_SECONDS * limits.maxBytesPerSecond(), 2 * Wire.MAX_CLIENT_MESSAGE_BYTES),
            limits.maxBytesPerSecond());
  }

  /**
   * Gives inputs an allowance of their own, so that no setting can refuse honest play or a resume.
   */
  public void allowInputs(Welcome welcome) {
    int twicePerTick = 2 * welcome.tickRateMilliHz() / 1000;
    inputs =
        new TokenBucket(
            welcome.lateWindow() + welcome.maxInputLead() + (long) twicePerTick, twicePerTick);
    maxInputMessageBytes = welcome.maxInputBytes() + INPUT_OVERHEAD_BYTES;
    // A referee that catches up sends a checksum for every frame that can still be compared.
    refereeChecksums =
        welcome.referee()
            ? new TokenBucket((long) Wire.REFEREE_LAG_SECONDS * twicePerTick, twicePerTick)
            : null;
  }

  /** What the room has asked for is free. */
  public void onSent(Message message) {
    partAskedFor |= message instanceof SnapshotWanted wanted && wanted.asksForPart();
  }

  /** Returns false, and charges nothing, if the inputs' own allowance does not cover this one. */
  public boolean takeInput(int size, long nowNanos) {
    return size <= maxInputMessageBytes && inputs != null && inputs.tryTake(1, nowNanos);
  }

  /** Returns the refusal if this message is one too many. */
  public @Nullable Refusal charge(Message message, int size, long nowNanos) {
    if (message instanceof Input && takeInput(size, nowNanos)) {
      return null;
    }
    if (message instanceof Checksum
        && size <= INPUT_OVERHEAD_BYTES
        && refereeChecksums != null
        && refereeChecksums.tryTake(1, nowNanos)) {
      return null;
    }
    if (message instanceof SnapshotPart && partAskedFor) {
      partAskedFor = false;
      return null;
    }
    return charge(size, nowNanos);
  }

  public @Nullable Refusal charge(int size, long nowNanos) {
    if (!messages.tryTake(1, nowNanos)) {
      return Refusal.of(
          ErrorCode.RATE_LIMITED,
          "over "
              + limits.maxMessagesPerSecond()
              + " messages a second (limits.maxMessagesPerSecond)");
    }
    if (size > 0 && !bytes.tryTake(size, nowNanos)) {
      return Refusal.of(
          ErrorCode.RATE_LIMITED,
          "over " + limits.maxBytesPerSecond() + " bytes a second (limits.maxBytesPerSecond)");
    }
    return null;
  }
}
