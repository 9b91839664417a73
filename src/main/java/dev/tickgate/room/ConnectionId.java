package dev.tickgate.room;

/** Names one client connection for good: the gateway that holds it, and its number there. */
public record ConnectionId(String gateway, long serial) {}
