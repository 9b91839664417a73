package dev.tickgate.store;

import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.server.Party;
import dev.tickgate.protocol.wire.Decoder;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The version in front of all that nodes store and send each other. Within a version, fields are
 * only added at the end of a record, and readers skip what they do not know.
 */
public final class ClusterFormat {
  public static final int VERSION = 3;

  private ClusterFormat() {}

  public static WireWriter writer() {
    return new WireWriter().u8(VERSION);
  }

  public static WireReader reader(byte[] bytes) {
    WireReader in = new WireReader(bytes);
    int version = in.u8("format");
    if (version != VERSION) {
      throw new IllegalStateException(
          "another node uses cluster format "
              + version
              + ", and this release reads only "
              + VERSION);
    }
    return in;
  }

  /** Writes a protocol message, or none, as one field. */
  public static void writeMessage(WireWriter out, @Nullable Message message) {
    out.raw(message == null ? new byte[] {0} : Encoder.encode(message));
  }

  public static <T extends Message> @Nullable T readMessage(
      WireReader in, Function<WireReader, Message> decoder, Class<T> type) {
    byte[] body = in.bytes("message");
    return body.length == 0 ? null : type.cast(decoder.apply(new WireReader(body)));
  }

  /** Writes a record behind its length, so that it can grow. */
  public static void writeRecord(WireWriter out, Consumer<WireWriter> fields) {
    WireWriter record = new WireWriter();
    fields.accept(record);
    out.bytes(record.toBytes());
  }

  public static <T> T readRecord(WireReader in, Function<WireReader, T> fields) {
    return fields.apply(new WireReader(in.bytes("record")));
  }

  /** Writes a record of at least one byte, or none. */
  public static <T> void writeOptional(
      WireWriter out, @Nullable T value, BiConsumer<WireWriter, T> fields) {
    if (value == null) {
      out.uint(0);
    } else {
      writeRecord(out, record -> fields.accept(record, value));
    }
  }

  public static <T> @Nullable T readOptional(WireReader in, Function<WireReader, T> fields) {
    WireReader record = new WireReader(in.bytes("record"));
    return record.remaining() == 0 ? null : fields.apply(record);
  }

  public static void writeSeats(WireWriter out, List<Seat> seats) {
    out.list(seats, seat -> out.bytes(Encoder.seatFields(seat)));
  }

  public static List<Seat> readSeats(WireReader in) {
    return in.list("seats", () -> readRecord(in, Decoder::seatFields));
  }

  public static WireWriter writeParty(WireWriter out, Party party) {
    return out.str(party.name()).uint(party.size());
  }

  public static Party readParty(WireReader in) {
    return new Party(in.str("party"), in.uint("partySize"));
  }

  /** Writes bytes that may be empty, or none. */
  public static void writeNullable(WireWriter out, byte @Nullable [] bytes) {
    writeOptional(out, bytes, WireWriter::bytes);
  }

  public static byte @Nullable [] readNullable(WireReader in) {
    return readOptional(in, record -> record.bytes("bytes"));
  }
}
