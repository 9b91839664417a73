package dev.tickgate.gateway;

import static dev.tickgate.protocol.wire.Nanos.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tickgate.bus.RoomRouter;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.gateway.feed.FrameCursor;
import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.server.HeapSize;
import dev.tickgate.protocol.server.KeptMessage;
import dev.tickgate.protocol.server.Reattachment;
import dev.tickgate.protocol.server.Ticket;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Message.Tail;
import dev.tickgate.protocol.wire.Message.Welcome;
import dev.tickgate.protocol.wire.Message.Wishes;
import dev.tickgate.protocol.wire.Nullable;
import java.util.List;

/** Ties an admitted connection to its match's host, and follows the match to the next one. */
final class Attachment {
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(10);
  private static final int ATTACH_BYTES = 1024;
  private static final Refusal OUT_OF_REACH =
      Refusal.of(ErrorCode.UNAVAILABLE, "the room's node is gone or out of reach; resume");
  private static final Refusal HOST_BEHIND =
      Refusal.of(
          ErrorCode.UNAVAILABLE,
          "the node's rooms are too far behind to take more messages (limits.maxBufferBytes)");

  private enum Stage {
    ATTACHED,
    /** No host is known. What the client sends is only kept. */
    SEARCHING,
    /** A host has been asked. What the client sends goes right behind that. */
    ASKING,
    CLOSED
  }

  final FrameCursor cursor;
  private final Gateway gateway;
  private final Connection connection;
  private final Hello first;
  private final Welcome welcome;
  private final boolean needsTickets;
  private final long patienceNanos;
  // Null on a single node, where a match has only ever one host.
  private final @Nullable UncommittedMessages uncommitted;
  private Stage stage = Stage.ATTACHED;
  private String host;
  private long deadlineNanos = NEVER;

  Attachment(
      Gateway gateway,
      Connection connection,
      JoinAttempt join,
      Welcome welcome,
      FrameCursor cursor) {
    this.gateway = gateway;
    this.connection = connection;
    this.first = join.hello();
    this.needsTickets = join.needsTickets();
    this.welcome = welcome;
    this.cursor = cursor;
    this.host = cursor.feed().host;
    this.patienceNanos = gateway.services.router().hosts().takeoverPatienceNanos();
    this.uncommitted = patienceNanos == 0 ? null : new UncommittedMessages(welcome);
  }

  Hello hello() {
    return first;
  }

  boolean isAt(String sender) {
    return host.equals(sender);
  }

  long heapBytes() {
    return cursor.cachedBytes() + (uncommitted == null ? 0 : uncommitted.heapBytes());
  }

  /** Returns whether a request would be lost if the connection were forgotten now. */
  boolean awaitsCommit() {
    return uncommitted != null && uncommitted.hasRequests();
  }

  /** Returns why the connection cannot go on, or null. See {@link HostOutbox#hasRoomFor}. */
  @Nullable
  Refusal forward(Message message, int heapBytes, int recentBytes) {
    if (!gateway.canPost(host, recentBytes)) {
      return HOST_BEHIND;
    }
    KeptMessage kept = uncommitted == null ? null : uncommitted.add(message, heapBytes);
    if (stage != Stage.SEARCHING) {
      gateway.post(
          host,
          kept == null || kept.number() == 0
              ? new ToHost.FromClient(connection.id, message)
              : new ToHost.Request(connection.id, kept),
          heapBytes);
    }
    return null;
  }

  /** As for any other message. */
  @Nullable
  Refusal forward(InputView input, int recentBytes) {
    if (!gateway.canPost(host, recentBytes)) {
      return HOST_BEHIND;
    }
    if (uncommitted != null) {
      uncommitted.add(input.toInput(), HeapSize.of(input));
    }
    if (stage != Stage.SEARCHING) {
      gateway.postInput(host, connection.id, input);
    }
    return null;
  }

  /** Takes what its host says to this connection, short of dismissing it. */
  void onMail(ToGateway mail) {
    if (mail instanceof ToGateway.Confirmed confirmed) {
      requireNonNull(uncommitted).onConfirmed(confirmed.number());
    } else if (mail instanceof ToGateway.Misrouted) {
      suspend();
      gateway.loop.schedule(RETRY_NANOS, this::locate);
    } else if (stage == Stage.ATTACHED) {
      cursor.onMail(mail);
    } else if (stage == Stage.ASKING && mail instanceof ToGateway.Admitted admitted) {
      if (!admitted.welcome().match().equals(welcome.match())) {
        connection.refuseNow(OUT_OF_REACH);
        return;
      }
      stage = Stage.ATTACHED;
      deadlineNanos = NEVER;
      cursor.follow(gateway.feedOf(host, admitted), admitted.start());
    }
  }

  void onInputsSealed(List<Integer> nextInputs) {
    if (uncommitted != null) {
      uncommitted.onSealed(nextInputs, cursor.feed().head());
    }
  }

  /** The host has forgotten this connection, and messages to it may have been lost. */
  void onHostGone() {
    if (uncommitted == null) {
      connection.refuseNow(OUT_OF_REACH);
    } else {
      suspend();
      locate();
    }
  }

  /** Looks where the match is now, and goes there if that is elsewhere. */
  void locate() {
    if (uncommitted != null && stage != Stage.CLOSED) {
      gateway.loop.attempt(
          () -> gateway.services.router().toMatch(welcome.match()),
          this::follow,
          failure -> suspend());
    }
  }

  void checkDeadline(long nowNanos) {
    if (nowNanos >= deadlineNanos) {
      connection.refuseNow(OUT_OF_REACH);
    }
  }

  void close() {
    gateway.post(host, new ToHost.Closed(connection.id));
    suspend();
    stage = Stage.CLOSED;
  }

  private void follow(RoomRouter.Route route) {
    if (stage == Stage.CLOSED) {
      return;
    }
    if (route instanceof RoomRouter.To to) {
      if (stage == Stage.SEARCHING || !isAt(to.host())) {
        ask(to.host());
      }
    } else if (route instanceof RoomRouter.Nowhere nowhere) {
      connection.refuseNow(retryableIfRequeued(nowhere.refusal()));
    } else {
      suspend();
    }
  }

  /**
   * A client whose seat in quick match is gone gets a new one by resuming, and so must be told to.
   */
  Refusal retryableIfRequeued(Refusal refusal) {
    boolean requeues =
        first.wishes().movable()
            && !cursor.hasStarted()
            && refusal.code() == ErrorCode.MATCH_GONE.code();
    return requeues ? OUT_OF_REACH : refusal;
  }

  private void ask(String newHost) {
    suspend();
    stage = Stage.ASKING;
    host = newHost;
    Hello resume =
        new Hello(
            "",
            "",
            welcome.player(),
            welcome.isSpectator(),
            first.key(),
            "",
            welcome.match(),
            cursor.position(),
            new byte[0],
            Tail.NONE,
            new Wishes(
                "", first.wishes().givesSnapshots(), false, first.wishes().movable(), false));
    // Its ticket may have expired, and the key is enough.
    Ticket ticket =
        needsTickets ? new Ticket.Invalid("the key is no longer known") : new Ticket.NotRequired();
    gateway.post(
        host,
        new ToHost.Attach(
            connection.id,
            new Reattachment(
                resume, ticket, cursor.desyncsFrom(), requireNonNull(uncommitted).all()),
            connection.peer()),
        ATTACH_BYTES);
  }

  private void suspend() {
    if (stage == Stage.ATTACHED) {
      gateway.stopReading(cursor);
      deadlineNanos = gateway.loop.nowNanos() + patienceNanos;
    }
    if (stage != Stage.CLOSED) {
      stage = Stage.SEARCHING;
    }
  }
}
