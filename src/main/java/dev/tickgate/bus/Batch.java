package dev.tickgate.bus;

import java.util.List;

/** All that one loop had for another in one turn. */
public record Batch<T>(String sender, List<T> messages) {}
