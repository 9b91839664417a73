package dev.tickgate.bench;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.internal.ContextInternal;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One player's UDP socket. It is connected, which Vert.x's own cannot be. */
final class DatagramLink extends SimpleChannelInboundHandler<DatagramPacket> {
  private final Context context;
  private final Consumer<byte[]> onDatagram;
  private final Consumer<Throwable> onFailure;
  private @Nullable Channel channel;

  DatagramLink(Context context, Consumer<byte[]> onDatagram, Consumer<Throwable> onFailure) {
    this.context = context;
    this.onDatagram = onDatagram;
    this.onFailure = onFailure;
  }

  Future<?> connect(InetSocketAddress server) {
    ContextInternal loop = (ContextInternal) context;
    Promise<Channel> connected = loop.promise();
    ChannelFuture connecting =
        new Bootstrap()
            .group(loop.nettyEventLoop())
            .channel(
                context.owner().isNativeTransportEnabled()
                    ? EpollDatagramChannel.class
                    : NioDatagramChannel.class)
            .handler(this)
            .connect(server);
    channel = connecting.channel();
    var unused =
        connecting.addListener(done -> connected.complete(connecting.channel(), done.cause()));
    return connected.future();
  }

  /** A failure goes to {@link #exceptionCaught}. */
  void send(byte[] datagram) {
    var unused =
        requireNonNull(channel)
            .writeAndFlush(Unpooled.wrappedBuffer(datagram), channel.voidPromise());
  }

  void close() {
    var unused = requireNonNull(channel).close();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext own, DatagramPacket packet) {
    byte[] datagram = ByteBufUtil.getBytes(packet.content());
    // Timers that the player sets belong to the context that is current.
    ((ContextInternal) context).dispatch(datagram, onDatagram::accept);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext own, Throwable failure) {
    onFailure.accept(failure);
  }
}
