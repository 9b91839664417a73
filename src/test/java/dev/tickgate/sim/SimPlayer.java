package dev.tickgate.sim;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.client.MatchState;
import dev.tickgate.client.core.ClientCore;
import dev.tickgate.client.core.CoreEvent;
import dev.tickgate.client.core.CoreOptions;
import dev.tickgate.client.core.Network;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.wire.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The production SDK core on the virtual clock, under a game loop that polls about 60 times a
 * second.
 */
public final class SimPlayer implements Network {
  public final ClientCore core;
  public final List<Frame> frames = new ArrayList<>();
  public final List<Duration> frameTimes = new ArrayList<>();
  public final List<CoreEvent> events = new ArrayList<>();
  public final List<String> openedUrls = new ArrayList<>();
  public final Map<Integer, Pipe> pipes = new LinkedHashMap<>();
  public LongSupplier delayNanos = () -> 0;
  public Consumer<Frame> onFrame = frame -> {};
  public Consumer<CoreEvent> onEvent = event -> {};
  public boolean polling = true;
  public boolean offline;

  private final VirtualTime time;
  private final Supplier<Pipe> dial;
  private final Set<Integer> open = new HashSet<>();
  private long timerNanos = NEVER;

  public SimPlayer(SimNode node, HelloBuilder hello) {
    this(node.time, node::openPipe, optionsFor(hello), 1);
  }

  public SimPlayer(VirtualTime time, Supplier<Pipe> dial, CoreOptions options, long seed) {
    this.time = time;
    this.dial = dial;
    this.core = new ClientCore(options, this, new SplittableRandom(seed), time.nowNanos());
    act((unused, nowNanos) -> {});
    time.every(
        ofMillis(16),
        () -> {
          if (polling) {
            poll();
          }
        });
  }

  public static CoreOptions optionsFor(HelloBuilder hello) {
    return new CoreOptions(
        "tcp://node:1",
        hello.build(),
        CoreOptions.DEFAULT_BUFFER_FRAMES,
        CoreOptions.DEFAULT_MAX_FRAMES_PER_POLL,
        CoreOptions.DEFAULT_CONNECT_TIMEOUT);
  }

  public void act(ObjLongConsumer<ClientCore> action) {
    action.accept(core, time.nowNanos());
    long deadlineNanos = core.nextDeadlineNanos();
    if (deadlineNanos < timerNanos) {
      timerNanos = deadlineNanos;
      time.at(
          deadlineNanos,
          () -> {
            if (timerNanos == deadlineNanos) {
              timerNanos = NEVER;
              act(ClientCore::advance);
            }
          });
    }
  }

  public SimPlayer ready() {
    act(ClientCore::ready);
    return this;
  }

  public void command(String text) {
    act((core, nowNanos) -> core.send(text.getBytes(UTF_8), nowNanos));
  }

  public List<Frame> poll() {
    for (CoreEvent event = core.nextEvent(); event != null; event = core.nextEvent()) {
      events.add(event);
      onEvent.accept(event);
    }
    List<Frame> due = core.poll(time.nowNanos());
    act((core, nowNanos) -> {});
    for (Frame frame : due) {
      frames.add(frame);
      frameTimes.add(time.now());
      onFrame.accept(frame);
    }
    return due;
  }

  public List<MatchState> states() {
    return eventsOf(CoreEvent.StateChanged.class).map(CoreEvent.StateChanged::state).toList();
  }

  public List<String> dropped() {
    return eventsOf(CoreEvent.Dropped.class)
        .map(dropped -> new String(dropped.command(), UTF_8))
        .toList();
  }

  public <T> Stream<T> eventsOf(Class<T> type) {
    return events.stream().filter(type::isInstance).map(type::cast);
  }

  public List<String> commandsOf(int slot) {
    return frames.stream()
        .flatMap(frame -> frame.inputs().stream())
        .filter(entry -> entry.slot() == slot)
        .map(entry -> new String(entry.payload(), UTF_8))
        .toList();
  }

  public void onPipes(Consumer<Pipe> fault) {
    List.copyOf(pipes.values()).forEach(fault);
  }

  @Override
  public boolean canOpen(String url) {
    return !url.isEmpty();
  }

  @Override
  public void open(int link, String url) {
    openedUrls.add(url);
    open.add(link);
    time.at(
        time.nowNanos() + 2 * delayNanos.getAsLong(),
        () -> {
          Pipe pipe = offline || !open.contains(link) ? null : dial.get();
          if (pipe == null) {
            act((core, nowNanos) -> core.onClosed(link, "connection refused", nowNanos));
            return;
          }
          pipe.delayNanos = () -> delayNanos.getAsLong();
          pipe.onBytes = bytes -> act((core, nowNanos) -> core.onBytes(link, bytes, nowNanos));
          pipe.onEof = () -> act((core, nowNanos) -> core.onClosed(link, "closed", nowNanos));
          pipes.put(link, pipe);
          act((core, nowNanos) -> core.onOpened(link, nowNanos));
        });
  }

  @Override
  public void send(int link, byte[] messages) {
    assertThat(messages.length).isLessThanOrEqualTo(Wire.MAX_CLIENT_WEBSOCKET_BYTES);
    pipes.get(link).send(messages);
  }

  @Override
  public void close(int link) {
    assertThat(open.remove(link)).as("link %d is closed once", link).isTrue();
    Pipe pipe = pipes.remove(link);
    if (pipe != null) {
      pipe.hangUp();
    }
  }
}
