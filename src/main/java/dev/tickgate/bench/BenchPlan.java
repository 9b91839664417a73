package dev.tickgate.bench;

import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What load to make.
 *
 * @param urls the players of each room take these in turn
 * @param tickRate what the profile must have, or null for any
 * @param ticketFor gives the ticket for a room and a player, or an empty one
 */
public record BenchPlan(
    List<String> urls,
    String profile,
    int rooms,
    int players,
    @Nullable Double tickRate,
    int inputBytes,
    Duration warmUp,
    Duration duration,
    BiFunction<String, String, String> ticketFor) {}
