package dev.tickgate.gateway;

import dev.tickgate.bus.BatchBuilder;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.ToHost;
import dev.tickgate.memory.BufferBudget;
import dev.tickgate.protocol.server.HeapSize;
import dev.tickgate.protocol.wire.InputView;
import dev.tickgate.protocol.wire.WireWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** One gateway's mail to the hosts, and a bound on what they have not taken yet. */
final class HostOutbox {
  // Several times the inputs of a usual game between two sweeps of the gateway.
  private static final int HEAVY_SENDER_BYTES = 12 << 10;

  // Far more than waits for a host that keeps up.
  private static final int RESERVE_SHARE = 8;

  private static final int MAX_PACKED_BYTES = 4096;
  // Hosts come and go with their lanes.
  private static final int MAX_KEPT_WRITERS = 64;

  private final Loop loop;
  private final BufferBudget budget;
  private final long maxBytes;
  private final BatchBuilder<ToHost> unsent = new BatchBuilder<>();
  private final AtomicLong unreceivedBytes = new AtomicLong();

  private final Map<String, Long> unreceivedByHost = new ConcurrentHashMap<>();
  private final Map<String, WireWriter> inputsByHost = new LinkedHashMap<>();
  private long unsentBytes;

  HostOutbox(Loop loop, BufferBudget budget) {
    this.loop = loop;
    this.budget = budget;
    this.maxBytes = budget.bytesPerLoop() / 2;
  }

  /** {@code bytes} is what the message takes of the heap. */
  void add(String host, ToHost message, int bytes) {
    WireWriter earlier = inputsByHost.get(host);
    if (earlier != null) {
      pack(host, earlier);
    }
    unsent.add(host, message, bytes);
    unsentBytes += bytes;
  }

  void addInput(String host, long connection, InputView input) {
    WireWriter inputs = inputsByHost.computeIfAbsent(host, unused -> new WireWriter());
    int before = inputs.size();
    ToHost.Inputs.append(inputs, connection, input);
    unsentBytes += inputs.size() - before;
    if (inputs.size() >= MAX_PACKED_BYTES) {
      pack(host, inputsByHost.remove(host));
    }
  }

  /**
   * Returns whether to take more from a connection that has lately sent that much. The last part of
   * the bound is only for hosts that keep up.
   */
  boolean hasRoomFor(String host, int recentBytes) {
    long limit = recentBytes > HEAVY_SENDER_BYTES ? maxBytes / 2 : maxBytes;
    long reserve = maxBytes / RESERVE_SHARE;
    long waiting = unsentBytes + unreceivedBytes.get();
    return waiting < limit - reserve
        || (waiting < limit && unreceivedByHost.getOrDefault(host, 0L) < reserve / 2);
  }

  void send() {
    inputsByHost.forEach(this::pack);
    if (inputsByHost.size() > MAX_KEPT_WRITERS) {
      inputsByHost.clear();
    }
    unsent.forEachAddress(this::count);
    unsentBytes = 0;
    unsent.sendAll(loop, (host, bytes) -> count(host, -bytes));
  }

  private void pack(String host, WireWriter inputs) {
    int size = inputs.size();
    if (size > 0) {
      unsent.add(
          host, new ToHost.Inputs(inputs.takeBytes()), size + HeapSize.MESSAGE_OVERHEAD_BYTES);
      unsentBytes += HeapSize.MESSAGE_OVERHEAD_BYTES;
    }
  }

  private void count(String host, long bytes) {
    unreceivedByHost.merge(host, bytes, (held, more) -> held + more == 0 ? null : held + more);
    unreceivedBytes.addAndGet(bytes);
    budget.add(bytes);
  }
}
