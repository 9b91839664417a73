package dev.tickgate.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickgate.auth.Tickets;
import dev.tickgate.bus.Batch;
import dev.tickgate.bus.Router;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.config.Settings;
import dev.tickgate.config.SettingsException;
import dev.tickgate.config.SettingsReader;
import dev.tickgate.gateway.Door;
import dev.tickgate.gateway.Gateway;
import dev.tickgate.gateway.GatewayServices;
import dev.tickgate.host.Capacity;
import dev.tickgate.host.Host;
import dev.tickgate.host.HostMetrics;
import dev.tickgate.host.HostServices;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The production hosts and gateways of one node, two of each, on a virtual clock. */
public final class SimNode {
  public static final Instant EPOCH = Instant.parse("2030-01-01T00:00:00Z");

  public final VirtualTime time = new VirtualTime();
  public final SlowStore store = new SlowStore(time);
  public final MeterRegistry meters = new SimpleMeterRegistry();
  public final Tickets tickets;
  public final Door door;
  public final Capacity capacity;
  public final List<Host> hosts = new ArrayList<>();
  public Settings settings;

  private final Map<String, VirtualLoop> loops = new LinkedHashMap<>();
  private final Map<String, Consumer<Batch<?>>> receivers = new HashMap<>();
  private final List<Gateway> gateways = new ArrayList<>();
  private int connections;

  public SimNode(String yaml) {
    this(yaml, 1);
  }

  @SuppressWarnings("unchecked")
  public SimNode(String yaml, long seed) {
    settings = parse(yaml);
    tickets = new Tickets(settings.auth(), () -> EPOCH.plus(time.now()));
    door = new Door(settings.limits().maxConnections(), meters);
    capacity = new Capacity(settings.limits());
    HostServices hostServices =
        new HostServices(() -> settings, store, capacity, new HostMetrics(meters, capacity));
    Router router =
        new Router(store, () -> List.of("host/0", "host/1"), profile -> settings.seatsOf(profile));
    SplittableRandom random = new SplittableRandom(seed);
    for (int i = 0; i < 2; i++) {
      Host host = new Host(loop("host/" + i), hostServices, random.split());
      hosts.add(host);
      receivers.put("host/" + i, batch -> host.receive((Batch<ToHost>) batch));
      Gateway gateway =
          new Gateway(
              loop("gateway/" + i),
              new GatewayServices(settings.limits(), tickets, router, door),
              random.split());
      gateways.add(gateway);
      receivers.put("gateway/" + i, batch -> gateway.receive((Batch<ToGateway>) batch));
    }
    door.open();
  }

  /** A node whose default profile has these keys. */
  public static SimNode withProfile(String keys) {
    return new SimNode("profiles: {default: {" + keys + "}}");
  }

  public static Settings parse(String yaml) {
    try {
      return SettingsReader.parse("test.yaml", yaml.getBytes(UTF_8), Map.of());
    } catch (SettingsException e) {
      throw new AssertionError(e);
    }
  }

  /** Opens a connection, on each gateway in turn. */
  public Pipe openPipe() {
    int index = connections++ % gateways.size();
    return new Pipe(time, loops.get("gateway/" + index), gateways.get(index));
  }

  public RawClient connect() {
    return new RawClient(time, openPipe());
  }

  public RawClient join(HelloBuilder hello) {
    return connect().send(hello.build());
  }

  /** Seats the players in room "room", in order. */
  public List<RawClient> seat(String... players) {
    return Stream.of(players).map(player -> join(HelloBuilder.hello(player))).toList();
  }

  public void advance(Duration span) {
    time.advance(span);
  }

  public void freeze(Duration span) {
    loops.values().forEach(loop -> loop.freeze(span));
  }

  public List<VirtualLoop> loops() {
    return List.copyOf(loops.values());
  }

  public double meter(String name, String... tags) {
    return meters.get(name).tags(tags).meter().measure().iterator().next().getValue();
  }

  private VirtualLoop loop(String address) {
    VirtualLoop loop =
        new VirtualLoop(
            time,
            address,
            (to, batch) -> loops.get(to).execute(() -> receivers.get(to).accept(batch)));
    loops.put(address, loop);
    return loop;
  }
}
