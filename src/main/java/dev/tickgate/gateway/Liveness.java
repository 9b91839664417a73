package dev.tickgate.gateway;

import dev.tickgate.config.Values;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.protocol.wire.Message.Refusal;
import java.util.Optional;

/** Pings a quiet client, and says when it has been quiet, or has read nothing, for too long. */
final class Liveness {
  private static final byte[] PING = Encoder.encode(new Ping(new byte[0]));

  private final long idleNanos;
  private final Outbox outbox;
  private long heardNanos;
  private long pingedNanos;

  Liveness(long idleNanos, Outbox outbox) {
    this.idleNanos = idleNanos;
    this.outbox = outbox;
  }

  static Refusal timedOut(String what, long spanNanos, String setting) {
    return Refusal.of(
        ErrorCode.TIMED_OUT,
        what + " " + Values.formatDuration(spanNanos) + " (limits." + setting + ")");
  }

  void onHeard(long nowNanos) {
    heardNanos = nowNanos;
  }

  Optional<Refusal> check(long nowNanos) {
    if (nowNanos - heardNanos >= idleNanos) {
      return Optional.of(timedOut("nothing came from the client for", idleNanos, "idleTimeout"));
    }
    if (nowNanos - outbox.stuckSinceNanos() >= idleNanos) {
      return Optional.of(timedOut("the client has read nothing for", idleNanos, "idleTimeout"));
    }
    if (nowNanos - Math.max(heardNanos, pingedNanos) >= idleNanos / 3) {
      pingedNanos = nowNanos;
      outbox.add(PING);
    }
    return Optional.empty();
  }
}
