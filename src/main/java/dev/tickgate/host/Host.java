package dev.tickgate.host;

import dev.tickgate.bus.Batch;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.Mailbox;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.Progress;
import dev.tickgate.store.HostControl;
import dev.tickgate.store.Journal;
import dev.tickgate.store.MatchMetadata;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The rooms of one event loop. It has some only while it has a journal: see {@link HostSession}.
 */
public final class Host implements HostControl, Mailbox<ToHost> {
  private final Loop loop;
  private final HostServices services;
  private final RandomGenerator random;
  private final Set<String> gateways = new LinkedHashSet<>();
  private @Nullable HostSession session;

  /** {@code random} draws match ids and seeds, which players must not be able to guess. */
  public Host(Loop loop, HostServices services, RandomGenerator random) {
    this.loop = loop;
    this.services = services;
    this.random = random;
  }

  @Override
  public void begin(Journal journal) {
    session = new HostSession(loop, services, random, journal);
  }

  @Override
  public void release() {
    during(HostSession::close);
    session = null;
    gateways.forEach(
        gateway ->
            loop.send(gateway, new Batch<>(loop.address(), List.of(new ToGateway.Released()))));
    gateways.clear();
  }

  @Override
  public void adopt(Checkpoint checkpoint, MatchMetadata metadata, Progress progress) {
    during(current -> current.adopt(checkpoint, metadata, progress));
  }

  @Override
  public void endBroken(String match) {
    during(current -> current.endBroken(match));
  }

  @Override
  public void forgiveOutage() {
    during(HostSession::forgiveOutage);
  }

  @Override
  public void stop() {
    during(HostSession::stop);
  }

  @Override
  public int rooms() {
    return session == null ? 0 : session.rooms();
  }

  /** Returns how many webhooks and replays would be lost if the process ended now. */
  public int unfinishedDeliveries() {
    return session == null ? 0 : session.unfinishedDeliveries();
  }

  @Override
  public void receive(Batch<ToHost> batch) {
    batch.onReceived().run();
    if (session != null) {
      gateways.add(batch.sender());
      session.receive(batch);
      return;
    }
    List<ToGateway.Misrouted> answers =
        batch.messages().stream()
            .filter(
                mail ->
                    mail instanceof ToHost.Join
                        || mail instanceof ToHost.Attach
                        || mail instanceof ToHost.FromAdmin)
            .map(mail -> new ToGateway.Misrouted(((ToHost.OfConnection) mail).connection()))
            .toList();
    if (!answers.isEmpty()) {
      loop.send(batch.sender(), new Batch<>(loop.address(), answers));
    }
  }

  @Override
  public void onPeerLost(String gateway) {
    gateways.remove(gateway);
    during(current -> current.onGatewayLost(gateway));
  }

  private void during(Consumer<HostSession> action) {
    if (session != null) {
      action.accept(session);
    }
  }
}
