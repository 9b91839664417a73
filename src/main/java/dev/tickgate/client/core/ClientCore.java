package dev.tickgate.client.core;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.client.MatchState;
import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.Frame;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Checksum;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Resend;
import dev.tickgate.protocol.wire.Message.Roster;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Timing;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a client does, without I/O.
 *
 * <p>The contract: one thread at a time passes in the game's calls and the network's events, each
 * with the time, and calls {@link #advance} no later than {@link #nextDeadlineNanos}, which any
 * call may move. The core acts only through its {@link Network}.
 */
public final class ClientCore {
  private static final long LEAVE_TIMEOUT_NANOS = SECONDS.toNanos(2);
  // A catch-up would otherwise send a hash for every frame of the match, and hit the rate limit.
  private static final int MAX_CHECKSUM_AGE_SECONDS = 2;

  /** What exists from the first WELCOME on. */
  private record Session(InputSender inputs, DelaySteering steering, Playout playout) {}

  private final CoreOptions options;
  private final Uplink uplink;
  private final FrameBuffer frames;
  private final EventQueue events = new EventQueue();
  private @Nullable Session session;
  private @Nullable Welcome welcome;
  private @Nullable Start start;
  private @Nullable End end;
  private @Nullable Failure failure;
  private int knownHead;
  private boolean ready;
  private boolean startReported;
  private boolean startedOnThisLink;
  private boolean skipTiming;
  private boolean leaveSent;
  private long leaveByNanos = NEVER;
  private boolean finished;

  public ClientCore(CoreOptions options, Network network, RandomGenerator random, long nowNanos) {
    this.options = options;
    this.frames =
        new FrameBuffer(options.hello().fromFrame(), frame -> session().inputs().onFrame(frame));
    this.uplink =
        new Uplink(
            options,
            network,
            random,
            new Uplink.Hooks(this::hello, frames, this::onMessage, this::onLost, this::onFailure),
            nowNanos);
  }

  public void onOpened(int link, long nowNanos) {
    uplink.onOpened(link, nowNanos);
    speak(nowNanos);
  }

  public void onBytes(int link, byte[] bytes, long nowNanos) {
    uplink.onBytes(link, bytes, nowNanos);
    speak(nowNanos);
  }

  public void onClosed(int link, String cause, long nowNanos) {
    uplink.onClosed(link, cause, nowNanos);
  }

  public void advance(long nowNanos) {
    if (nowNanos >= leaveByNanos) {
      finish();
    }
    uplink.advance(nowNanos);
    speak(nowNanos);
  }

  public long nextDeadlineNanos() {
    long next = Math.min(leaveByNanos, uplink.nextDeadlineNanos());
    return maySpeak() ? Math.min(next, frames.requestDeadlineNanos()) : next;
  }

  public void ready(long nowNanos) {
    ready = true;
    speak(nowNanos);
  }

  public void send(byte[] command, long nowNanos) {
    if (!hasStarted() || welcome().isSpectator()) {
      throw new IllegalStateException(
          hasStarted() ? "a spectator cannot send commands" : "the match has not started");
    }
    if (command.length > welcome().maxInputBytes()) {
      throw new IllegalArgumentException(
          "the command has "
              + command.length
              + " bytes; the profile's maxInputBytes is "
              + welcome().maxInputBytes());
    }
    if (events.isFullOfDrops()) {
      throw new IllegalStateException("too many commands have been dropped since the last poll");
    }
    session().inputs().queue(command);
    if (finished || end != null) {
      session().inputs().dropUnsent();
    }
    ready(nowNanos);
  }

  public void checksum(int seq, byte[] hash, long nowNanos) {
    if (seq < 0 || hash.length == 0 || hash.length > Wire.MAX_HASH_BYTES) {
      throw new IllegalArgumentException(
          "a checksum needs a frame's number and a hash of 1 to " + Wire.MAX_HASH_BYTES + " bytes");
    }
    if (maySpeak()
        && !welcome().isSpectator()
        && head() - seq
            <= MAX_CHECKSUM_AGE_SECONDS * welcome().tickRateMilliHz() / 1000
                + options.bufferFrames()) {
      uplink.send(new Checksum(seq, hash));
      speak(nowNanos);
    }
  }

  public List<Frame> poll(long nowNanos) {
    List<Frame> due = new ArrayList<>(1);
    // A lobby's loop must see the start, and make its game, before there is a frame to lose.
    boolean gameKnowsOfStart = startReported;
    startReported = events.hasDeliveredStart();
    if (session != null && gameKnowsOfStart && events.state() != MatchState.CLOSED) {
      int count = session.playout().due(frames.readyEnd() - frames.next(), !finished, nowNanos);
      while (due.size() < count) {
        due.add(frames.take());
      }
    }
    if (!finished && uplink.isStopped() && frames.wantsMore()) {
      // The match has ended, and the buffer did not hold all of its frames.
      uplink.restart(nowNanos);
    }
    announceOutcome();
    speak(nowNanos);
    return due;
  }

  public void reconnect(long nowNanos) {
    uplink.reconnect(nowNanos);
  }

  public void leave(long nowNanos) {
    events.close();
    if (end != null) {
      finish();
    } else if (!finished && leaveByNanos == NEVER) {
      leaveByNanos = nowNanos + LEAVE_TIMEOUT_NANOS;
      speak(nowNanos);
    }
  }

  public void suspend(long nowNanos) {
    events.close();
    finish();
  }

  public @Nullable CoreEvent nextEvent() {
    return events.take();
  }

  public void skipLobbyEvents() {
    events.skipLobby();
    startReported = true;
  }

  public MatchState state() {
    return events.state();
  }

  /** Returns whether the core is done with the network and with timers. */
  public boolean isFinished() {
    return finished;
  }

  public boolean hasStarted() {
    return start != null;
  }

  public boolean hasReportedStart() {
    return startReported;
  }

  public Welcome welcome() {
    if (welcome == null) {
      throw new IllegalStateException("the server has not answered yet");
    }
    return welcome;
  }

  public Start start() {
    if (start == null) {
      throw new IllegalStateException("the match has not started");
    }
    return start;
  }

  /** Returns the name that the server knows, which a ticket may have set. */
  public String player() {
    return welcome == null || welcome.player().isEmpty()
        ? options.hello().player()
        : welcome.player();
  }

  public double alpha() {
    return session == null ? 0 : session.playout().alpha();
  }

  public int inputDelay() {
    return session == null ? 0 : session.steering().delay();
  }

  public int queuedCommands() {
    return session == null ? 0 : session.inputs().queuedCommands();
  }

  public long roundTripNanos() {
    return uplink.roundTripNanos();
  }

  public int framesBehind() {
    return head() - frames.next();
  }

  public Optional<EndReason> endReason() {
    return Optional.ofNullable(end).map(message -> EndReason.of(message.reason()));
  }

  public Optional<Failure> failure() {
    return Optional.ofNullable(failure);
  }

  int unconfirmedInputs() {
    return session == null ? 0 : session.inputs().unconfirmedInputs();
  }

  int heldFrameBytes() {
    return frames.heldBytes();
  }

  private Hello hello() {
    Hello first = options.hello();
    return welcome == null
        ? first
        : new Hello(
            welcome.room(),
            "",
            player(),
            welcome.isSpectator(),
            first.key(),
            first.ticket(),
            welcome.match(),
            frames.readyEnd(),
            first.data(),
            frames.tail());
  }

  private void onMessage(Message message, long nowNanos) {
    if (message instanceof Timing timing) {
      onTiming(timing);
    } else if (message instanceof Welcome m) {
      onWelcome(m, nowNanos);
    } else if (message instanceof Roster roster) {
      events.announce(MatchState.WAITING);
      events.add(new CoreEvent.RosterChanged(roster.seats()));
    } else if (message instanceof Start m) {
      start = m;
      startedOnThisLink = true;
      events.announce(MatchState.PLAYING);
    } else if (message instanceof HashMismatch mismatch) {
      events.add(new CoreEvent.Mismatch(mismatch));
    } else if (message instanceof End m) {
      onEnd(m);
    }
  }

  private void onWelcome(Welcome message, long nowNanos) {
    // The first report after a resume is about inputs that were sent again, not about the link.
    skipTiming = session != null;
    if (session == null) {
      session =
          new Session(
              new InputSender(
                  message, uplink::send, command -> events.add(new CoreEvent.Dropped(command))),
              new DelaySteering(message, uplink.roundTripNanos()),
              new Playout(options, message.tickRateMilliHz(), nowNanos));
    }
    welcome = message;
    knownHead = Math.max(knownHead, message.head());
    startedOnThisLink = false;
    leaveSent = false;
    session.inputs().onWelcome(message);
    frames.onNewStream();
  }

  private void onTiming(Timing timing) {
    knownHead = Math.max(knownHead, timing.head());
    if (!skipTiming && frames.seen() >= knownHead) {
      session().steering().onTiming(timing.marginMs(), uplink.roundTripNanos());
    }
    skipTiming = false;
  }

  private void onEnd(End message) {
    end = message;
    knownHead = message.frames();
    if (frames.seen() >= message.frames()) {
      session().inputs().dropUnconfirmed();
    }
    session().inputs().dropUnsent();
    uplink.stop();
    if (frames.readyEnd() >= message.frames() || leaveByNanos != NEVER) {
      finish();
    }
  }

  private void onLost(boolean abruptly) {
    if (leaveSent && !abruptly) {
      finish();
    } else {
      events.announce(MatchState.RECONNECTING);
    }
  }

  private void onFailure(Failure cause) {
    failure = leaveByNanos == NEVER ? cause : null;
    finish();
  }

  private void finish() {
    finished = true;
    leaveByNanos = NEVER;
    uplink.stop();
    if (session != null) {
      session.inputs().dropUnsent();
    }
    announceOutcome();
  }

  /** The game hears of the end only after the last frame. */
  private void announceOutcome() {
    if (finished && frames.next() == frames.readyEnd()) {
      events.announce(failure == null ? MatchState.ENDED : MatchState.FAILED);
    }
  }

  /** Sends whatever the last event has made due, in one write. */
  private void speak(long nowNanos) {
    if (maySpeak()) {
      Resend request = frames.takeRequest(nowNanos);
      if (request != null) {
        uplink.send(request);
      }
      if (ready && startedOnThisLink && end == null && !welcome().isSpectator()) {
        sendInputs(session().inputs());
      }
      if (leaveByNanos != NEVER && (startedOnThisLink || !hasStarted())) {
        uplink.send(new Leave());
        leaveSent = true;
      }
    }
    uplink.flush();
  }

  private void sendInputs(InputSender inputs) {
    inputs.resend();
    if (leaveByNanos != NEVER) {
      inputs.sendLastCommands(head());
    } else if (frames.seen() >= knownHead) {
      // Not while catching up: a strict room would start to wait for this player again.
      inputs.topUp(frames.seen(), inputDelay());
    }
  }

  private boolean maySpeak() {
    return uplink.isUp() && !leaveSent;
  }

  private int head() {
    return Math.max(knownHead, frames.seen());
  }

  private Session session() {
    return requireNonNull(session);
  }
}
