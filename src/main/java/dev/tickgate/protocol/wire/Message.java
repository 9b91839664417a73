package dev.tickgate.protocol.wire;

import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.Seat;
import java.util.List;

/** One protocol message. docs/protocol.md explains each field. */
public sealed interface Message {
  record Hello(
      String room,
      String profile,
      String player,
      boolean spectator,
      byte[] key,
      String ticket,
      String match,
      int fromFrame,
      byte[] data,
      Tail tail)
      implements Message {
    public Hello(
        String room,
        String profile,
        String player,
        boolean spectator,
        byte[] key,
        String ticket,
        String match,
        int fromFrame,
        byte[] data) {
      this(room, profile, player, spectator, key, ticket, match, fromFrame, data, Tail.NONE);
    }

    public Hello withoutTicket() {
      return new Hello(room, profile, player, spectator, key, "", match, fromFrame, data, tail);
    }

    /** Leaves out the key and the ticket, which must never reach a log. */
    @Override
    public String toString() {
      return "Hello[room=" + room + ", player=" + player + ", fromFrame=" + fromFrame + "]";
    }
  }

  /** The CRC-32 of the {@code count} frames before a HELLO's {@code fromFrame}. */
  record Tail(int count, int crc) {
    public static final Tail NONE = new Tail(0, 0);
  }

  record Input(int seq, List<byte[]> payloads) implements Message {
    public int payloadBytes() {
      int total = 0;
      for (byte[] payload : payloads) {
        total += payload.length;
      }
      return total;
    }
  }

  record Resend(int from, int count) implements Message {}

  record Checksum(int seq, byte[] hash) implements Message {}

  record Leave() implements Message {}

  record Ping(byte[] data) implements Message {}

  record Pong(byte[] data) implements Message {}

  record Welcome(
      String match,
      String room,
      int slot,
      int nextInput,
      int head,
      int tickRateMilliHz,
      Pacing pacing,
      int maxPlayers,
      int maxInputBytes,
      int maxInputLead,
      int lateWindow,
      int idleTimeoutMs,
      int reconnectWindowMs,
      String player)
      implements Message {
    public boolean isSpectator() {
      return slot == Wire.SPECTATOR_SLOT;
    }
  }

  record Roster(List<Seat> seats) implements Message {}

  record Start(long seed, byte[] data, List<Seat> seats) implements Message {}

  record FrameMessage(Frame frame) implements Message {}

  record Timing(int head, int marginMs) implements Message {}

  record SlotHash(int slot, byte[] hash) {}

  record HashMismatch(int seq, List<SlotHash> hashes) implements Message {}

  record Move(String url) implements Message {}

  record End(int frames, int reason) implements Message {}

  /** The ERROR message. */
  record Refusal(int code, boolean retry, String text) implements Message {
    public static Refusal of(ErrorCode code, String text) {
      return new Refusal(code.code(), code.isRetryable(), text);
    }
  }

  /** A type that this side does not know, and skips. */
  record Unknown(int type) implements Message {}
}
