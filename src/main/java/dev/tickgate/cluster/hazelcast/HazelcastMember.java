package dev.tickgate.cluster.hazelcast;

import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.cluster.MembershipListener;
import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import dev.tickgate.cluster.Grid;
import dev.tickgate.config.Settings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** This process as a member of the cluster. */
public final class HazelcastMember {
  private static final String PARALLELISM = "java.util.concurrent.ForkJoinPool.common.parallelism";

  private final Settings.Cluster settings;
  private final String node;
  private final ServerSocket busPort;
  private final HazelcastInstance hazelcast;
  private final HazelcastGrid grid;
  private volatile boolean leaving;

  /** Joins the others, or starts alone if it finds none. Blocks for a few seconds. */
  public HazelcastMember(Settings.Cluster settings) throws IOException {
    this.settings = settings;
    // Held until the bus starts, as the port is part of the name that the others learn now.
    this.busPort = new ServerSocket(settings.busPort(), 1, InetAddress.getByName(settings.host()));
    this.node = DirectBus.nodeName(settings.host(), busPort.getLocalPort());
    this.hazelcast = Hazelcast.newHazelcastInstance(MemberConfig.of(settings, node));
    this.grid = new HazelcastGrid(hazelcast, settings.majority());
  }

  /** Call first of all: on two cores or fewer, each asynchronous call would start a thread. */
  public static void prepareJvm() {
    if (Runtime.getRuntime().availableProcessors() <= 2
        && System.getProperty(PARALLELISM) == null) {
      System.setProperty(PARALLELISM, "2");
    }
  }

  /** Returns this node's name on the bus. */
  public String node() {
    return node;
  }

  public Grid grid() {
    return grid;
  }

  public Future<Vertx> startVertx(VertxBuilder vertx, VertxOptions options) throws IOException {
    options
        .getEventBusOptions()
        .setHost(settings.host())
        .setPort(busPort.getLocalPort())
        .setConnectTimeout(2_000)
        .setClusterPingInterval(2_000)
        .setClusterPingReplyInterval(5_000);
    busPort.close();
    return vertx.with(options).withClusterManager(new DirectBus(hazelcast)).buildClustered();
  }

  /** Calls back, on any thread, when the members or their statuses may have changed. */
  public void onChange(Runnable listener) {
    hazelcast
        .getLifecycleService()
        .addLifecycleListener(
            event -> {
              grid.onLifecycle(event);
              listener.run();
            });
    Changes changes = new Changes(listener);
    hazelcast.getCluster().addMembershipListener(changes);
    grid.map(Grid.Table.NODES).addEntryListener(changes, false);
  }

  /** Calls back if Hazelcast stops by itself, as it does when it fails to rejoin after a split. */
  public void onDeath(Runnable listener) {
    hazelcast
        .getLifecycleService()
        .addLifecycleListener(
            event -> {
              if (event.getState() == LifecycleEvent.LifecycleState.SHUTDOWN && !leaving) {
                listener.run();
              }
            });
  }

  /** Returns the entries of a table that this member holds the first copy of, or NaN. Blocks. */
  public double localSize(Grid.Table table) {
    return grid.localKeys(table)
        .handle((keys, failure) -> failure == null ? keys.size() : Double.NaN)
        .join();
  }

  /** Leaves once this member's data has all its backups elsewhere. Blocks. */
  public void leave() {
    leaving = true;
    hazelcast.shutdown();
  }

  private record Changes(Runnable listener)
      implements MembershipListener,
          EntryAddedListener<String, Object>,
          EntryUpdatedListener<String, Object> {
    @Override
    public void memberAdded(MembershipEvent event) {
      listener.run();
    }

    @Override
    public void memberRemoved(MembershipEvent event) {
      listener.run();
    }

    @Override
    public void entryAdded(EntryEvent<String, Object> event) {
      listener.run();
    }

    @Override
    public void entryUpdated(EntryEvent<String, Object> event) {
      listener.run();
    }
  }
}
