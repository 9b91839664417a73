package dev.tickgate.bus;

/** The receiving side of a gateway or a host. */
public interface Mailbox<T> {
  void receive(Batch<T> batch);

  /**
   * Mail to or from that address may have been lost, and that side has forgotten this one, or will.
   */
  void onPeerLost(String address);
}
