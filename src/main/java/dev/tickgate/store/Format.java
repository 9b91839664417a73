package dev.tickgate.store;

import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The version in front of all that nodes store and send each other. Within a version, fields are
 * only added at the end of a record, and readers skip what they do not know.
 */
public final class Format {
  private static final int VERSION = 1;

  private Format() {}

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
}
