package dev.tickgate.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every key, with its default and its range. */
final class Schema {
  static final int MAX_PORT = 65_535;

  private Schema() {}

  static Settings settings(Section root) {
    Settings.Listen listen = read(root, "listen", Schema::listen);
    Settings.Udp udp = read(root, "udp", UdpSchema::udp);
    boolean demo = read(root, "demo", section -> section.get("enabled", true, Values::bool));
    Settings.Auth auth = read(root, "auth", section -> auth(section, listen));
    Settings.Cluster cluster =
        read(root, "cluster", section -> ClusterSchema.cluster(section, listen));
    Settings.Admin admin = read(root, "admin", BackendSchema::admin);
    Settings.Tls tls = read(root, "tls", Schema::tls);
    ResourceCheck resources = new ResourceCheck(ProcessResources.OWN, cluster, tls);
    Settings.Limits limits =
        read(root, "limits", section -> LimitsSchema.limits(section, resources));
    Settings settings =
        new Settings(
            listen,
            udp,
            limits,
            auth,
            cluster,
            admin,
            tls,
            read(root, "webhooks", BackendSchema::webhooks),
            read(root, "replays", BackendSchema::replays),
            read(root, "history", Schema::history),
            read(root, "runtime", Schema::runtime),
            read(
                root,
                "websocket",
                section -> new Origins(section.list("allowedOrigins", Origins::parse))),
            demo,
            read(root, "log", section -> section.choice("level", Settings.LogLevel.INFO)),
            ProfileSchema.profiles(root.section("profiles"), demo),
            Stream.of(
                    warnings(auth, cluster),
                    UdpSchema.warnings(udp, auth, cluster),
                    BackendSchema.warnings(admin, listen),
                    resources.warnings(limits))
                .flatMap(List::stream)
                .toList());
    root.reportUnknownKeys();
    return settings;
  }

  static <T> T read(Section parent, String key, Function<Section, T> reader) {
    Section section = parent.section(key);
    T value = reader.apply(section);
    section.reportUnknownKeys();
    return value;
  }

  private static Settings.Listen listen(Section in) {
    Settings.Listen listen =
        new Settings.Listen(
            in.get("host", "127.0.0.1", Schema::address),
            in.integer("tcpPort", 7700, 0, MAX_PORT),
            in.integer("httpPort", 7701, 0, MAX_PORT),
            in.integer("adminPort", 7702, 0, MAX_PORT),
            in.list("proxyProtocol", Schema::port));
    if (listen.httpPort() != 0 && listen.httpPort() == listen.tcpPort()) {
      in.problem("httpPort", "is the same as tcpPort; each needs a port of its own");
    }
    if (listen.adminPort() != 0
        && (listen.adminPort() == listen.tcpPort() || listen.adminPort() == listen.httpPort())) {
      in.problem("adminPort", "is the same as tcpPort or httpPort; each needs a port of its own");
    }
    return listen;
  }

  private static Settings.History history(Section in) {
    boolean onDisk = in.get("onDisk", true, Values::bool);
    Path directory = in.path("directory");
    if (!onDisk && directory != null) {
      in.warning("directory", "has no effect, as history.onDisk is false");
    }
    return new Settings.History(
        onDisk,
        directory,
        in.size("maxBytes", 64L << 30, "1MiB", "1048576GiB"),
        // Nobody has sized the default directory for the purpose, so nothing is set aside there.
        in.size("bytesPerMatch", directory == null ? 0 : 8 << 20, "0B", "1024GiB"));
  }

  private static Settings.Port port(String text) throws BadValue {
    return Values.choice(text, Settings.Port.class);
  }

  private static Settings.Tls tls(Section in) {
    Path certificate = in.path("certificateFile");
    Path key = in.path("keyFile");
    List<Settings.Port> ports = in.list("ports", Schema::port);
    if (certificate == null && (key != null || !ports.isEmpty())) {
      in.problem("certificateFile", "must be set too, to the PEM file with the certificate chain");
    } else if (certificate != null && key == null) {
      in.problem("keyFile", "must be set too, to the PEM file with the private key");
    }
    return new Settings.Tls(
        certificate,
        key,
        certificate != null && ports.isEmpty() ? List.of(Settings.Port.values()) : ports);
  }

  private static Settings.Auth auth(Section in, Settings.Listen listen) {
    Settings.Auth auth =
        new Settings.Auth(
            in.secret("ticketSecret"),
            in.path("publicKeysFile"),
            in.get("allowAnonymous", false, Values::bool),
            in.get("audience", "", text -> text, Schema::orNotSet),
            in.get("issuer", "", text -> text, Schema::orNotSet),
            in.get("onlySignedClaims", false, Values::bool));
    if (auth.onlySignedClaims() && !auth.requiresTickets()) {
      in.problem(
          "onlySignedClaims",
          "needs auth.ticketSecret or auth.publicKeysFile, as nothing is signed without tickets");
    }
    if (!auth.requiresTickets() && !(auth.audience().isEmpty() && auth.issuer().isEmpty())) {
      in.warning(
          auth.audience().isEmpty() ? "issuer" : "audience",
          "has no effect, as no ticket is checked without auth.ticketSecret or auth.publicKeysFile");
    }
    if (auth.requiresTickets() && auth.allowAnonymous()) {
      in.problem(
          "allowAnonymous",
          "cannot be true while auth.ticketSecret or auth.publicKeysFile is set; remove one of them");
    }
    if (!auth.requiresTickets() && !auth.allowAnonymous() && !listen.isLoopback()) {
      in.problem(
          "ticketSecret",
          "is not set, and listen.host "
              + listen.host()
              + " is open to other machines; set a secret, or set auth.allowAnonymous: true to let anyone in");
    }
    return auth;
  }

  static String orNotSet(String text) {
    return text.isEmpty() ? "(not set)" : text;
  }

  /** Resolves once, here, so that what is checked is what is bound. */
  static String address(String text) throws BadValue {
    try {
      if (text.isEmpty()) {
        throw new BadValue(
            "is empty; use 127.0.0.1 for this machine or 0.0.0.0 for every interface");
      }
      InetAddress[] addresses = InetAddress.getAllByName(text);
      return addresses[0].getHostAddress();
    } catch (UnknownHostException e) {
      throw new BadValue("is neither an IP address nor a known host name");
    }
  }

  private static List<String> warnings(Settings.Auth auth, Settings.Cluster cluster) {
    List<String> warnings = new ArrayList<>();
    if (auth.canMint() && auth.ticketSecret().getBytes(UTF_8).length < 32) {
      warnings.add(
          "auth.ticketSecret is shorter than 32 bytes: anyone who holds a ticket can try to guess it");
    }
    int spareNodes = cluster.members().size() - cluster.majority();
    if (cluster.discovery() == Settings.Discovery.STATIC && cluster.backups() < spareNodes) {
      warnings.add(
          "cluster.backups is "
              + cluster.backups()
              + ", but "
              + spareNodes
              + " nodes can be cut off from the majority at once; matches would then be lost");
    }
    int survivable = cluster.members().size() / 2;
    if (cluster.discovery() == Settings.Discovery.STATIC
        && cluster.backups() > Math.max(1, survivable)) {
      warnings.add(
          "cluster.backups is "
              + cluster.backups()
              + ", but "
              + cluster.members().size()
              + " nodes can commit each frame to only "
              + survivable
              + " beside the first; more copies need more nodes");
    }
    return warnings;
  }

  private static Settings.Tuning runtime(Section section) {
    return new Settings.Tuning(
        section.integer("eventLoops", Runtime.getRuntime().availableProcessors(), 1, 1024),
        section.get("shortcuts", true, Values::bool),
        section.duration("warmUp", ofSeconds(3), "0s", "1m"));
  }
}
