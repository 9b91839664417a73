package dev.tickgate.cli;

import static java.time.Duration.ofMinutes;

import dev.tickgate.auth.Tickets;
import dev.tickgate.bench.Bench;
import dev.tickgate.bench.BenchPlan;
import dev.tickgate.config.Authority;
import dev.tickgate.config.Settings;
import dev.tickgate.config.SettingsException;
import dev.tickgate.node.ListenUrls;
import dev.tickgate.node.Node;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.server.Ticket;
import dev.tickgate.web.CertificateLoader;
import io.vertx.core.Vertx;
import io.vertx.core.net.ClientSSLOptions;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Puts load on a running gateway. */
@Command(
    name = "bench",
    showDefaultValues = true,
    sortOptions = false,
    description = {
      "Plays matches on a running gateway and measures them.",
      "Fails if any two players' frames differ. Address and ticket secret come from the settings."
    })
final class BenchCommand extends SettingsCommand {
  private static final int DEFAULT_RATE = 30;

  enum Transports {
    TCP,
    WS,
    BOTH
  }

  @Option(names = "--rooms", paramLabel = "N", description = "Rooms played at once.")
  int rooms = 10;

  @Option(names = "--players", paramLabel = "N", description = "Players in each room.")
  int players = 8;

  @Option(
      names = "--rate",
      paramLabel = "HZ",
      description = "The tick rate that the profile must have.")
  @Nullable Double rate;

  @Option(
      names = "--profile",
      paramLabel = "NAME",
      description = "Without it, fixed<HZ>: fixed30 and fixed60 are in config/tickgate.yaml.")
  @Nullable String profile;

  @Option(
      names = "--transport",
      paramLabel = "KIND",
      description = "tcp, ws, or both mixed in each room; with TLS if the settings say so.")
  Transports transport = Transports.BOTH;

  @Option(
      names = "--duration",
      paramLabel = "SPAN",
      defaultValue = "20s",
      description = "How long to measure.")
  Duration duration = Duration.ZERO;

  @Option(
      names = "--warm-up",
      paramLabel = "SPAN",
      defaultValue = "5s",
      description = "How long to play before measuring.")
  Duration warmUp = Duration.ZERO;

  @Option(names = "--input-bytes", paramLabel = "N", description = "The size of each input.")
  int inputBytes = 16;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "A tcp://, tls://, ws:// or wss:// address, instead of --transport and the settings' address. Repeat it to spread each room over several.")
  @Nullable List<String> urls;

  @Option(names = "--udp", description = "Has the players move to UDP, as the SDKs do.")
  boolean udp;

  @Option(
      names = "--trust",
      paramLabel = "FILE",
      description =
          "The PEM certificates to trust under TLS. Without it: the JDK's for --url, and else the settings' own.")
  @Nullable Path trust;

  @Override
  public Integer call() throws SettingsException, CommandFailure, InterruptedException {
    require(rooms >= 1 && rooms <= 100_000, "--rooms must be from 1 to 100000");
    require(players >= 1 && players <= 64, "--players must be from 1 to 64");
    require(rate == null || (rate >= 1 && rate <= 120), "--rate must be from 1 to 120");
    require(
        inputBytes >= Long.BYTES && inputBytes <= 16_384, "--input-bytes must be from 8 to 16384");
    require(!duration.isZero(), "--duration must be more than 0s");
    Settings settings = settings();
    String profileName =
        profile != null
            ? profile
            : "fixed"
                + BigDecimal.valueOf(rate == null ? DEFAULT_RATE : rate)
                    .stripTrailingZeros()
                    .toPlainString();
    if (settings.auth().requiresTickets() && !settings.auth().canMint()) {
      throw new CommandFailure("bench signs its tickets with auth.ticketSecret, which is not set");
    }
    if (urls == null
        && settings.listen().proxyProtocol().stream()
            .anyMatch(port -> port != Settings.Port.ADMIN)) {
      throw new CommandFailure(
          "bench does not speak the PROXY protocol; give --url with the proxy's address");
    }
    Tickets tickets = new Tickets(settings.auth(), InstantSource.system());
    BenchPlan plan =
        new BenchPlan(
            urls == null ? urlsOf(settings) : checked(urls),
            udp,
            tlsOf(settings),
            profileName,
            rooms,
            players,
            rate,
            inputBytes,
            warmUp,
            duration,
            (room, player) ->
                settings.auth().requiresTickets()
                    ? tickets.mint(
                        new Ticket.Valid(player, room, "", profileName, false), ofMinutes(10))
                    : "");
    // Half the cores, as the gateway is often on the same machine.
    int eventLoops = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    Vertx vertx = Vertx.vertx(Node.vertxOptions(eventLoops));
    try {
      Optional<String> fault = new Bench(plan, out()).run(vertx, eventLoops);
      if (fault.isPresent()) {
        throw new CommandFailure(
            "bench failed: "
                + fault.get()
                + (fault.get().startsWith(ErrorCode.UNKNOWN_PROFILE.name())
                    ? "\nname one with --profile, or start the gateway with --config config/tickgate.yaml"
                    : ""));
      }
      return 0;
    } finally {
      vertx.close();
    }
  }

  private List<String> checked(List<String> given) {
    for (String url : given) {
      require(isAddress(url), "--url must be like tcp://host:7700 or ws://host:7701/ws");
    }
    return given;
  }

  private static boolean isAddress(String url) {
    try {
      return url.matches("(tcp|tls|wss?)://[^/?#]+:\\d{1,5}(/[\\w/.-]*)?")
          && Authority.of(new URI(url)).isPresent();
    } catch (URISyntaxException e) {
      return false;
    }
  }

  private ClientSSLOptions tlsOf(Settings settings) throws SettingsException {
    // The address in the settings is seldom a name in the certificate, so there the certificate
    // alone counts.
    ClientSSLOptions options =
        new ClientSSLOptions().setHostnameVerificationAlgorithm(urls == null ? "" : "HTTPS");
    Path trusted = trust == null && urls == null ? settings.tls().certificateFile() : trust;
    return trusted == null ? options : options.setTrustOptions(CertificateLoader.trusted(trusted));
  }

  private List<String> urlsOf(Settings settings) {
    ListenUrls at = new ListenUrls(settings.listen(), settings.tls()).fromHere();
    String tcp = at.tcp();
    String webSocket = at.webSocket();
    return switch (transport) {
      case TCP -> List.of(tcp);
      case WS -> List.of(webSocket);
      case BOTH -> List.of(tcp, webSocket);
    };
  }
}
