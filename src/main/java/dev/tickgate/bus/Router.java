package dev.tickgate.bus;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tickgate.protocol.ErrorCode;
import dev.tickgate.protocol.wire.Message.Hello;
import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.protocol.wire.Wire;
import dev.tickgate.store.Store;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Finds the host that a HELLO should go to. */
public final class Router {
  public sealed interface Route {}

  /** {@code room} is the HELLO's own, or the one that quick match chose. */
  public record To(String host, String room, boolean quick) implements Route {}

  public record Nowhere(Refusal refusal) implements Route {}

  private final Store store;
  private final Supplier<List<String>> openHosts;
  private final Function<String, OptionalInt> seatsOfProfile;

  /** New rooms are spread over {@code openHosts}. */
  public Router(
      Store store, Supplier<List<String>> openHosts, Function<String, OptionalInt> seatsOfProfile) {
    this.store = store;
    this.openHosts = openHosts;
    this.seatsOfProfile = seatsOfProfile;
  }

  public static String profileOf(Hello hello) {
    return hello.profile().isEmpty() ? Wire.DEFAULT_PROFILE : hello.profile();
  }

  public static Refusal unknownProfile(Hello hello) {
    return Refusal.of(
        ErrorCode.UNKNOWN_PROFILE,
        "the server's settings have no profile '" + profileOf(hello) + "'");
  }

  public static Refusal noFramesYet(Hello hello) {
    return Refusal.of(
        ErrorCode.BAD_REQUEST,
        "fromFrame is " + hello.fromFrame() + ", but a room that has not started has no frames");
  }

  public CompletableFuture<Route> route(Hello hello, RandomGenerator random) {
    if (!hello.match().isEmpty()) {
      return existing(
          store.hostOfMatch(hello.match()),
          hello,
          "there is no match with that id, or it ended a while ago");
    }
    if (hello.spectator()) {
      return existing(
          store.hostOfRoom(hello.room()),
          hello,
          "there is no room '" + hello.room() + "' to watch");
    }
    return hello.room().isEmpty() ? quickMatch(hello, random) : existingOrNew(hello.room(), false);
  }

  private CompletableFuture<Route> quickMatch(Hello hello, RandomGenerator random) {
    // Refused here, before a seat is promised that nobody would take.
    OptionalInt seats = seatsOfProfile.apply(profileOf(hello));
    if (seats.isEmpty()) {
      return completedFuture(new Nowhere(unknownProfile(hello)));
    }
    if (hello.fromFrame() > 0) {
      return completedFuture(new Nowhere(noFramesYet(hello)));
    }
    String freshRoom = "quick-" + HexFormat.of().toHexDigits(random.nextLong());
    return store
        .pickQuickRoom(profileOf(hello), hello.player(), seats.getAsInt(), freshRoom)
        .thenCompose(room -> existingOrNew(room, true));
  }

  private static CompletableFuture<Route> existing(
      CompletableFuture<Optional<String>> host, Hello hello, String absent) {
    return host.thenApply(
        found ->
            found.isPresent()
                ? new To(found.get(), hello.room(), false)
                : new Nowhere(Refusal.of(ErrorCode.MATCH_GONE, absent)));
  }

  private CompletableFuture<Route> existingOrNew(String room, boolean quick) {
    return store
        .hostOfRoom(room)
        .thenApply(
            found ->
                found
                    .or(() -> hostForNewRoom(room))
                    .<Route>map(host -> new To(host, room, quick))
                    .orElseGet(
                        () ->
                            new Nowhere(
                                Refusal.of(
                                    ErrorCode.UNAVAILABLE, "no node takes new rooms just now"))));
  }

  /** Chooses by name, so that racing first joins mostly meet on one host. */
  private Optional<String> hostForNewRoom(String room) {
    List<String> hosts = openHosts.get();
    // String.hashCode alone would send "room-2" and "room-4" to the same one of two hosts.
    return hosts.isEmpty()
        ? Optional.empty()
        : Optional.of(hosts.get(new SplittableRandom(room.hashCode()).nextInt(hosts.size())));
  }
}
