package dev.tickgate.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** A connection over TCP, with or without TLS. */
final class TcpLink extends Link {
  private static final Pattern HOST_AND_PORT = Pattern.compile("([^@]+):(\\d{1,5})");

  private final Socket socket = new Socket();

  private final @Nullable SSLContext tls;
  // What is read and written. Closing goes to the socket under it, which never waits for a writer.
  private volatile Socket stream = socket;

  TcpLink(URI uri, Events events, @Nullable SSLContext tls) {
    super(uri, events);
    this.tls = tls;
  }

  /** {@link URI#getHost} knows no names with an underscore, which containers often have. */
  static Optional<InetSocketAddress> addressOf(URI uri) {
    Matcher parts = HOST_AND_PORT.matcher(String.valueOf(uri.getAuthority()));
    return parts.matches() && Integer.parseInt(parts.group(2)) <= 0xffff
        ? Optional.of(
            InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }

  @Override
  void connect() throws IOException {
    socket.setTcpNoDelay(true);
    // The core closes a link that takes too long to open.
    InetSocketAddress address = addressOf(uri).orElseThrow();
    socket.connect(new InetSocketAddress(address.getHostString(), address.getPort()));
    if (uri.getScheme().equals("tls")) {
      stream = encrypt(address.getHostString().replaceAll("^\\[|]$", ""), address.getPort());
    }
    startDaemon("tickgate-reader", this::read);
  }

  private SSLSocket encrypt(String host, int port) throws IOException {
    SSLSocketFactory factory =
        tls == null ? (SSLSocketFactory) SSLSocketFactory.getDefault() : tls.getSocketFactory();
    SSLSocket secure = (SSLSocket) factory.createSocket(socket, host, port, true);
    SSLParameters parameters = secure.getSSLParameters();
    // Without this, a socket takes any trusted certificate, whatever name it is for.
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    secure.startHandshake();
    return secure;
  }

  @Override
  void write(byte[] messages) throws IOException {
    stream.getOutputStream().write(messages);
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
      InputStream in = stream.getInputStream();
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
