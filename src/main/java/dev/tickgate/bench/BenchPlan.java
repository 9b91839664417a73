package dev.tickgate.bench;

import io.vertx.core.net.ClientSSLOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What load to make.
 *
 * @param urls the players of each room take these in turn
 * @param udp whether players move to UDP, as the SDKs do
 * @param tls what players trust
 * @param tickRate what the profile must have, or null for any
 * @param duration how long to measure; zero for a run that only plays
 * @param ticketFor gives the ticket for a room and a player, or an empty one
 */
public record BenchPlan(
    List<String> urls,
    boolean udp,
    ClientSSLOptions tls,
    String profile,
    int rooms,
    int players,
    @Nullable Double tickRate,
    int inputBytes,
    Duration warmUp,
    Duration duration,
    BiFunction<String, String, String> ticketFor) {
  boolean isEncrypted() {
    return urls.stream().anyMatch(BenchPlan::isEncrypted);
  }

  static boolean isEncrypted(String url) {
    return url.startsWith("tls:") || url.startsWith("wss:");
  }
}
