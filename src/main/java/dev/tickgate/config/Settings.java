package dev.tickgate.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickgate.room.Profile;
import dev.tickgate.room.RoomLimits;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Everything that an operator can set. */
public record Settings(
    Listen listen,
    Limits limits,
    Auth auth,
    Cluster cluster,
    LogLevel logLevel,
    Map<String, Profile> profiles) {
  public record Listen(String host, int tcpPort, int httpPort, int adminPort) {}

  public record Limits(
      long helloTimeoutNanos,
      long idleTimeoutNanos,
      int maxConnections,
      int maxRooms,
      int maxSpectatorsPerRoom,
      int maxMessagesPerSecond,
      long maxBytesPerSecond,
      long maxMatchLengthNanos,
      long maxMatchBytes,
      long maxHistoryBytes) {
    public RoomLimits perRoom() {
      return new RoomLimits(
          maxSpectatorsPerRoom, maxMatchLengthNanos, maxMatchBytes, idleTimeoutNanos);
    }
  }

  /** An empty secret means that there are no tickets. */
  public record Auth(String ticketSecret, boolean allowAnonymous) {
    public boolean requiresTickets() {
      return !ticketSecret.isEmpty();
    }

    @Override
    public String toString() {
      return "Auth[requiresTickets=" + requiresTickets() + "]";
    }
  }

  public enum Discovery {
    NONE
  }

  public record Cluster(
      Discovery discovery,
      List<String> members,
      String host,
      int port,
      int busPort,
      int backups,
      int majority) {}

  public enum LogLevel {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  public Settings withProfiles(Map<String, Profile> newProfiles) {
    return new Settings(listen, limits, auth, cluster, logLevel, newProfiles);
  }

  public OptionalInt seatsOf(String profile) {
    Profile found = profiles.get(profile);
    return found == null ? OptionalInt.empty() : OptionalInt.of(found.maxPlayers());
  }

  /** Returns what is allowed but probably not meant. */
  public List<String> warnings() {
    boolean weak = auth.requiresTickets() && auth.ticketSecret().getBytes(UTF_8).length < 32;
    return weak
        ? List.of(
            "auth.ticketSecret is shorter than 32 bytes: anyone who holds a ticket can try to guess it")
        : List.of();
  }
}
