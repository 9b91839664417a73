package dev.tickgate.bus;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers messages by address, because waking another loop costs far more than a message does. */
public final class Mailbag<T> {
  private final Map<String, List<T>> byAddress = new LinkedHashMap<>();

  public void add(String address, T message) {
    byAddress.computeIfAbsent(address, unused -> new ArrayList<>()).add(message);
  }

  public boolean isEmpty() {
    return byAddress.isEmpty();
  }

  public void sendAll(Loop loop) {
    byAddress.forEach(
        (address, messages) -> loop.send(address, new Batch<>(loop.address(), messages)));
    byAddress.clear();
  }
}
