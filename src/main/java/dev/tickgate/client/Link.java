package dev.tickgate.client;

import static java.util.Objects.requireNonNull;

import dev.tickgate.client.core.ClientCore;
import java.io.IOException;
import java.net.URI;
import java.net.http.WebSocketHandshakeException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection, with a thread that opens it and writes to it, so that the game never waits. */
abstract class Link {
  // Far more than a resume sends; a link this far behind is as good as lost.
  private static final int MAX_QUEUED_BYTES = 32 << 20;

  /** Passes what happens on a link to the core. */
  record Events(int link, Consumer<ObjLongConsumer<ClientCore>> toCore) {
    void onOpened() {
      toCore.accept((core, nowNanos) -> core.onOpened(link, nowNanos));
    }

    void onBytes(byte[] bytes) {
      toCore.accept((core, nowNanos) -> core.onBytes(link, bytes, nowNanos));
    }

    void onClosed(String cause) {
      toCore.accept((core, nowNanos) -> core.onClosed(link, cause, nowNanos));
    }

    void onFailed(Throwable failure) {
      Throwable cause =
          failure instanceof ExecutionException && failure.getCause() != null
              ? failure.getCause()
              : failure;
      Optional<Throwable> distrust =
          Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
              .filter(CertificateException.class::isInstance)
              .findFirst();
      if (distrust.isPresent()) {
        toCore.accept(
            (core, nowNanos) ->
                core.onDistrusted(link, String.valueOf(distrust.get().getMessage()), nowNanos));
        return;
      }
      onClosed(
          cause instanceof WebSocketHandshakeException refused
              ? "the WebSocket upgrade got HTTP "
                  + refused.getResponse().statusCode()
                  + "; a gateway's WebSocket is at /ws on its httpPort"
              : cause.toString());
    }
  }

  final URI uri;
  final Events events;
  private final BlockingQueue<byte[]> queue = new LinkedBlockingQueue<>();
  private final AtomicInteger queuedBytes = new AtomicInteger();
  private @Nullable Thread writer;

  Link(URI uri, Events events) {
    this.uri = uri;
    this.events = events;
  }

  static Thread startDaemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Connects, and begins to pass what arrives to {@link #events}. */
  abstract void connect() throws IOException, InterruptedException, ExecutionException;

  abstract void write(byte[] messages) throws IOException, InterruptedException, ExecutionException;

  /** Closes at once, from any thread. */
  abstract void abort();

  final void start() {
    writer = startDaemon("tickgate-writer", this::connectAndWrite);
  }

  final void send(byte[] messages) {
    if (queuedBytes.get() > MAX_QUEUED_BYTES) {
      close();
    } else {
      queuedBytes.addAndGet(messages.length);
      queue.add(messages);
    }
  }

  final void close() {
    requireNonNull(writer).interrupt();
    abort();
  }

  private void connectAndWrite() {
    try {
      connect();
    } catch (IOException | InterruptedException | ExecutionException | IllegalArgumentException e) {
      abort();
      events.onFailed(e);
      return;
    }
    events.onOpened();
    try {
      while (true) {
        byte[] messages = queue.take();
        write(messages);
        queuedBytes.addAndGet(-messages.length);
      }
    } catch (InterruptedException e) {
      events.onClosed("closed by this client");
    } catch (IOException | ExecutionException e) {
      // The reading side reports the loss, after any ERROR that the server sent before it.
      queue.clear();
    }
  }
}
