package dev.tickgate.gateway.transport;

import static java.util.Objects.requireNonNull;

import dev.tickgate.gateway.Gateway;
import dev.tickgate.gateway.udp.UdpEndpoint;
import dev.tickgate.gateway.udp.UdpServices;
import dev.tickgate.memory.PendingSockets;
import dev.tickgate.protocol.udp.Datagrams;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.unix.UnixChannelOption;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects a {@link UdpEndpoint} to a socket. It uses Netty directly, as Vert.x neither tells the
 * size of the buffer that it got nor bounds what waits to be sent.
 */
public final class UdpPort extends SimpleChannelInboundHandler<DatagramPacket> {
  /** Linux's default of about 200 KiB overflows when a hundred clients send in one instant. */
  public static final int WANTED_BUFFER_BYTES = 4 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(UdpPort.class);

  // Netty's 16 are too few: a busy loop has about one turn in a millisecond.
  private static final int MAX_DATAGRAMS_PER_TURN = 512;
  private static final int BATCH_DATAGRAMS = 32;
  // A datagram that is too long must not be cut to a length that is allowed.
  private static final int SLOT_BYTES = Datagrams.MAX_BYTES + 1;

  private final Runnable flush = this::flush;

  private final UdpEndpoint endpoint;
  private @Nullable Channel channel;
  private int unflushed;

  private UdpPort(Gateway gateway, UdpServices services, PendingSockets pending) {
    endpoint = new UdpEndpoint(gateway, services, pending, this::send);
  }

  /** Returns whether each loop can have a socket, among which the kernel shares out the clients. */
  public static boolean canBeShared() {
    return Epoll.isAvailable();
  }

  /** Gives the size of the receive buffer that the system has granted. */
  static Future<Integer> bind(
      EventLoop loop,
      InetSocketAddress address,
      Gateway gateway,
      UdpServices services,
      PendingSockets pending) {
    int perRead = canBeShared() ? BATCH_DATAGRAMS : 1;
    Bootstrap bootstrap =
        new Bootstrap()
            .group(loop)
            .option(ChannelOption.SO_RCVBUF, WANTED_BUFFER_BYTES)
            .option(ChannelOption.SO_SNDBUF, WANTED_BUFFER_BYTES)
            .option(
                ChannelOption.RECVBUF_ALLOCATOR,
                new FixedRecvByteBufAllocator(perRead * SLOT_BYTES)
                    .maxMessagesPerRead(MAX_DATAGRAMS_PER_TURN))
            .handler(new UdpPort(gateway, services, pending));
    if (canBeShared()) {
      bootstrap
          .channel(EpollDatagramChannel.class)
          .option(UnixChannelOption.SO_REUSEPORT, true)
          .option(EpollChannelOption.MAX_DATAGRAM_PAYLOAD_SIZE, SLOT_BYTES);
    } else {
      bootstrap.channel(NioDatagramChannel.class);
    }
    Promise<Integer> granted = Promise.promise();
    ChannelFuture binding = bootstrap.bind(address);
    var unused =
        binding.addListener(
            done -> {
              if (done.isSuccess()) {
                int bytes = binding.channel().config().getOption(ChannelOption.SO_RCVBUF);
                // Linux reports twice what it has granted, which the JDK corrects and Netty does
                // not.
                granted.complete(canBeShared() ? bytes / 2 : bytes);
              } else {
                granted.fail(done.cause());
              }
            });
    return granted.future();
  }

  @Override
  public void handlerAdded(ChannelHandlerContext own) {
    channel = own.channel();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext own, DatagramPacket packet) {
    try {
      endpoint.onDatagram(packet.sender(), ByteBufUtil.getBytes(packet.content()));
    } catch (RuntimeException bug) {
      LOG.error("A datagram hit a server fault", bug);
    }
  }

  /** An error here is about one peer, such as an ICMP message, and the port serves on. */
  @Override
  public void exceptionCaught(ChannelHandlerContext own, Throwable failure) {
    LOG.debug("The UDP port had an error: {}", failure.toString());
  }

  /** A datagram that finds the socket full is lost, as it could be anywhere on its way. */
  private void send(InetSocketAddress to, byte[] datagram) {
    if (channel != null && channel.isWritable()) {
      ByteBuf bytes = channel.alloc().directBuffer(datagram.length).writeBytes(datagram);
      var unused = channel.write(new DatagramPacket(bytes, to), channel.voidPromise());
      if (++unflushed == BATCH_DATAGRAMS) {
        flush();
      } else if (unflushed == 1) {
        channel.eventLoop().execute(flush);
      }
    }
  }

  private void flush() {
    unflushed = 0;
    requireNonNull(channel).flush();
  }
}
