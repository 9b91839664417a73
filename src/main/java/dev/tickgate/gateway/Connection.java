package dev.tickgate.gateway;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.bus.Peer;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.config.Settings;
import dev.tickgate.gateway.feed.FrameCursor;
import dev.tickgate.gateway.feed.MatchFeed;
import dev.tickgate.gateway.limits.ClosingReadLimit;
import dev.tickgate.gateway.limits.ConnectionAccount;
import dev.tickgate.gateway.limits.IdleMonitor;
import dev.tickgate.gateway.limits.RateLimit;
import dev.tickgate.memory.BufferBudget;
import dev.tickgate.memory.PendingSockets;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.server.Referral;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Leave;
import dev.tickgate.protocol.wire.Message.Move;
import dev.tickgate.protocol.wire.Message.Ping;
import dev.tickgate.protocol.wire.Message.Pong;
import dev.tickgate.protocol.wire.Message.Probe;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.protocol.wire.Message.Unknown;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.WireException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's connection, from before its HELLO until its socket is closed. */
public final class Connection implements MessageAssembler.Receiver {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final long LINGER_AFTER_ERROR_NANOS = SECONDS.toNanos(5);
  static final Refusal SERVER_FAULT =
      Refusal.of(ErrorCode.UNAVAILABLE, "the server had a fault with this connection");

  private enum State {
    GREETING,
    JOINING,
    JOINED,
    LEAVING,
    CLOSING,
    CLOSED
  }

  final long id;
  final Transport transport;
  final ConnectionAccount account;
  private final Gateway gateway;
  private final Socket socket;
  private final Settings.Limits limits;
  private final SendBuffer sendBuffer;
  private final RateLimit rateLimit;
  private final IdleMonitor idleMonitor;
  private final ClosingReadLimit discarder;
  private final MessageAssembler assembler = new MessageAssembler();
  private final RequestForwarder forwarder;
  private State state = State.GREETING;

  private @Nullable JoinAttempt attempt;
  private @Nullable Attachment attachment;
  private long deadlineNanos;

  private boolean awaitsTurn;
  private boolean advisedToMove;
  private boolean hungUp;

  Connection(
      long id, Gateway gateway, Socket socket, Transport transport, PendingSockets.Entry pending) {
    this.id = id;
    this.transport = transport;
    this.gateway = gateway;
    this.socket = socket;
    this.discarder = new ClosingReadLimit(socket);
    this.limits = gateway.services.limits();
    this.sendBuffer = new SendBuffer(socket, gateway.loop, this::askForTurn);
    this.forwarder = new RequestForwarder(gateway, sendBuffer);
    this.idleMonitor = new IdleMonitor(limits.idleTimeoutNanos(), sendBuffer);
    this.rateLimit = new RateLimit(limits);
    this.deadlineNanos = gateway.loop.nowNanos() + limits.helloTimeoutNanos();
    this.account =
        new ConnectionAccount(
            gateway.services.connections(),
            transport,
            pending,
            gateway.services.budget().open(gateway.loop, this::shed));
    pending.onEvict(this::evict);
  }

  public void onBytes(byte[] bytes) {
    onBytes(bytes, bytes.length);
  }

  /** Takes the first bytes of an array, which the caller may use again afterwards. */
  public void onBytes(byte[] bytes, int count) {
    gateway.onRead();
    idleMonitor.onHeard(gateway.turnNanos());
    if (!isListening()) {
      discarder.discard(count);
      return;
    }
    try {
      assembler.append(bytes, count, gateway.input, this);
    } catch (WireException e) {
      refuse(e.toRefusal());
    } catch (RuntimeException bug) {
      onBug(bug);
    }
    if (assembler.isInMessage() || attempt != null) {
      countBuffers();
    }
  }

  /** Counts what this connection holds, both ways. It may be refused for that. */
  public void countBuffers() {
    long unread =
        socket.undecodedBytes()
            + assembler.heldBytes()
            + (attempt == null ? 0 : attempt.heapBytes());
    account.hold(
        unread
            + Math.max(sendBuffer.unsentBytes(), socket.queuedBytes())
            + (attachment == null ? 0 : attachment.heapBytes()));
  }

  /** Runs a step whose bug must cost no other connection anything. */
  void guarded(Consumer<Connection> step) {
    try {
      step.accept(this);
    } catch (RuntimeException bug) {
      // The step may have been its turn, and the ERROR needs another.
      awaitsTurn = false;
      onBug(bug);
    }
  }

  /** A WebSocket message has ended, and with it must a protocol message. */
  public void onMessageBoundary() {
    if (isListening() && assembler.isInMessage()) {
      refuse(
          Refusal.of(
              ErrorCode.BAD_MESSAGE, "a WebSocket message must hold whole protocol messages"));
    }
  }

  /** Charges for a WebSocket frame that carries no message of its own, such as a ping. */
  public void onOverhead(int size) {
    Refusal excess = isListening() ? rateLimit.charge(size, gateway.loop.nowNanos()) : null;
    if (excess != null) {
      refuseNow(excess);
    } else if (!isListening()) {
      discarder.discard(size);
    }
  }

  public void onClosed() {
    // What the client sent before it went, LEAVE for one, still counts.
    if (attempt != null) {
      attempt.ending = this::onClosed;
      return;
    }
    hungUp = attachment != null && attachment.awaitsCommit();
    if (hungUp) {
      return;
    }
    detach();
    state = State.CLOSED;
    account.onClosed();
    gateway.forget(this);
  }

  /** Refuses in turn: behind the answer to a HELLO that came first. */
  public void refuse(Refusal refusal) {
    if (attempt == null) {
      refuseNow(refusal);
    } else if (attempt.ending == null) {
      attempt.ending = () -> refuseNow(refusal);
    }
  }

  void refuseNow(Refusal refusal) {
    if (isOpen()) {
      LOG.debug(
          "Refused a connection from {}: {}: {}",
          socket.address(),
          ErrorCode.of(refusal.code()),
          refusal.text());
      gateway.services.refusals().count(refusal);
      sendBuffer.add(refusal);
      close(refusal);
    }
  }

  private void onBug(RuntimeException bug) {
    LOG.error("Connection {} hit a server fault", id, bug);
    refuseNow(SERVER_FAULT);
  }

  Peer peer() {
    return new Peer(socket.address(), transport.label());
  }

  boolean isJoining() {
    return state == State.JOINING;
  }

  void onAdmitted(MatchFeed feed, Welcome welcome, @Nullable Start start) {
    JoinAttempt answered = requireNonNull(attempt);
    answered.close();
    attempt = null;
    state = State.JOINED;
    account.onAdmitted();
    idleMonitor.onHeard(gateway.loop.nowNanos());
    rateLimit.allowInputs(welcome);
    socket.onWelcome(welcome);
    forwarder.onWelcome(welcome, transport);
    sendBuffer.add(welcome);
    FrameCursor cursor =
        new FrameCursor(
            id,
            feed,
            welcome,
            answered.hello().fromFrame(),
            sendBuffer,
            gateway.catchUp,
            this::askForTurn);
    attachment = new Attachment(gateway, this, answered, welcome, cursor);
    cursor.follow(feed, start);
    // The answer may be the last word of a host that has since been replaced.
    attachment.locate();
    answered.held.forEach(held -> onMessage(held.message(), held.size()));
    if (answered.ending != null) {
      answered.ending.run();
    }
  }

  /** Returns whether that host is the one that has this connection, or has been asked to. */
  boolean listensTo(String host) {
    return attempt != null
        ? attempt.isWaitingFor(host)
        : attachment != null && attachment.isAt(host);
  }

  /** Takes any other message from the host that it {@link #listensTo}. */
  void onMail(ToGateway mail) {
    if (mail instanceof ToGateway.Dismissed dismissed) {
      onDismissed(dismissed.refusal());
    } else if (mail instanceof ToGateway.Referred referred) {
      onReferred(referred.referral());
    } else if (mail instanceof ToGateway.Misrouted misrouted && attempt != null) {
      attempt.onMisrouted(misrouted);
    } else if (mail instanceof ToGateway.Full full && attempt != null) {
      attempt.onFull(full.refusal());
    } else if (attachment != null) {
      if (mail instanceof ToGateway.ToOne one) {
        rateLimit.onSent(one.message());
      }
      attachment.onMail(mail);
      if (hungUp) {
        onClosed();
      }
    }
  }

  void onInputsSealed(List<Integer> nextInputs) {
    requireNonNull(attachment).onInputsSealed(nextInputs);
  }

  private void onDismissed(@Nullable Refusal refusal) {
    // A new host knows of no seat if the last one has committed the LEAVE.
    if (refusal == null
        || (state == State.LEAVING && refusal.code() == ErrorCode.MATCH_GONE.code())) {
      close(null);
    } else if (attachment != null) {
      refuseNow(attachment.retryableIfRequeued(refusal));
    } else if (attempt == null || !attempt.recovers(refusal)) {
      refuseNow(refusal);
    }
  }

  private void onReferred(Referral referral) {
    if (attachment != null && (state == State.LEAVING || hungUp)) {
      close(null);
      return;
    }
    if (attachment != null) {
      attempt = new JoinAttempt(gateway, this, attachment.hello(), referral.data().length);
      attachment.close();
      attachment = null;
      state = State.JOINING;
      account.onReferred();
    }
    requireNonNull(attempt).follow(referral);
  }

  void adviseMove() {
    if (state == State.JOINED && !advisedToMove) {
      advisedToMove = true;
      sendBuffer.add(new Move(""));
    }
  }

  void onHostGone(String host) {
    if (attempt != null && listensTo(host)) {
      attempt.onHostGone();
    } else if (attachment != null && listensTo(host)) {
      attachment.onHostGone();
    }
  }

  void onHostsChanged() {
    if (attempt != null) {
      attempt.lookUp();
    } else if (attachment != null) {
      attachment.locate();
    }
  }

  /** Writes what this turn of the loop has brought. */
  void takeTurn() {
    if (attachment != null) {
      attachment.cursor.pump();
      End end = attachment.cursor.reachedEnd();
      if (end != null) {
        sendBuffer.add(end);
        close(null);
      } else if (sendBuffer.isOverrun()) {
        refuseNow(Refusal.of(ErrorCode.TIMED_OUT, "the client reads too slowly to keep up"));
      }
    }
    awaitsTurn = false;
    if (state != State.CLOSED && !hungUp) {
      sendBuffer.flush();
      if (sendBuffer.unsentBytes() > 0) {
        countBuffers();
      }
    }
  }

  void checkTimers(long nowNanos) {
    if (state == State.CLOSED) {
      return;
    }
    discarder.beginRound();
    forwarder.onSweep();
    countBuffers();
    switch (state) {
      case GREETING -> {
        if (nowNanos >= deadlineNanos) {
          refuseNow(
              IdleMonitor.timedOut(
                  "no HELLO came within", limits.helloTimeoutNanos(), "helloTimeout"));
        }
      }
      case JOINING -> requireNonNull(attempt).checkDeadline(nowNanos);
      case JOINED, LEAVING -> {
        requireNonNull(attachment).checkDeadline(nowNanos);
        idleMonitor.check(nowNanos).ifPresent(this::refuseNow);
      }
      case CLOSING -> {
        if (nowNanos >= deadlineNanos) {
          socket.close();
        }
      }
      case CLOSED -> {}
    }
  }

  @Override
  public void onInput(InputView input, int size) {
    if (attachment == null
        || state != State.JOINED
        || !rateLimit.takeInput(size, gateway.turnNanos())) {
      onMessage(input.toInput(), size);
      return;
    }
    Refusal refusal = forwarder.forward(input, attachment);
    if (refusal != null) {
      refuseNow(refusal);
    }
  }

  @Override
  public void onMessage(Message message, int size) {
    if (attempt != null) {
      if (!attempt.hold(message, size)) {
        refuseNow(Refusal.of(ErrorCode.RATE_LIMITED, "too much was sent before WELCOME"));
      }
      return;
    }
    if (!isListening()) {
      return;
    }
    Refusal excess = rateLimit.charge(message, size, gateway.turnNanos());
    if (excess != null) {
      refuseNow(excess);
    } else if (state != State.GREETING && message instanceof Ping ping) {
      sendBuffer.add(new Pong(ping.data()));
    } else if (attachment != null) {
      Refusal refusal = forwarder.forward(message, size, attachment);
      if (refusal != null) {
        refuseNow(refusal);
      } else if (message instanceof Leave) {
        // The close then comes from the room, which tells the client that the seat is given up.
        state = State.LEAVING;
      }
    } else if (message instanceof Hello hello) {
      onHello(hello, size);
    } else if (message instanceof Probe probe) {
      gateway
          .services
          .readiness()
          .unreadyBecause()
          .ifPresentOrElse(
              because -> refuseNow(Refusal.of(ErrorCode.UNAVAILABLE, because)),
              () -> sendBuffer.add(new Pong(probe.data())));
    } else if (!(message instanceof Unknown)) {
      refuseNow(Refusal.of(ErrorCode.BAD_REQUEST, "the first message must be HELLO"));
    }
  }

  private void onHello(Hello hello, int size) {
    if (!socket.allows(hello)) {
      refuseNow(Refusal.of(ErrorCode.UNAUTHORIZED, "this UDP token was offered to another seat"));
      return;
    }
    state = State.JOINING;
    // A ticket could lead to another seat than the token's.
    attempt =
        new JoinAttempt(
            gateway, this, transport == Transport.UDP ? hello.withoutTicket() : hello, size);
    account.onHello();
    if (attempt != null) {
      attempt.begin();
    }
  }

  /** Frees its buffers now: an ERROR that is stuck behind them would keep them. */
  private void shed() {
    if (sendBuffer.hasRoom()) {
      refuseNow(Refusal.of(ErrorCode.UNAVAILABLE, BufferBudget.REFUSAL));
    } else {
      evict(BufferBudget.REFUSAL);
    }
  }

  /** Closes without waiting for the client to read why. */
  private void evict(String because) {
    refuseNow(Refusal.of(ErrorCode.UNAVAILABLE, because));
    if (state != State.CLOSED) {
      sendBuffer.flush();
      socket.close();
    }
  }

  private void close(@Nullable Refusal refusal) {
    long lingerNanos =
        Math.min(limits.idleTimeoutNanos(), refusal == null ? NEVER : LINGER_AFTER_ERROR_NANOS);
    Runnable ending = attempt == null ? null : attempt.ending;
    detach();
    state = State.CLOSING;
    deadlineNanos = gateway.loop.nowNanos() + lingerNanos;
    socket.onClosing(refusal);
    sendBuffer.finish();
    account.onClosing();
    countBuffers();
    if (ending != null) {
      ending.run();
    } else if (hungUp) {
      onClosed();
    }
  }

  private void detach() {
    if (attempt != null) {
      attempt.close();
      attempt = null;
    }
    assembler.discard();
    if (attachment != null) {
      attachment.close();
      attachment = null;
    }
  }

  private boolean isOpen() {
    return state != State.CLOSING && state != State.CLOSED;
  }

  @Override
  public boolean isListening() {
    return attempt == null
        ? state == State.GREETING || state == State.JOINED
        : attempt.ending == null;
  }

  private void askForTurn() {
    if (!awaitsTurn) {
      awaitsTurn = true;
      gateway.giveTurn(this);
    }
  }
}
