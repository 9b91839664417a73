package dev.tickgate.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.config.LiveSettings;
import dev.tickgate.config.SettingsException;
import dev.tickgate.node.BuildInfo;
import dev.tickgate.node.JvmWarmUp;
import dev.tickgate.node.ListenUrls;
import dev.tickgate.node.Logging;
import dev.tickgate.node.Node;
import dev.tickgate.node.StartupFailure;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/** Runs a node until it is told to stop. */
@Command(name = "serve", description = "Runs the gateway.")
final class ServeCommand extends SettingsCommand {
  private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);

  @Override
  public Integer call() throws SettingsException, StartupFailure, InterruptedException {
    LiveSettings settings = new LiveSettings(config, environment());
    JvmWarmUp.run(settings.get());
    Logging.setLevel(settings.get().logLevel());
    settings.get().warnings().forEach(LOG::warn);
    // Before the start: a member that has joined holds data, and must not just vanish.
    CompletableFuture<Optional<Node>> started = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    started
                        .completeOnTimeout(Optional.empty(), 10, SECONDS)
                        .join()
                        .ifPresent(ServeCommand::stop),
                "tickgate-stop"));
    Node node;
    try {
      node = Node.start(settings);
      started.complete(Optional.of(node));
    } finally {
      started.complete(Optional.empty());
    }
    ListenUrls urls = new ListenUrls(node.bound(), settings.get().tls());
    PrintWriter out = out();
    out.println("Tickgate " + BuildInfo.version() + " is listening");
    out.println("  TCP        " + urls.tcp());
    out.println("  WebSocket  " + urls.webSocket());
    node.udpPort()
        .ifPresent(
            port ->
                out.println(
                    "  UDP        "
                        + ListenUrls.authority(node.bound().host(), port)
                        + " (SDKs move to it by themselves)"));
    out.println(
        "  Admin      " + urls.admin() + " (console, /openapi.json, /health/ready, /metrics)");
    if (settings.get().demo()) {
      out.println("  Demo       " + urls.demo());
    }
    out.println("  Profiles   " + String.join(", ", settings.get().profiles().keySet()));
    out.println(
        "  Tickets    " + (settings.get().auth().requiresTickets() ? "required" : "not required"));
    try {
      LOG.error("Exiting, so that the node is restarted", node.awaitStuckLoop());
      Logging.flush();
    } finally {
      // Not the usual stop, which needs the loops. This is also the way out if the heap is too full
      // to check them.
      Runtime.getRuntime().halt(1);
    }
    return 1;
  }

  private static void stop(Node node) {
    node.close();
    Logging.flush();
    // The JVM would exit with 143, which supervisors report as a failure.
    Runtime.getRuntime().halt(0);
  }
}
