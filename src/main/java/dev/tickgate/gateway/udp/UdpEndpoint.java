package dev.tickgate.gateway.udp;

import dev.tickgate.gateway.Gateway;
import dev.tickgate.gateway.udp.UdpMetrics.Drop;
import dev.tickgate.memory.PendingSockets;
import dev.tickgate.protocol.udp.DatagramStream;
import dev.tickgate.protocol.udp.Handshake;
import dev.tickgate.protocol.udp.SegmentCipher;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One gateway's UDP socket, without the I/O. It answers handshakes and hands other datagrams to
 * their connections. What it cannot use gets no answer.
 */
public final class UdpEndpoint {
  final Gateway gateway;
  final UdpMetrics metrics;
  final Tokens tokens;
  final UdpTimers timers;
  private final PendingSockets pending;
  private final BiConsumer<InetSocketAddress, byte[]> network;
  private final SpentTokens spent = new SpentTokens();
  private final Map<Long, UdpSocket> sockets = new HashMap<>();
  private Cookies cookies;

  public UdpEndpoint(
      Gateway gateway,
      UdpServices services,
      PendingSockets pending,
      BiConsumer<InetSocketAddress, byte[]> network) {
    this.gateway = gateway;
    this.metrics = services.metrics();
    this.tokens = new Tokens(services.key(), services.clock(), gateway.random);
    this.cookies = new Cookies(gateway.random);
    this.timers = new UdpTimers(gateway.loop);
    this.pending = pending;
    this.network = network;
  }

  public void onDatagram(InetSocketAddress from, byte[] datagram) {
    metrics.received.increment();
    OptionalLong id = SegmentCipher.connectionIdOf(datagram);
    Drop drop = id.isPresent() ? onData(from, id.getAsLong(), datagram) : onRequest(from, datagram);
    if (drop != null) {
      metrics.count(drop);
    }
  }

  void forget(long connectionId) {
    sockets.remove(connectionId);
  }

  private @Nullable Drop onData(InetSocketAddress from, long id, byte[] datagram) {
    UdpSocket socket = sockets.get(id);
    // A client whose address has changed resumes, which proves the new one.
    if (socket == null || !socket.client.equals(from)) {
      return Drop.UNKNOWN_CONNECTION;
    }
    return socket.onDatagram(datagram);
  }

  private @Nullable Drop onRequest(InetSocketAddress from, byte[] datagram) {
    Handshake.Request request = Handshake.parseRequest(datagram);
    if (request == null || !Tokens.isWellFormed(request.token())) {
      return Drop.MALFORMED;
    }
    Handshake handshake = new Handshake(tokens.secretOf(request.token()), request.nonce());
    if (!handshake.isFromClient(datagram)) {
      return Drop.UNAUTHENTIC;
    }
    if (tokens.hasExpired(request.token())) {
      return Drop.EXPIRED;
    }
    long nowNanos = gateway.loop.nowNanos();
    byte[] cookie = request.cookie();
    if (cookie != null) {
      return cookies.isValid(cookie, from, request, nowNanos)
          ? onOpen(from, handshake, request.token(), cookie)
          : Drop.REPLAYED;
    }
    if (spent.contains(request.token())) {
      return Drop.REPLAYED;
    }
    send(from, handshake.cookie(cookies.issue(from, request, nowNanos)));
    return null;
  }

  private @Nullable Drop onOpen(
      InetSocketAddress from, Handshake handshake, byte[] token, byte[] cookie) {
    SegmentCipher incoming = handshake.clientCipher(cookie);
    UdpSocket known = sockets.get(incoming.connectionId);
    if (known != null) {
      return known.onRepeatedOpen() ? null : Drop.REPLAYED;
    }
    if (spent.contains(token)) {
      return Drop.REPLAYED;
    }
    if (spent.add(token, gateway.loop.nowNanos())) {
      // Refusing instead would let one player's flood of tokens keep everyone else off UDP.
      cookies = new Cookies(gateway.random);
    }
    DatagramStream stream =
        new DatagramStream(
            handshake.serverCipher(cookie), incoming, datagram -> send(from, datagram));
    UdpSocket socket = new UdpSocket(this, incoming.connectionId, from, token, stream);
    sockets.put(incoming.connectionId, socket);
    socket.open(pending);
    return null;
  }

  private void send(InetSocketAddress to, byte[] datagram) {
    metrics.sent.increment();
    network.accept(to, datagram);
  }
}
