package dev.tickgate.gateway.transport;

import io.netty.channel.IoEvent;
import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoEvent;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.unix.FileDescriptor;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a connection read its own socket when epoll says that it has bytes. Netty's way there leads
 * through a dozen objects for each connection, and every one of them is a cache miss on every
 * input. All else, errors and the end of the stream included, is still Netty's.
 */
final class DirectReads {
  static final int MAX_BYTES = 64 << 10;

  private static final Logger LOG = LoggerFactory.getLogger(DirectReads.class);
  private static final FastThreadLocal<Map<FileDescriptor, Shortcut>> REGISTERED =
      new FastThreadLocal<>() {
        @Override
        protected Map<FileDescriptor, Shortcut> initialValue() {
          return new HashMap<>();
        }
      };

  /** Takes the first bytes of an array that is its own only during the call. */
  interface Reader {
    void onBytes(byte[] bytes, int count);
  }

  private DirectReads() {}

  /** Gives event loops that allow direct reads. */
  static IoHandlerFactory around(IoHandlerFactory epoll) {
    return executor -> new Handler(epoll.newHandler(executor));
  }

  /** From now on {@code reader} gets most of what arrives. Null ends that. */
  static void divert(io.netty.channel.unix.Socket socket, @Nullable Reader reader) {
    Shortcut shortcut = REGISTERED.get().get(socket);
    if (shortcut != null) {
      shortcut.socket = socket;
      shortcut.reader = reader;
    }
  }

  /** Returns whether that socket is on this thread, and its loop allows direct reads. */
  static boolean allows(FileDescriptor socket) {
    return REGISTERED.get().containsKey(socket);
  }

  private static final class Shortcut implements EpollIoHandle {
    private final EpollIoHandle netty;
    private final Handler loop;
    private io.netty.channel.unix.@Nullable Socket socket;
    private @Nullable Reader reader;

    Shortcut(EpollIoHandle netty, Handler loop) {
      this.netty = netty;
      this.loop = loop;
    }

    @Override
    public void handle(IoRegistration registration, IoEvent event) {
      Reader to = reader;
      int count =
          to != null && ((EpollIoEvent) event).ops().equals(EpollIoOps.EPOLLIN) ? receive() : 0;
      if (to != null && count > 0) {
        // If there is more, epoll says so again.
        deliver(to, count);
      } else {
        netty.handle(registration, event);
      }
    }

    /**
     * Netty would take an exception for a fault of epoll's, and stop the whole loop for a second.
     */
    private void deliver(Reader to, int count) {
      loop.received.get(0, loop.bytes, 0, count);
      try {
        to.onBytes(loop.bytes, count);
      } catch (RuntimeException bug) {
        LOG.error("A read hit a server fault", bug);
        close();
      }
    }

    private int receive() {
      try {
        return socket != null && socket.isOpen()
            ? socket.recv(loop.received, 0, loop.bytes.length)
            : 0;
      } catch (IOException e) {
        // Netty finds the stream ended, and closes the channel.
        return 0;
      }
    }

    @Override
    public FileDescriptor fd() {
      return netty.fd();
    }

    @Override
    public void registered() {
      REGISTERED.get().put(fd(), this);
      netty.registered();
    }

    @Override
    public void unregistered() {
      REGISTERED.get().remove(fd(), this);
      netty.unregistered();
    }

    @Override
    public void close() {
      try {
        netty.close();
      } catch (Exception e) {
        LOG.debug("A socket did not close: {}", e.toString());
      }
    }
  }

  /** Netty's epoll, with a shortcut in front of every socket. */
  private static final class Handler implements IoHandler {
    private final byte[] bytes = new byte[MAX_BYTES];
    private final ByteBuffer received = ByteBuffer.allocateDirect(bytes.length);
    private final IoHandler epoll;

    Handler(IoHandler epoll) {
      this.epoll = epoll;
    }

    @Override
    public IoRegistration register(IoHandle handle) throws Exception {
      return epoll.register(new Shortcut((EpollIoHandle) handle, this));
    }

    @Override
    public void initialize() {
      epoll.initialize();
    }

    @Override
    public int run(IoHandlerContext context) {
      return epoll.run(context);
    }

    @Override
    public void prepareToDestroy() {
      epoll.prepareToDestroy();
    }

    @Override
    public void destroy() {
      epoll.destroy();
    }

    @Override
    public void wakeup() {
      epoll.wakeup();
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> type) {
      return epoll.isCompatible(type);
    }
  }
}
