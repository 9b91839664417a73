package dev.tickgate.config;

import dev.tickgate.room.Profile;
import dev.tickgate.room.RoomLimits;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Everything that an operator can set, and warnings of what is allowed but probably not meant. */
public record Settings(
    Listen listen,
    Limits limits,
    Auth auth,
    Cluster cluster,
    Origins origins,
    boolean demo,
    LogLevel logLevel,
    Map<String, Profile> profiles,
    List<String> warnings) {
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
    NONE,
    STATIC,
    KUBERNETES
  }

  public record Cluster(
      Discovery discovery,
      List<String> members,
      String host,
      int port,
      int busPort,
      int backups,
      int majority,
      String name,
      String service,
      String apiServer) {
    public boolean isOn() {
      return discovery != Discovery.NONE;
    }
  }

  public enum LogLevel {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  public Settings withProfiles(Map<String, Profile> newProfiles) {
    return new Settings(
        listen, limits, auth, cluster, origins, demo, logLevel, newProfiles, warnings);
  }

  public OptionalInt seatsOf(String profile) {
    Profile found = profiles.get(profile);
    return found == null ? OptionalInt.empty() : OptionalInt.of(found.maxPlayers());
  }

  Settings withWarnings(List<String> all) {
    return new Settings(
        listen, limits, auth, cluster, origins, demo, logLevel, profiles, List.copyOf(all));
  }
}
