package dev.tickgate.gateway;

import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.server.HeapSize;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Pong;
import dev.tickgate.protocol.wire.Message.Probe;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Resend;
import dev.tickgate.protocol.wire.Message.UdpOffer;
import dev.tickgate.protocol.wire.Message.UdpWanted;
import dev.tickgate.protocol.wire.Message.Unknown;
import dev.tickgate.protocol.wire.Message.Welcome;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes what one admitted client sends to where it is dealt with: this gateway, or its room's host.
 */
final class RequestForwarder {
  private static final Refusal SECOND_HELLO =
      Refusal.of(
          ErrorCode.BAD_REQUEST, "HELLO was sent a second time; open a new connection for it");
  // Each offer can open a socket, and takes a place among the spent tokens.
  private static final long MIN_OFFER_INTERVAL_NANOS = 500_000_000;

  private final Gateway gateway;
  private final SendBuffer sendBuffer;
  private @Nullable Welcome seat;
  private long nextOfferNanos;
  private int recentBytes;

  RequestForwarder(Gateway gateway, SendBuffer sendBuffer) {
    this.gateway = gateway;
    this.sendBuffer = sendBuffer;
  }

  void onWelcome(Welcome welcome, Transport transport) {
    seat = transport == Transport.UDP ? null : welcome;
  }

  /** Returns why the connection cannot go on, or null. */
  @Nullable Refusal forward(Message message, int wireBytes, Attachment from) {
    if (message instanceof Resend resend) {
      from.cursor.resend(resend);
    } else if (message instanceof UdpWanted) {
      offerUdp();
    } else if (message instanceof Hello) {
      return SECOND_HELLO;
    } else if (!(message instanceof Pong
        || message instanceof Probe
        || message instanceof Unknown)) {
      int heapBytes = HeapSize.of(message, wireBytes);
      recentBytes += heapBytes;
      return from.forward(message, heapBytes, recentBytes);
    }
    return null;
  }

  /** As for any other message. */
  @Nullable Refusal forward(InputView input, Attachment from) {
    recentBytes += HeapSize.of(input);
    return from.forward(input, recentBytes);
  }

  void onSweep() {
    recentBytes = 0;
  }

  private void offerUdp() {
    Function<Welcome, UdpOffer> offers = gateway.udpOffers();
    if (offers != null && seat != null && gateway.turnNanos() >= nextOfferNanos) {
      nextOfferNanos = gateway.turnNanos() + MIN_OFFER_INTERVAL_NANOS;
      sendBuffer.add(offers.apply(seat));
    }
  }
}
