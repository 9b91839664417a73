package dev.tickgate.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickgate.protocol.EndReason;
import dev.tickgate.protocol.wire.Message;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.HashMismatch;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.room.Effect;
import dev.tickgate.room.Room;
import dev.tickgate.room.RoomSpec;
import dev.tickgate.store.Dossier;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes what happens in one match: in the log, in the metrics and in its dossier. */
final class Chronicle {
  private static final Logger LOG = LoggerFactory.getLogger(Chronicle.class);
  // Every change rewrites the dossier, so a dead endpoint must not let it grow without end.
  private static final int MAX_NOTICES = 128;

  private final Room room;
  private final HostServices services;
  private final List<Dossier.Notice> unsent;
  private Dossier dossier;
  private boolean changed = true;
  private boolean replayUnasked;

  Chronicle(Room room, Dossier dossier, HostServices services) {
    this.room = room;
    this.dossier = dossier;
    this.services = services;
    this.unsent = new ArrayList<>(dossier.notices());
    this.replayUnasked = dossier.owesReplay();
  }

  Dossier dossier() {
    return dossier;
  }

  void change(UnaryOperator<Dossier> edit) {
    dossier = edit.apply(dossier);
    changed = true;
  }

  /** Returns the dossier if it has changed since the last call, or else null. */
  @Nullable Dossier takeDossier() {
    boolean was = changed;
    changed = false;
    return was ? dossier : null;
  }

  /** Returns the webhooks that this node has not begun to send. */
  List<Dossier.Notice> takeUnsent() {
    List<Dossier.Notice> taken = List.copyOf(unsent);
    unsent.clear();
    return taken;
  }

  /** Returns true once, when there is a replay for this node to write. */
  boolean takeReplayDue() {
    boolean was = replayUnasked;
    replayUnasked = false;
    return was;
  }

  void onLeft(Effect.Left left) {
    notice("match.player_left", false, () -> MatchJson.left(left, room.head()));
  }

  void observe(Message message, boolean evicted) {
    RoomSpec spec = room.spec();
    if (message instanceof Start start) {
      LOG.info(
          "Match {} started in room '{}' with profile '{}' and {} players",
          spec.match(),
          spec.name(),
          spec.profile().name(),
          start.seats().size());
      change(held -> held.started(nowMillis()));
      notice("match.started", true, () -> MatchJson.started(start));
    } else if (message instanceof End end) {
      onEnd(end, evicted);
    } else if (message instanceof HashMismatch mismatch) {
      services.metrics().desync();
      LOG.warn(
          "Match {} in room '{}': the players' states differ after frame {}",
          spec.match(),
          spec.name(),
          mismatch.seq());
      notice("match.desync", false, () -> MatchJson.desync(mismatch));
    }
  }

  private void onEnd(End end, boolean evicted) {
    RoomSpec spec = room.spec();
    EndReason reason = EndReason.of(end.reason());
    services.metrics().matchEnded(reason);
    if (reason == EndReason.LIMIT_REACHED) {
      String own =
          room.historyBytes() >= spec.limits().maxMatchBytes() ? "maxMatchBytes" : "maxMatchLength";
      LOG.warn("Match {} has reached limits.{}", spec.match(), evicted ? "maxHistoryBytes" : own);
    }
    LOG.info(
        "Match {} in room '{}' ended after {} frames: {}",
        spec.match(),
        spec.name(),
        end.frames(),
        reason);
    replayUnasked = services.outlets().replays() != null && room.start() != null;
    change(held -> held.ended(nowMillis(), replayUnasked));
    // A backend has never heard of a room that a player made and that did not start.
    if (room.start() != null || spec.plan() != null) {
      notice("match.ended", true, () -> MatchJson.ended(end, !room.controls().desyncs().isEmpty()));
    }
  }

  private void notice(String type, boolean vital, Supplier<JsonObject> data) {
    if (services.outlets().webhook() == null) {
      return;
    }
    if (!vital && dossier.notices().size() >= MAX_NOTICES) {
      LOG.warn(
          "Match {}: dropping a {} webhook, as {} are undelivered",
          room.spec().match(),
          type,
          MAX_NOTICES);
      services.metrics().count(HostMetrics.Tally.WEBHOOK_ABANDONED);
      return;
    }
    long nowMillis = nowMillis();
    JsonObject body =
        new JsonObject()
            .put("type", type)
            .put("timestamp", MatchJson.time(nowMillis))
            .put("data", MatchJson.identity(room.spec()).mergeIn(data.get()));
    Dossier.Notice notice =
        new Dossier.Notice(dossier.noticeCount(), nowMillis, body.encode().getBytes(UTF_8));
    change(held -> held.with(notice));
    unsent.add(notice);
  }

  private long nowMillis() {
    return services.outlets().clock().millis();
  }
}
