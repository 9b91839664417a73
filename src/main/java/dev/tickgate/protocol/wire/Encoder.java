package dev.tickgate.protocol.wire;

import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.FrameMessage;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Input;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Move;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.protocol.wire.Message.Pong;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Resend;
import dev.tickgate.protocol.wire.Message.Roster;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Timing;
import dev.tickgate.protocol.wire.Message.Unknown;
import dev.tickgate.protocol.wire.Message.Welcome;
import java.nio.ByteBuffer;

/** Turns messages into bytes. */
public final class Encoder {
  private Encoder() {}

  /** Returns the whole message, its length included. */
  public static byte[] encode(Message message) {
    WireWriter out = new WireWriter();
    if (message instanceof FrameMessage m) {
      out.u8(Wire.FRAME).uint(m.frame().seq());
      out.list(m.frame().entries(), e -> out.u8(e.kind()).u8(e.slot()).bytes(e.body()));
    } else if (message instanceof Input m) {
      out.u8(Wire.INPUT).uint(m.seq()).list(m.payloads(), out::bytes);
    } else if (message instanceof Timing m) {
      out.u8(Wire.TIMING).uint(m.head()).sint(m.marginMs());
    } else if (message instanceof Checksum m) {
      out.u8(Wire.CHECKSUM).uint(m.seq()).bytes(m.hash());
    } else if (message instanceof Ping m) {
      out.u8(Wire.PING).bytes(m.data());
    } else if (message instanceof Pong m) {
      out.u8(Wire.PONG).bytes(m.data());
    } else if (message instanceof Hello m) {
      out.u8(Wire.HELLO).uint(Wire.VERSION).str(m.room()).str(m.profile()).str(m.player());
      out.bool(m.spectator()).bytes(m.key()).str(m.ticket()).str(m.match());
      out.uint(m.fromFrame()).bytes(m.data());
      if (m.tail().count() > 0) {
        out.uint(m.tail().count())
            .bytes(ByteBuffer.allocate(Integer.BYTES).putInt(m.tail().crc()).array());
      }
    } else if (message instanceof Resend m) {
      out.u8(Wire.RESEND).uint(m.from()).uint(m.count());
    } else if (message instanceof Leave) {
      out.u8(Wire.LEAVE);
    } else if (message instanceof Welcome m) {
      out.u8(Wire.WELCOME).str(m.match()).str(m.room()).u8(m.slot()).uint(m.nextInput());
      out.uint(m.head()).uint(m.tickRateMilliHz()).bool(m.pacing() == Pacing.FIXED);
      out.u8(m.maxPlayers()).uint(m.maxInputBytes()).uint(m.maxInputLead()).uint(m.lateWindow());
      out.uint(m.idleTimeoutMs()).uint(m.reconnectWindowMs()).str(m.player());
    } else if (message instanceof Roster m) {
      out.u8(Wire.ROSTER).list(m.seats(), seat -> out.bytes(seatFields(seat)));
    } else if (message instanceof Start m) {
      out.u8(Wire.START).bytes(ByteBuffer.allocate(Long.BYTES).putLong(m.seed()).array());
      out.bytes(m.data()).list(m.seats(), seat -> out.bytes(seatFields(seat)));
    } else if (message instanceof HashMismatch m) {
      out.u8(Wire.DESYNC).uint(m.seq()).list(m.hashes(), h -> out.u8(h.slot()).bytes(h.hash()));
    } else if (message instanceof Move m) {
      out.u8(Wire.MOVE).str(m.url());
    } else if (message instanceof End m) {
      out.u8(Wire.END).uint(m.frames()).u8(m.reason());
    } else if (message instanceof Refusal m) {
      out.u8(Wire.ERROR).uint(m.code()).bool(m.retry()).str(m.text());
    } else {
      out.u8(((Unknown) message).type());
    }
    return out.toMessage();
  }

  public static byte[] seatFields(Seat seat) {
    return new WireWriter()
        .u8(seat.slot())
        .str(seat.player())
        .bool(seat.connected())
        .bytes(seat.data())
        .toBytes();
  }
}
