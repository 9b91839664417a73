package dev.tickgate.protocol.server;

import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Input;

/** Estimates what a message takes of the heap while it waits. */
public final class HeapSize {
  public static final int MESSAGE_OVERHEAD_BYTES = 128;

  private HeapSize() {}

  /** As an object, which is how a gateway of a cluster keeps it. */
  public static int of(InputView input) {
    return ofInput(input.payloadCount(), input.payloadBytes());
  }

  public static int of(Message message, int wireBytes) {
    return message instanceof Input input
        ? ofInput(input.payloads().size(), input.payloadBytes())
        : wireBytes + MESSAGE_OVERHEAD_BYTES;
  }

  /** For small payloads that is mostly their objects. */
  private static int ofInput(int payloads, int bytes) {
    return 96 + 24 * payloads + bytes;
  }
}
