package dev.tickgate.bus;

import dev.tickgate.protocol.server.KeptMessage;
import dev.tickgate.protocol.server.Reattachment;
import dev.tickgate.protocol.server.Rematch;
import dev.tickgate.protocol.server.Ticket;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What a gateway tells a host about its connections. */
public sealed interface ToHost {
  /** About one connection. */
  sealed interface OfConnection extends ToHost {
    long connection();
  }

  /**
   * INPUTs of any connections, as bytes: they are most of all mail, and need no objects this way.
   */
  record Inputs(byte[] packed) implements ToHost {
    private static final int LOW_BITS = 31;

    public static void append(WireWriter packed, long connection, InputView input) {
      packed.uint((int) (connection >>> LOW_BITS)).uint((int) connection & Integer.MAX_VALUE);
      input.writeTo(packed);
    }

    /** Points the view at each input in turn, and calls back with its connection. */
    public void forEach(InputView input, LongConsumer onInput) {
      for (WireReader in = new WireReader(packed); in.remaining() > 0; ) {
        long connection = (long) in.uint("connection") << LOW_BITS | in.uint("connection");
        input.readFrom(in);
        onInput.accept(connection);
      }
    }
  }

  /**
   * Asks for a place in the match that the HELLO names, or else in {@code room}.
   *
   * @param rematch what to make the room as, or null
   * @param moved whether the gateway has made this HELLO, for a player whom quick match moves
   */
  record Join(
      long connection,
      Hello hello,
      Ticket ticket,
      String room,
      RoomChoice choice,
      @Nullable Rematch rematch,
      boolean moved,
      Peer peer)
      implements OfConnection {}

  /** Any other message that is for the room. */
  record FromClient(long connection, Message message) implements OfConnection {}

  /** A message that the gateway keeps until it is {@link ToGateway.Confirmed}. */
  record Request(long connection, KeptMessage kept) implements OfConnection {}

  /** Brings a connection that a host has admitted before. The answers are those to a join. */
  record Attach(long connection, Reattachment request, Peer peer) implements OfConnection {}

  record Fetch(long connection, int from, int count) implements OfConnection {}

  record Closed(long connection) implements OfConnection {}

  record FetchSnapshot(long connection, int seq, int offset) implements OfConnection {}

  /** From the admin API, which numbers its calls as a gateway does its connections. */
  record FromAdmin(long connection, AdminCall call) implements OfConnection {}
}
