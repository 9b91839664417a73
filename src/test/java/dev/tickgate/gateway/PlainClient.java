package dev.tickgate.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Decoder;
import dev.tickgate.protocol.wire.Encoder;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.MessageSplitter;
import dev.tickgate.protocol.wire.Wire;
import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/**
 * A blocking client on a real socket, which can also write WebSocket frames that no library would.
 */
public final class PlainClient implements AutoCloseable {
  /** Under TLS, this is what lies beneath it. */
  public final java.net.Socket socket = new java.net.Socket();

  public final java.net.Socket top;
  public int closeCode;
  private final DataInputStream in;
  private final boolean webSocket;
  private final MessageSplitter splitter = new MessageSplitter(Wire.MAX_SERVER_MESSAGE_BYTES);

  public PlainClient(String url) throws IOException {
    URI uri = URI.create(url);
    socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), 30_000);
    socket.setSoTimeout(30_000);
    socket.setTcpNoDelay(true);
    top =
        List.of("tls", "wss").contains(uri.getScheme())
            ? trustingAll()
                .getSocketFactory()
                .createSocket(socket, uri.getHost(), uri.getPort(), true)
            : socket;
    in = new DataInputStream(new BufferedInputStream(top.getInputStream(), 1024));
    webSocket = uri.getScheme().startsWith("ws");
    if (webSocket) {
      write(
          ("GET "
                  + uri.getPath()
                  + " HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                  + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Extensions: permessage-deflate\r\n\r\n")
              .getBytes(UTF_8));
      StringBuilder reply = new StringBuilder();
      while (reply.indexOf("\r\n\r\n") < 0) {
        reply.append((char) in.readUnsignedByte());
      }
      assertThat(reply).startsWith("HTTP/1.1 101").doesNotContain("deflate");
    }
  }

  public static byte[] frameHeader(int opcode, boolean last, int length) {
    ByteBuffer header = ByteBuffer.allocate(14).put((byte) ((last ? 0x80 : 0) | opcode));
    if (length < 126) {
      header.put((byte) (0x80 | length));
    } else if (length < 65_536) {
      header.put((byte) 0xfe).putShort((short) length);
    } else {
      header.put((byte) 0xff).putLong(length);
    }
    // A mask of zeros leaves the payload as it is.
    return Arrays.copyOf(header.array(), header.position() + 4);
  }

  public PlainClient send(Message... messages) throws IOException {
    WireWriter bytes = new WireWriter();
    Stream.of(messages).forEach(message -> bytes.raw(Encoder.encode(message)));
    return sendBytes(bytes.toBytes());
  }

  public PlainClient sendBytes(byte[] bytes) throws IOException {
    return webSocket ? sendFrame(2, true, bytes) : write(bytes);
  }

  public PlainClient sendFrame(int opcode, boolean last, byte[] payload) throws IOException {
    return write(
        new WireWriter().raw(frameHeader(opcode, last, payload.length)).raw(payload).toBytes());
  }

  public PlainClient write(byte[] bytes) throws IOException {
    top.getOutputStream().write(bytes);
    return this;
  }

  /** Returns null once the server has closed. */
  public Message next() throws IOException {
    WireReader body;
    while ((body = splitter.next()) == null) {
      byte[] bytes = webSocket ? readFrame() : in.readNBytes(Math.max(1, in.available()));
      if (bytes == null || (!webSocket && bytes.length == 0)) {
        return null;
      }
      splitter.append(bytes);
    }
    return Decoder.fromServer(body);
  }

  public <T extends Message> T next(Class<T> type) throws IOException {
    for (Message message = next(); message != null; message = next()) {
      if (type.isInstance(message)) {
        return type.cast(message);
      }
      assertThat(message).isNotInstanceOf(Refusal.class);
    }
    throw new EOFException("closed before a " + type.getSimpleName());
  }

  public PlainClient assertRefused(ErrorCode code) throws IOException {
    Refusal refusal = next(Refusal.class);
    assertThat(ErrorCode.of(refusal.code())).as(refusal.text()).isEqualTo(code);
    assertThat(next()).isNull();
    assertThat(in.read()).as("the end of the stream").isEqualTo(-1);
    return this;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private byte[] readFrame() throws IOException {
    int opcode = in.readUnsignedByte() & 0x0f;
    int length = in.readUnsignedByte();
    byte[] payload =
        in.readNBytes(
            length < 126 ? length : length == 126 ? in.readUnsignedShort() : (int) in.readLong());
    closeCode = opcode == 8 ? ByteBuffer.wrap(payload).getShort() : 0;
    return opcode == 8 ? null : opcode > 8 ? new byte[0] : payload;
  }

  public static SSLContext trustingAll() throws IOException {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }
}
