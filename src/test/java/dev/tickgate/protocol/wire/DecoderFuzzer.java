package dev.tickgate.protocol.wire;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Jazzer's target: any bytes either decode to messages that survive a round trip, or are refused.
 */
public final class DecoderFuzzer {
  private DecoderFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    check(data, Decoder::fromClient);
    check(data, Decoder::fromServer);
  }

  static List<Message> decodeAll(
      byte[] data, int chunkSize, Function<WireReader, Message> decoder) {
    MessageSplitter splitter = new MessageSplitter(Wire.MAX_CLIENT_MESSAGE_BYTES);
    List<Message> messages = new ArrayList<>();
    for (int from = 0; from < data.length; from += chunkSize) {
      splitter.append(Arrays.copyOfRange(data, from, Math.min(data.length, from + chunkSize)));
      Stream.generate(splitter::next)
          .takeWhile(Objects::nonNull)
          .map(decoder)
          .forEach(messages::add);
    }
    return messages;
  }

  private static void check(byte[] data, Function<WireReader, Message> decoder) {
    List<Message> messages;
    try {
      messages = decodeAll(data, 1 + data.length % 61, decoder);
    } catch (WireException refused) {
      return;
    }
    for (Message message : messages) {
      byte[] bytes = Encoder.encode(message);
      if (!Arrays.equals(bytes, Encoder.encode(decodeAll(bytes, bytes.length, decoder).get(0)))) {
        throw new AssertionError("changed in a round trip: " + message);
      }
    }
  }
}
