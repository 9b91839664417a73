package dev.tickgate.node;

import static dev.tickgate.node.StartupSteps.complete;
import static dev.tickgate.node.StartupSteps.listening;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tickgate.admin.AdminVerticle;
import dev.tickgate.admin.NodeCallHandler;
import dev.tickgate.bus.BusAddresses;
import dev.tickgate.bus.LoopWatchdog;
import dev.tickgate.bus.MailboxVerticle;
import dev.tickgate.bus.RoomRouter;
import dev.tickgate.config.LiveSettings;
import dev.tickgate.config.Settings;
import dev.tickgate.config.SettingsException;
import dev.tickgate.gateway.GatewayServices;
import dev.tickgate.gateway.RefusalMetrics;
import dev.tickgate.gateway.limits.ConnectionCounter;
import dev.tickgate.gateway.limits.Readiness;
import dev.tickgate.gateway.transport.GatewayVerticle;
import dev.tickgate.gateway.transport.PortOptions;
import dev.tickgate.gateway.transport.VertxTransports;
import dev.tickgate.gateway.udp.UdpMetrics;
import dev.tickgate.host.Host;
import dev.tickgate.host.HostServices;
import dev.tickgate.host.NodeCapacity;
import dev.tickgate.host.RoomVerticle;
import dev.tickgate.host.report.HostMetrics;
import dev.tickgate.host.report.MatchOutputs;
import dev.tickgate.memory.BufferBudget;
import dev.tickgate.protocol.wire.Nullable;
import dev.tickgate.store.Store;
import dev.tickgate.store.history.HistoryStorage;
import dev.tickgate.web.BusCertificates;
import dev.tickgate.web.SocketAcceptor;
import dev.tickgate.web.StaticPages;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.util.concurrent.EventExecutor;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.internal.VertxInternal;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running gateway: a host and a gateway on every event loop, and the admin port. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  private final LiveSettings settings;

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final List<RoomVerticle> rooms = new ArrayList<>();
  private final BlockingServices blocking;
  private final List<GatewayVerticle> gateways = new ArrayList<>();
  private final int eventLoops;
  private final HistoryStorage history;
  private final NodeCapacity capacity;
  private final NodeMode mode;
  private final Vertx vertx;
  private final ConnectionCounter connections;
  private final Readiness readiness;
  private final BufferBudget budget;
  private final SocketAcceptor acceptor;
  private final LoopWatchdog watchdog;
  private NodeMode.@Nullable Parts parts;
  private Settings.Listen bound;
  private OptionalInt udpPort = OptionalInt.empty();
  private volatile boolean stopping;

  /** Makes a node's mode, from the builder of a Vert.x whose sockets the node can count. */
  interface ModeFactory {
    NodeMode create(
        VertxBuilder builder,
        @Nullable BusCertificates certificates,
        HistoryStorage history,
        MeterRegistry registry)
        throws StartupFailure;
  }

  private Node(LiveSettings settings, ModeFactory modes) throws StartupFailure, SettingsException {
    // Before joining a cluster, to which a node that then failed would be a fault.
    this.blocking = new BlockingServices(settings);
    blocking.checkReplayFolder();
    this.history = blocking.openHistory();
    this.capacity = new NodeCapacity(settings.get(), history);
    this.eventLoops = settings.get().runtime().eventLoops();
    Settings.Limits limits = settings.get().limits();
    this.budget = new BufferBudget(limits, eventLoops, registry);
    this.acceptor = new SocketAcceptor(budget, limits);
    try {
      this.mode =
          modes.create(
              VertxTransports.builder(acceptor::configure, settings.get().runtime().shortcuts()),
              blocking.busCertificates,
              history,
              registry);
    } catch (StartupFailure e) {
      blocking.close();
      throw e;
    }
    this.vertx = mode.vertx();
    this.watchdog = new LoopWatchdog(threadsOf(vertx), limits.loopTimeoutNanos());
    this.settings = settings;
    this.connections = new ConnectionCounter(limits.maxConnections(), registry);
    this.readiness = new Readiness(connections);
    this.bound = settings.get().listen();
  }

  public static Node start(LiveSettings settings) throws StartupFailure, SettingsException {
    Settings initial = settings.get();
    if (!initial.cluster().isOn()) {
      return start(
          settings,
          (builder, certificates, history, registry) ->
              new SingleNodeMode(builder, initial.runtime().eventLoops(), history));
    }
    StartupSteps.checkPorts(initial.listen());
    new UdpListener(initial).checkPort();
    return start(
        settings,
        (builder, certificates, history, registry) ->
            new ClusterMode(
                initial.cluster(),
                JoinedCluster.join(
                    initial, certificates, builder, vertxOptions(initial.runtime().eventLoops())),
                history,
                registry));
  }

  static Node start(LiveSettings settings, ModeFactory modes)
      throws StartupFailure, SettingsException {
    Node node = new Node(settings, modes);
    try {
      node.deploy();
      return node;
    } catch (StartupFailure | RuntimeException e) {
      node.vertx.close();
      node.blocking.close();
      throw e;
    }
  }

  public static VertxOptions vertxOptions(int eventLoops) {
    return new VertxOptions()
        .setEventLoopPoolSize(eventLoops)
        .setPreferNativeTransport(true)
        // TLS handshakes run there, and more threads than that would take the cores from the loops.
        .setInternalBlockingPoolSize(Math.max(2, eventLoops))
        // Pages are served from memory, so no cache folder is needed: the disk may be read-only.
        .setFileSystemOptions(
            new FileSystemOptions()
                .setClassPathResolvingEnabled(false)
                .setFileCachingEnabled(false));
  }

  boolean isReady() {
    return readiness.unreadyBecause().isEmpty();
  }

  /** Returns the ports in use, which differ from the settings where those say 0. */
  public Settings.Listen bound() {
    return bound;
  }

  /** Is empty if the node serves without UDP. */
  public OptionalInt udpPort() {
    return udpPort;
  }

  /**
   * Blocks while all event loops make progress, and then gives the stack of the one that does not.
   */
  public Throwable awaitStuckLoop() throws InterruptedException {
    while (true) {
      NANOSECONDS.sleep(LoopWatchdog.STEP_NANOS);
      // Stopping ends the loops, and has time limits of its own.
      Optional<Throwable> stack = stopping ? Optional.empty() : watchdog.check();
      if (stack.isPresent()) {
        return stack.get();
      }
    }
  }

  /** Ends the matches or, in a cluster, hands them over. */
  @Override
  public void close() {
    stopping = true;
    LOG.info("Stopping");

    readiness.close("the node is shutting down");
    try {
      mode.stop(requireNonNull(parts));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    blocking.close();
    LOG.info("Stopped");
  }

  private static List<EventExecutor> threadsOf(Vertx vertx) {
    List<EventExecutor> threads = new ArrayList<>();
    ((VertxInternal) vertx).eventLoopGroup().forEach(threads::add);
    ((VertxInternal) vertx).acceptorEventLoopGroup().forEach(threads::add);
    return threads;
  }

  private Optional<String> unreadyBecause() {
    return readiness
        .unreadyBecause()
        .map(
            because -> because + mode.discoveryProblem().map(problem -> "; " + problem).orElse(""));
  }

  /** Returns what operators see this node as. */
  private String name() {
    Settings.Cluster cluster = settings.get().cluster();
    return cluster.isOn() ? ListenUrls.authority(cluster.host(), cluster.port()) : mode.node();
  }

  private void deploy() throws StartupFailure {
    Settings initial = settings.get();
    Stream.of(
            new JvmMemoryMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(meters -> meters.bindTo(registry));

    acceptor.start(vertx);
    Store store = mode.store();

    CapacityGauges.register(registry, capacity, connections, history.disk());
    HostServices hostServices =
        new HostServices(
            name(),
            settings,
            store,
            capacity,
            budget,
            new HostMetrics(registry, capacity),
            blocking.outputs);
    // Vert.x hands out event loops in turn, so each run of deployments covers every loop once.
    for (int loop = 0; loop < eventLoops; loop++) {
      RandomGenerator random = unguessable();
      RoomVerticle host =
          new RoomVerticle(
              BusAddresses.host(mode.node(), loop), own -> new Host(own, hostServices, random));
      rooms.add(host);
      complete(vertx.deployVerticle(host), "start a room verticle");
    }
    RoomRouter router = new RoomRouter(store, mode.hosts(), () -> settings.get().profiles());
    listen(
        new GatewayServices(
            initial.limits(),
            blocking.tickets,
            router,
            connections,
            readiness,
            new RefusalMetrics(registry),
            budget));
    blocking.start(registry);
    mode.start(requireNonNull(parts));
    LOG.info(
        "Started, with {} event loops on {}",
        eventLoops,
        vertx.isNativeTransportEnabled() ? "epoll" : "NIO");
  }

  private void listen(GatewayServices services) throws StartupFailure {
    Settings.Listen wanted = settings.get().listen();
    PortOptions ports =
        new PortOptions(
            blocking.security,
            settings.get().origins(),
            settings.get().demo() ? StaticPages.load("demo") : StaticPages.EMPTY);
    int tcpPort = 0;
    int httpPort = 0;
    for (int loop = 0; loop < eventLoops; loop++) {
      GatewayVerticle gateway =
          new GatewayVerticle(
              BusAddresses.gateway(mode.node(), loop), services, ports, unguessable());
      gateways.add(gateway);
      complete(vertx.deployVerticle(gateway), "start a gateway verticle");
      tcpPort =
          complete(
              gateway.listenTcp(wanted.host(), wanted.tcpPort()),
              listening(wanted, wanted.tcpPort(), "tcpPort"));
      httpPort =
          complete(
              gateway.listenHttp(wanted.host(), wanted.httpPort()),
              listening(wanted, wanted.httpPort(), "httpPort"));
    }
    udpPort =
        new UdpListener(settings.get())
            .listen(tcpPort, gateways, acceptor, new UdpMetrics(registry), unguessable());
    bound =
        new Settings.Listen(
            wanted.host(),
            tcpPort,
            httpPort,
            listenAdmin(services.router()),
            wanted.proxyProtocol());
  }

  private int listenAdmin(RoomRouter router) throws StartupFailure {
    MatchOutputs outputs = blocking.outputs;
    NodeCallHandler.Facts facts =
        new NodeCallHandler.Facts(
            name(),
            BuildInfo.version(),
            registry,
            this::unreadyBecause,
            outputs.replays(),
            outputs.clock());
    MailboxVerticle<NodeCallHandler> nodeCalls =
        new MailboxVerticle<>(
            BusAddresses.nodeCalls(mode.node()), loop -> new NodeCallHandler(loop, facts));
    complete(vertx.deployVerticle(nodeCalls), "start the admin API");
    AdminVerticle admin =
        new AdminVerticle(
            BusAddresses.adminDispatcher(mode.node()),
            router,
            new AdminVerticle.Parts(
                settings,
                blocking.tickets,
                blocking.security,
                budget,
                watchdog::stuckBecause,
                this::unreadyBecause,
                registry::scrape));
    Settings.Listen wanted = settings.get().listen();
    complete(vertx.deployVerticle(admin), listening(wanted, wanted.adminPort(), "adminPort"));
    parts = new NodeMode.Parts(rooms, gateways, admin, nodeCalls, capacity, connections, readiness);
    return admin.port();
  }

  /** The default generator reads a device file under a lock that all threads share. */
  static RandomGenerator unguessable() {
    try {
      SecureRandom random = SecureRandom.getInstance("DRBG");
      // Seeds it here, not on an event loop.
      random.nextBytes(new byte[1]);
      return random;
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK since 9 has DRBG", e);
    }
  }
}
