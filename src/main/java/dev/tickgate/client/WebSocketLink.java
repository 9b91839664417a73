package dev.tickgate.client;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection over WebSocket. */
final class WebSocketLink extends Link implements WebSocket.Listener {

  // The JDK cannot cancel a handshake, so one that the core has given up on ends by this.
  private static final Duration HANDSHAKE_TIMEOUT = ofSeconds(15);

  private final Supplier<HttpClient> client;
  private volatile @Nullable WebSocket socket;
  private volatile boolean aborted;

  WebSocketLink(URI uri, Events events, Supplier<HttpClient> client) {
    super(uri, events);
    this.client = client;
  }

  @Override
  void connect() throws InterruptedException, ExecutionException {
    socket =
        client
            .get()
            .newWebSocketBuilder()
            .connectTimeout(HANDSHAKE_TIMEOUT)
            .buildAsync(uri, this)
            .get();
  }

  @Override
  void write(byte[] messages) throws InterruptedException, ExecutionException {
    requireNonNull(socket).sendBinary(ByteBuffer.wrap(messages), true).get();
  }

  @Override
  void abort() {
    aborted = true;
    WebSocket open = socket;
    if (open != null) {
      open.abort();
    }
  }

  @Override
  public void onOpen(WebSocket opened) {
    socket = opened;
    if (aborted) {
      opened.abort();
    } else {
      opened.request(Long.MAX_VALUE);
    }
  }

  @Override
  public @Nullable CompletionStage<?> onBinary(WebSocket from, ByteBuffer data, boolean last) {
    byte[] bytes = new byte[data.remaining()];
    data.get(bytes);
    events.onBytes(bytes);
    return null;
  }

  @Override
  public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    events.onClosed("the server closed the connection");
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable failure) {
    events.onFailed(failure);
  }
}
