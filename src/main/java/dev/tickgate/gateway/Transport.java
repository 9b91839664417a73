package dev.tickgate.gateway;

/** How a client is connected. */
public enum Transport {
  TCP,
  WEBSOCKET
}
