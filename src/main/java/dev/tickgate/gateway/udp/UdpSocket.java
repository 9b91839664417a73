package dev.tickgate.gateway.udp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.bus.Loop;
import dev.tickgate.gateway.Connection;
import dev.tickgate.gateway.Socket;
import dev.tickgate.gateway.Transport;
import dev.tickgate.gateway.udp.UdpMetrics.Drop;
import dev.tickgate.memory.PendingSockets;
import dev.tickgate.protocol.server.TokenBucket;
import dev.tickgate.protocol.udp.DatagramStream;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.Nanos;
import java.net.InetSocketAddress;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A client on UDP, whose address has been proved. */
final class UdpSocket implements Socket {
  // As in a kernel's buffer, this much counts as taken before it is acknowledged.
  private static final int BUFFERED_BYTES = 16 << 10;
  // The ciphers and the log of sent datagrams.
  private static final int STATE_BYTES = 4096;
  // Datagrams without a new message pass no other limit, and each can ask for an answer.
  private static final int MAX_DATAGRAMS_PER_SECOND = 2000;
  private static final long IGNORE_NANOS = MILLISECONDS.toNanos(100);
  private static final long LOSS_SAMPLE_NANOS = SECONDS.toNanos(1);

  final InetSocketAddress client;
  private final UdpEndpoint endpoint;
  private final Loop loop;
  private final long id;
  private final byte[] token;
  private final DatagramStream stream;
  private final int timer;
  private final TokenBucket allowance =
      new TokenBucket(MAX_DATAGRAMS_PER_SECOND, MAX_DATAGRAMS_PER_SECOND);
  private long ignoredUntilNanos;
  private @Nullable Connection connection;
  private IntConsumer onTaken = count -> {};
  private int untakenBytes;
  private long lossSampleNanos = Nanos.NEVER;
  private boolean heard;
  private boolean reading = true;
  private boolean closed;

  UdpSocket(
      UdpEndpoint endpoint,
      long id,
      InetSocketAddress client,
      byte[] token,
      DatagramStream stream) {
    this.endpoint = endpoint;
    this.loop = endpoint.gateway.loop;
    this.id = id;
    this.client = client;
    this.token = token;
    this.stream = stream;
    this.timer = endpoint.timers.add(this::flush);
  }

  void open(PendingSockets pending) {
    connection = endpoint.gateway.open(this, Transport.UDP, pending.add(because -> close()));
    onRepeatedOpen();
  }

  /** Returns false if the client has had its answer, so that this can only be a copy. */
  boolean onRepeatedOpen() {
    if (!heard) {
      stream.acknowledgeAtOnce();
      flush();
    }
    return !heard;
  }

  /** Returns why the datagram was not used, or null. */
  @Nullable Drop onDatagram(byte[] datagram) {
    long nowNanos = loop.nowNanos();
    if (!reading || nowNanos < ignoredUntilNanos) {
      return Drop.NO_ROOM;
    }
    byte[] fresh = stream.receive(datagram, Nanos.toWholeMillis(nowNanos));
    if (fresh == null) {
      return stream.isAuthentic(datagram) ? Drop.REPLAYED : Drop.UNAUTHENTIC;
    }
    heard = true;
    // Charged only after the tag has passed, or a stranger could use up this client's allowance.
    if (!allowance.tryTake(1, nowNanos)) {
      ignoredUntilNanos = nowNanos + IGNORE_NANOS;
    }
    if (fresh.length > 0) {
      requireNonNull(connection).onBytes(fresh);
    }
    if (stream.receiveBufferBytes() > 0) {
      requireNonNull(connection).countBuffers();
    }
    if (nowNanos >= lossSampleNanos) {
      lossSampleNanos = nowNanos + LOSS_SAMPLE_NANOS;
      endpoint.metrics.lossPercent.record(100 * stream.loss());
    }
    flush(nowNanos);
    return null;
  }

  @Override
  public boolean allows(Hello hello) {
    return endpoint.tokens.isFor(
        token, new Tokens.Seat(hello.match(), hello.player(), hello.spectator()));
  }

  @Override
  public void onWelcome(Welcome welcome) {
    stream.setTickRate(welcome.tickRateMilliHz());
    lossSampleNanos = loop.nowNanos() + LOSS_SAMPLE_NANOS;
  }

  @Override
  public void write(byte[] messages, IntConsumer onTaken) {
    this.onTaken = onTaken;
    untakenBytes += messages.length;
    stream.write(messages);
    flush();
  }

  @Override
  public String address() {
    return client.getAddress().getHostAddress();
  }

  @Override
  public void setReading(boolean reading) {
    this.reading = reading;
  }

  @Override
  public long undecodedBytes() {
    return (long) STATE_BYTES + stream.receiveBufferBytes();
  }

  @Override
  public long queuedBytes() {
    return stream.sendBufferBytes();
  }

  @Override
  public void finish() {
    stream.finish();
    flush();
  }

  @Override
  public void close() {
    if (!closed) {
      stream.reset();
      release();
    }
  }

  private void flush() {
    flush(loop.nowNanos());
  }

  private void flush(long nowNanos) {
    if (closed) {
      return;
    }
    stream.flush(Nanos.toWholeMillis(nowNanos));
    if (stream.hasEnded()) {
      release();
      return;
    }
    endpoint.timers.set(timer, Nanos.ofMillis(stream.deadlineMs()));
    int taken = untakenBytes - Math.max(0, stream.unackedBytes() - BUFFERED_BYTES);
    if (taken > 0) {
      untakenBytes -= taken;
      onTaken.accept(taken);
    }
  }

  private void release() {
    closed = true;
    endpoint.forget(id);
    endpoint.timers.remove(timer);
    // Later, as from any other socket: the connection may be in the middle of a step.
    loop.execute(() -> requireNonNull(connection).onClosed());
  }
}
