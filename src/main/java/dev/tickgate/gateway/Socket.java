package dev.tickgate.gateway;

import java.util.function.IntConsumer;

/** The sending side of a client's connection. What it receives goes to its {@link Connection}. */
public interface Socket {
  /**
   * Sends whole messages, and reports to {@code onTaken} how many bytes the network has taken, as
   * it does.
   */
  void write(byte[] messages, IntConsumer onTaken);

  /**
   * Returns the client's IP address, which behind the PROXY protocol is the one that the proxy
   * gave.
   */
  String address();

  void setReading(boolean reading);

  /** Ends the sending side only. A full close with unread bytes would destroy the last message. */
  void finish();

  void close();
}
