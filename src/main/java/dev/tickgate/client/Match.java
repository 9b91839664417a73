package dev.tickgate.client;

import dev.tickgate.client.core.ClientCore;
import dev.tickgate.client.core.CoreEvent;
import dev.tickgate.client.core.CoreOptions;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.Pacing;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.wire.Message.Welcome;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * One client's view of a match. It keeps the connection alive and gets it back by itself, whether
 * or not the game polls. Any thread may call it; listeners run only inside {@link #poll()}.
 */
public final class Match implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Match.class.getName());

  private final Driver driver;
  private final byte[] key;
  private final AtomicBoolean dropLogged = new AtomicBoolean();
  private final List<Consumer<MatchState>> stateListeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<List<Seat>>> rosterListeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<byte[]>> droppedListeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<Desync>> desyncListeners = new CopyOnWriteArrayList<>();

  Match(CoreOptions options) {
    this.key = options.hello().key();
    this.driver = Driver.start(options);
  }

  /** Says that the game has loaded. The first frame waits until every player has. */
  public void ready() {
    driver.run(ClientCore::ready);
  }

  /**
   * Sends a command. It comes back to everyone, this client included, in exactly one frame, or goes
   * to {@link #onDropped}. Apply it when it comes back, never before. Implies {@link #ready()}. If
   * the match fails, or is closed or suspended, what was under way may go unreported.
   *
   * @throws IllegalArgumentException if it is over {@link #maxInputBytes()}
   * @throws IllegalStateException before the start, or for a spectator
   */
  public void send(byte[] command) {
    byte[] copy = command.clone();
    driver.run((core, nowNanos) -> core.send(copy, nowNanos));
  }

  /**
   * Calls the listeners, then returns the frames to run now: in order, each exactly once, and paced
   * so that play is smooth. Call it from the render loop. It never waits for the network.
   */
  public List<Frame> poll() {
    deliverEvents();
    return driver.call(ClientCore::poll);
  }

  /** Returns how far the last poll was from the latest frame towards the next, from 0 to 1. */
  public double alpha() {
    return driver.read(ClientCore::alpha);
  }

  /** Reports the game's state after frame {@code seq}, so that the server can spot a desync. */
  public void checksum(int seq, long hash) {
    checksum(seq, ByteBuffer.allocate(Long.BYTES).putLong(hash).array());
  }

  /** As {@link #checksum(int, long)}, with a hash of 1 to 32 bytes. */
  public void checksum(int seq, byte[] hash) {
    driver.run((core, nowNanos) -> core.checksum(seq, hash, nowNanos));
  }

  /** Returns the state as of the last poll, so that it never runs ahead of frames and listeners. */
  public MatchState state() {
    return driver.read(ClientCore::state);
  }

  /** Returns whether there will be no more frames. */
  public boolean isOver() {
    MatchState state = state();
    return state == MatchState.ENDED || state == MatchState.FAILED || state == MatchState.CLOSED;
  }

  /** Returns whether a poll has reported the start. Frames come only from the next poll on. */
  public boolean hasStarted() {
    return driver.read(ClientCore::hasReportedStart);
  }

  /**
   * Returns the match's random number, the same for everyone. Seed the game's generator with it.
   */
  public long seed() {
    return driver.read(ClientCore::start).seed();
  }

  /** Returns the seats at the start. Frames tell of every change, and frame 0 repeats these. */
  public List<Seat> seats() {
    return driver.read(ClientCore::start).seats();
  }

  /** Returns the match's own settings; empty for a room that a player made. */
  public byte[] data() {
    return driver.read(ClientCore::start).data();
  }

  /** Returns the match's id, which no other match ever has. */
  public String id() {
    return welcome().match();
  }

  public String room() {
    return welcome().room();
  }

  /** Returns this player's slot, or 255 for a spectator. */
  public int slot() {
    return welcome().slot();
  }

  public boolean isSpectator() {
    return welcome().isSpectator();
  }

  /** Returns the frames per second. */
  public double tickRate() {
    return welcome().tickRateMilliHz() / 1000.0;
  }

  public Pacing pacing() {
    return welcome().pacing();
  }

  public int maxPlayers() {
    return welcome().maxPlayers();
  }

  /** Returns the size of the largest command. */
  public int maxInputBytes() {
    return welcome().maxInputBytes();
  }

  /** Returns how many frames ahead commands are sent. The SDK fits this to the connection. */
  public int inputDelay() {
    return driver.read(ClientCore::inputDelay);
  }

  /** Returns the smoothed time of a round trip to the server. */
  public Duration roundTrip() {
    return Duration.ofNanos(driver.read(ClientCore::roundTripNanos));
  }

  /** Returns how many frames exist that the game has not had yet: a catch-up's progress. */
  public int framesBehind() {
    return driver.read(ClientCore::framesBehind);
  }

  /** Returns why the match ended, once the server has said so. */
  public Optional<EndReason> endReason() {
    return driver.read(ClientCore::endReason);
  }

  /** Returns why the match cannot go on, if it cannot. */
  public Optional<TickgateException> failure() {
    return driver.read(ClientCore::failure).map(f -> new TickgateException(f.code(), f.text()));
  }

  /** Listens for changes of {@link #state()}. Without a listener, a failure is logged. */
  public void onState(Consumer<MatchState> listener) {
    stateListeners.add(listener);
  }

  /** Listens for who is in the room while it waits. */
  public void onRoster(Consumer<List<Seat>> listener) {
    rosterListeners.add(listener);
  }

  /** Listens for commands that will appear in no frame, mostly after a long outage. */
  public void onDropped(Consumer<byte[]> listener) {
    droppedListeners.add(listener);
  }

  /**
   * Listens for desyncs, which take {@link #checksum} calls. Without a listener they are logged.
   */
  public void onDesync(Consumer<Desync> listener) {
    desyncListeners.add(listener);
  }

  /**
   * Returns text with which {@link JoinOptions#savedSeat} gets this seat back. Store it like a
   * password: whoever has it can take the seat.
   */
  public String savedSeat() {
    return new SavedSeat(id(), driver.read(ClientCore::player), isSpectator(), key).format();
  }

  /** Drops the connection and resumes on a new one, say when the device has changed networks. */
  public void reconnect() {
    driver.run(ClientCore::reconnect);
  }

  /** Disconnects but keeps the seat, which the server holds for the profile's reconnectWindow. */
  public void suspend() {
    driver.run(ClientCore::suspend);
  }

  /** Sends the last commands and gives up the seat. Waits at most two seconds for the server. */
  @Override
  public void close() {
    driver.run(ClientCore::leave);
    try {
      driver.await(ClientCore::isFinished);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void awaitStart() throws TickgateException, InterruptedException {
    driver.await(core -> core.hasStarted() || core.isFinished());
    if (!driver.read(ClientCore::hasStarted)) {
      throw failure()
          .orElseGet(
              () ->
                  new TickgateException(
                      null,
                      "the room ended before its match started: " + endReason().orElseThrow()));
    }
    driver.run((core, nowNanos) -> core.skipLobbyEvents());
  }

  private Welcome welcome() {
    return driver.read(ClientCore::welcome);
  }

  /** One at a time, so that a listener that throws costs no other event. */
  private void deliverEvents() {
    CoreEvent event;
    while ((event = driver.read(ClientCore::nextEvent)) != null) {
      if (event instanceof CoreEvent.StateChanged changed) {
        if (changed.state() == MatchState.FAILED && stateListeners.isEmpty()) {
          LOG.log(
              Level.WARNING, "The match cannot go on: {0}", failure().orElseThrow().getMessage());
        }
        stateListeners.forEach(listener -> listener.accept(changed.state()));
      } else if (event instanceof CoreEvent.RosterChanged roster) {
        rosterListeners.forEach(listener -> listener.accept(roster.seats()));
      } else if (event instanceof CoreEvent.Dropped dropped) {
        if (droppedListeners.isEmpty()
            && !isOver()
            && endReason().isEmpty()
            && !dropLogged.getAndSet(true)) {
          LOG.warning("A command was dropped; onDropped tells of each");
        }
        droppedListeners.forEach(listener -> listener.accept(dropped.command()));
      } else if (event instanceof CoreEvent.Mismatch mismatch) {
        Desync desync = Desync.of(mismatch.message());
        if (desyncListeners.isEmpty()) {
          LOG.log(Level.WARNING, "The games no longer agree: {0}", desync);
        }
        desyncListeners.forEach(listener -> listener.accept(desync));
      }
    }
  }
}
