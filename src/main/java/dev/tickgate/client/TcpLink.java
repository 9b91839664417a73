package dev.tickgate.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;

/** A connection over plain TCP. */
final class TcpLink extends Link {
  private final Socket socket = new Socket();

  TcpLink(URI uri, Events events) {
    super(uri, events);
  }

  @Override
  void connect() throws IOException {
    socket.setTcpNoDelay(true);
    // The core closes a link that takes too long to open.
    socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()));
    startDaemon("tickgate-reader", this::read);
  }

  @Override
  void write(byte[] messages) throws IOException {
    socket.getOutputStream().write(messages);
  }

  @Override
  void abort() {
    try {
      socket.close();
    } catch (IOException e) {
      // Nothing more can be done for a socket that does not even close.
    }
  }

  private void read() {
    byte[] buffer = new byte[16 << 10];
    try {
      InputStream in = socket.getInputStream();
      int count;
      while ((count = in.read(buffer)) >= 0) {
        events.onBytes(Arrays.copyOf(buffer, count));
      }
      events.onClosed("the server closed the connection");
    } catch (IOException e) {
      events.onFailed(e);
    }
  }
}
