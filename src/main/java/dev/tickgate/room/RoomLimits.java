package dev.tickgate.room;

/** The node's limits as they apply to one room. */
public record RoomLimits(
    int maxSpectators, long maxMatchNanos, long maxMatchBytes, long idleTimeoutNanos) {}
