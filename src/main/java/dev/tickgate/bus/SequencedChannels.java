package dev.tickgate.bus;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.store.ClusterFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One loop's mail with the loops of other nodes. The clustered bus can lose messages and never
 * pushes back, so batches are numbered and acknowledged. After a gap, a silence or too much in
 * flight, the channel starts a new session, and both ends give up all that they had with each
 * other.
 */
public final class SequencedChannels<T> {
  private static final Logger LOG = LoggerFactory.getLogger(SequencedChannels.class);
  private static final long CHECK_NANOS = MILLISECONDS.toNanos(100);
  // An envelope costs as much as dozens of inputs in it, so on a busy channel they wait for each
  // other.
  private static final long INPUT_STEP_NANOS = MILLISECONDS.toNanos(4);
  private static final int MAX_WAITING_MESSAGES = 256;
  private static final long MAX_SILENCE_NANOS = SECONDS.toNanos(5);
  // An address can be gone for good while its node lives on.
  private static final long ANNOUNCE_NANOS = SECONDS.toNanos(30);
  // For all channels of a loop together. The least still carries a catch-up at its full rate.
  private static final long MAX_BYTES_IN_FLIGHT =
      Math.max(
          8 << 20,
          Math.min(
              64 << 20,
              Runtime.getRuntime().maxMemory() / 16 / Runtime.getRuntime().availableProcessors()));
  // A session's number must outlast any absence from which its peer can come back.
  private static final long FORGET_NANOS = MINUTES.toNanos(60);

  /**
   * Batches are numbered by the bytes before them, so one number serves for order and for the
   * bound.
   */
  private static final class Channel {
    final List<Object> waiting = new ArrayList<>();
    long nextInputsNanos;
    long session;
    long sent;
    long acknowledged;
    long received;
    long waitingSinceNanos;
    long usedNanos;
    boolean owesReply;
    boolean nodeLeft;

    /** Until when to tell the peer of this session, if it has yet to show that it knows. */
    long announceUntilNanos = Long.MIN_VALUE;
  }

  private final Loop loop;
  private final BiConsumer<String, byte[]> wire;
  private final Mailbox<T> mailbox;
  private final DeadlineTimer timer;
  private final DeadlineTimer inputsTimer;
  private final Map<String, Channel> channels = new LinkedHashMap<>();

  public SequencedChannels(Loop loop, BiConsumer<String, byte[]> wire, Mailbox<T> mailbox) {
    this.loop = loop;
    this.wire = wire;
    this.mailbox = mailbox;
    this.timer = new DeadlineTimer(loop, this::check);
    this.inputsTimer = new DeadlineTimer(loop, this::sendWaiting);
  }

  public void send(String peer, Batch<?> batch) {
    Channel channel = channelTo(peer);
    batch.onReceived().run();
    channel.waiting.addAll(batch.messages());
    if (loop.nowNanos() < channel.nextInputsNanos
        && channel.waiting.size() < MAX_WAITING_MESSAGES
        && areInputs(batch)) {
      inputsTimer.runBy(channel.nextInputsNanos);
    } else {
      sendWaiting(peer, channel);
    }
  }

  @SuppressWarnings("unchecked")
  public void onEnvelope(byte[] envelope) {
    WireReader in = ClusterFormat.reader(envelope);
    String peer = in.str("sender");
    long session = in.int64("session");
    long offset = in.int64("offset");
    long acknowledged = in.int64("acknowledged");
    boolean wantsReply = in.bool("wantsReply");
    WireReader payload = new WireReader(in.bytes("payload"));
    Channel channel = channelTo(peer);
    if (session > channel.session) {
      restart(peer, channel, session);
    }
    channel.nodeLeft = false;
    channel.owesReply |= wantsReply || session < channel.session;
    if (session < channel.session) {
      return;
    }
    channel.announceUntilNanos = Long.MIN_VALUE;
    if (offset != channel.received) {
      reset(peer, channel, "a message was lost");
      return;
    }
    if (acknowledged > channel.acknowledged) {
      channel.acknowledged = acknowledged;
      channel.waitingSinceNanos = loop.nowNanos();
    }
    channel.received += payload.remaining();
    List<T> messages = new ArrayList<>();
    try {
      while (payload.remaining() > 0) {
        ClusterFormat.readRecord(payload, MailCodec::read)
            .ifPresent(mail -> messages.add((T) mail));
      }
    } catch (RuntimeException bug) {
      onBug(peer, channel, bug);
      return;
    }
    if (!messages.isEmpty()) {
      mailbox.receive(new Batch<>(peer, messages));
    }
  }

  /** Gives up the channels to a node that has long been silent. */
  public void onNodeLeft(String node) {
    onChannelsTo(
        node,
        (peer, channel) -> {
          channel.nodeLeft = true;
          restart(peer, channel, channel.session + 1);
        });
  }

  /** Tells a node that has come back that its channels were given up. */
  public void onNodeBack(String node) {
    onChannelsTo(
        node,
        (peer, channel) -> {
          channel.nodeLeft = false;
          announce(peer, channel);
        });
  }

  /** For an address that takes no more mail. */
  public void close() {
    sendWaiting();
    channels.clear();
  }

  private void onChannelsTo(String node, BiConsumer<String, Channel> action) {
    new LinkedHashMap<>(channels)
        .forEach(
            (peer, channel) -> {
              if (BusAddresses.nodeOf(peer).equals(node)) {
                action.accept(peer, channel);
              }
            });
  }

  private static boolean areInputs(Batch<?> batch) {
    for (Object mail : batch.messages()) {
      if (!(mail instanceof ToHost.Inputs)) {
        return false;
      }
    }
    return true;
  }

  private void sendWaiting() {
    new LinkedHashMap<>(channels).forEach(this::sendWaiting);
  }

  private void sendWaiting(String peer, Channel channel) {
    if (channel.waiting.isEmpty()) {
      return;
    }
    WireWriter payload = new WireWriter();
    try {
      channel.waiting.forEach(
          mail -> ClusterFormat.writeRecord(payload, fields -> MailCodec.write(fields, mail)));
    } catch (RuntimeException bug) {
      // The gap keeps later mail from counting, until the sender is out of this turn and can be
      // told.
      channel.waiting.clear();
      channel.sent++;
      loop.execute(() -> onBug(peer, channel, bug));
      return;
    }
    channel.waiting.clear();
    long nowNanos = loop.nowNanos();
    // On a grid, so that all channels share one wake-up.
    channel.nextInputsNanos = nowNanos - nowNanos % INPUT_STEP_NANOS + INPUT_STEP_NANOS;
    if (channel.sent == channel.acknowledged) {
      channel.waitingSinceNanos = nowNanos;
    }
    transmit(peer, channel, payload.toBytes());
    if (bytesInFlight() > MAX_BYTES_IN_FLIGHT) {
      timer.runBy(nowNanos);
    }
  }

  private long bytesInFlight() {
    long bytes = 0;
    for (Channel channel : channels.values()) {
      bytes += channel.sent - channel.acknowledged;
    }
    return bytes;
  }

  private Channel channelTo(String peer) {
    Channel channel = channels.computeIfAbsent(peer, unused -> new Channel());
    channel.usedNanos = loop.nowNanos();
    timer.runBy(channel.usedNanos + CHECK_NANOS);
    return channel;
  }

  private void transmit(String peer, Channel channel, byte[] payload) {
    long offset = channel.sent;
    channel.sent += payload.length;
    channel.owesReply = false;
    wire.accept(
        peer,
        ClusterFormat.writer()
            .str(loop.address())
            .int64(channel.session)
            .int64(offset)
            .int64(channel.received)
            .bool(
                channel.sent > channel.acknowledged || loop.nowNanos() < channel.announceUntilNanos)
            .bytes(payload)
            .toBytes());
  }

  private void check() {
    long nowNanos = loop.nowNanos();
    channels.values().removeIf(channel -> nowNanos - channel.usedNanos > FORGET_NANOS);
    while (bytesInFlight() > MAX_BYTES_IN_FLIGHT) {
      Map.Entry<String, Channel> fullest =
          Collections.max(
              channels.entrySet(),
              Comparator.comparingLong(
                  each -> each.getValue().sent - each.getValue().acknowledged));
      reset(fullest.getKey(), fullest.getValue(), "too much mail for it is under way");
    }
    new LinkedHashMap<>(channels)
        .forEach(
            (peer, channel) -> {
              long inFlight = channel.sent - channel.acknowledged;
              if (inFlight > 0 && nowNanos - channel.waitingSinceNanos > MAX_SILENCE_NANOS) {
                reset(peer, channel, "it does not keep up");
              } else if (inFlight > 0
                  || channel.owesReply
                  || loop.nowNanos() < channel.announceUntilNanos) {
                // An empty envelope shows the other end what it has missed: a full one, or a new
                // session.
                transmit(peer, channel, new byte[0]);
                timer.runBy(nowNanos + CHECK_NANOS);
              }
            });
  }

  private void onBug(String peer, Channel channel, RuntimeException bug) {
    LOG.error("Mail between {} and {} hit a server fault", loop.address(), peer, bug);
    reset(peer, channel, "a message could not be read or written");
  }

  private void reset(String peer, Channel channel, String cause) {
    if (!channel.nodeLeft) {
      LOG.warn("Giving up the connections between {} and {}: {}", loop.address(), peer, cause);
    }
    restart(peer, channel, channel.session + 1);
    if (!channel.nodeLeft) {
      announce(peer, channel);
    }
  }

  private void announce(String peer, Channel channel) {
    channel.announceUntilNanos = loop.nowNanos() + ANNOUNCE_NANOS;
    transmit(peer, channel, new byte[0]);
    timer.runBy(loop.nowNanos() + CHECK_NANOS);
  }

  private void restart(String peer, Channel channel, long session) {
    channel.waiting.clear();
    channel.session = session;
    channel.announceUntilNanos = Long.MIN_VALUE;
    channel.sent = 0;
    channel.acknowledged = 0;
    channel.received = 0;
    mailbox.onPeerLost(peer);
  }
}
