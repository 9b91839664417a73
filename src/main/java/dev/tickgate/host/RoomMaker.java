package dev.tickgate.host;

import dev.tickgate.protocol.wire.Message.Refusal;
import dev.tickgate.room.Plan;
import dev.tickgate.room.Profile;
import dev.tickgate.room.Room;
import dev.tickgate.room.RoomSpec;
import dev.tickgate.store.Dossier;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Makes rooms, for players and for the admin API. */
final class RoomMaker {
  /** {@code plan} is null for a room that a player asks for. */
  record Request(String name, Profile profile, boolean quick, String pool, @Nullable Plan plan) {}

  private final RoomTable rooms;
  private final HostServices services;
  private final RandomGenerator random;

  RoomMaker(RoomTable rooms, RandomGenerator random) {
    this.rooms = rooms;
    this.services = rooms.services;
    this.random = random;
  }

  /**
   * Returns why the node takes no room, or else calls {@code onMade} or, if another host got the
   * name first, {@code onLost}.
   */
  Optional<Refusal> make(Request request, Consumer<HostedRoom> onMade, Runnable onLost) {
    Optional<Refusal> full = services.capacity().reserveRoom();
    if (full.isPresent()) {
      return full;
    }
    String match =
        HexFormat.of().toHexDigits(random.nextLong())
            + HexFormat.of().toHexDigits(random.nextLong());
    RoomSpec spec =
        new RoomSpec(
            match,
            request.name(),
            request.quick(),
            random.nextLong(),
            request.profile(),
            services.settings().get().limits().perRoom(),
            request.pool(),
            request.plan());
    Consumer<Boolean> onClaimed =
        won -> {
          if (won && !rooms.isClosed()) {
            onMade.accept(
                rooms.add(
                    Room.open(spec, services.metrics(), rooms.stagger, rooms.nowNanos()),
                    Dossier.createdAt(services.outlets().clock().millis())));
          } else {
            services.capacity().releaseRoom();
            onLost.run();
          }
          rooms.finishTurn();
        };
    // A claim that fails is looked up again like one that is lost.
    rooms.loop.when(
        rooms.journal.claim(request.name(), match), onClaimed, failure -> onClaimed.accept(false));
    return Optional.empty();
  }
}
