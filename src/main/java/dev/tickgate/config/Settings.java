package dev.tickgate.config;

import dev.tickgate.room.Profile;
import dev.tickgate.room.RoomLimits;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that an operator can set, and warnings of what is allowed but probably not meant. */
public record Settings(
    Listen listen,
    Udp udp,
    Limits limits,
    Auth auth,
    Cluster cluster,
    Admin admin,
    Tls tls,
    Webhooks webhooks,
    Replays replays,
    History history,
    Tuning runtime,
    Origins origins,
    boolean demo,
    LogLevel logLevel,
    Map<String, Profile> profiles,
    List<String> warnings) {
  public enum Port {
    TCP,
    HTTP,
    ADMIN
  }

  public record Tuning(int eventLoops, boolean shortcuts, long warmUpNanos) {}

  public record Listen(
      String host, int tcpPort, int httpPort, int adminPort, List<Port> proxyProtocol) {
    public boolean isLoopback() {
      return host.startsWith("127.") || host.equals("0:0:0:0:0:0:0:1");
    }
  }

  /**
   * An empty secret means that there is none.
   *
   * @param advertise has an empty host, or port -1, where the node's own is meant
   */
  public record Udp(boolean enabled, int port, Authority advertise, String secret) {
    public static final int AS_TCP_PORT = -1;

    /** Returns what all nodes can derive one key from, or nothing. */
    public String sharedSecret(Auth auth) {
      return secret.isEmpty() ? auth.ticketSecret() : secret;
    }

    @Override
    public String toString() {
      return "Udp[enabled=" + enabled + "]";
    }
  }

  /** An empty token means that there is none. */
  public record Admin(String token, boolean onlyApiRooms) {
    @Override
    public String toString() {
      return "Admin[onlyApiRooms=" + onlyApiRooms + "]";
    }
  }

  /** The files are null, and there are no ports, where TLS is off. */
  public record Tls(@Nullable Path certificateFile, @Nullable Path keyFile, List<Port> ports) {}

  /** {@code keys} are in base64, and each signs every webhook. */
  public record Webhooks(
      @Nullable URI url, List<String> keys, long timeoutNanos, long retryForNanos) {
    @Override
    public String toString() {
      return "Webhooks[on=" + (url != null) + "]";
    }
  }

  public record Replays(
      @Nullable Path directory,
      long maxAgeNanos,
      long maxBytes,
      long maxIndexBytes,
      @Nullable Bucket bucket) {}

  /** Without an {@code accessKeyId}, credentials come from where Amazon's tools look for them. */
  public record Bucket(
      String name,
      String prefix,
      @Nullable URI endpoint,
      String region,
      boolean pathStyle,
      String accessKeyId,
      String secretAccessKey) {
    @Override
    public String toString() {
      return "Bucket[" + name + "]";
    }
  }

  /** {@code directory} is null where the default is meant. */
  public record History(
      boolean onDisk, @Nullable Path directory, long maxBytes, long bytesPerMatch) {}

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
      long maxHistoryBytes,
      int maxPendingSockets,
      long maxBufferBytes,
      long loopTimeoutNanos) {
    public RoomLimits perRoom() {
      return new RoomLimits(
          maxSpectatorsPerRoom, maxMatchLengthNanos, maxMatchBytes, idleTimeoutNanos);
    }
  }

  /** An empty secret, audience or issuer means that there is none. */
  public record Auth(
      String ticketSecret,
      @Nullable Path publicKeysFile,
      boolean allowAnonymous,
      String audience,
      String issuer,
      boolean onlySignedClaims) {
    public Auth(String ticketSecret, @Nullable Path publicKeysFile, boolean allowAnonymous) {
      this(ticketSecret, publicKeysFile, allowAnonymous, "", "", false);
    }

    public boolean canMint() {
      return !ticketSecret.isEmpty();
    }

    public boolean requiresTickets() {
      return canMint() || publicKeysFile != null;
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

  /** What a node proves itself with on the bus, and whose word it takes for the others. */
  public record BusTls(Path certificateFile, Path keyFile, Path authorityFile) {}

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
      String apiServer,
      long electionTimeoutNanos,
      @Nullable BusTls tls) {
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
    return with(newProfiles, warnings);
  }

  Settings withWarnings(List<String> all) {
    return with(profiles, List.copyOf(all));
  }

  private Settings with(Map<String, Profile> newProfiles, List<String> newWarnings) {
    return new Settings(
        listen,
        udp,
        limits,
        auth,
        cluster,
        admin,
        tls,
        webhooks,
        replays,
        history,
        runtime,
        origins,
        demo,
        logLevel,
        newProfiles,
        newWarnings);
  }
}
