package dev.tickgate.admin;

import static java.util.Objects.requireNonNullElse;

import dev.tickgate.archive.ReplayArchive;
import dev.tickgate.archive.ReplayPage;
import dev.tickgate.archive.ReplayPosition;
import dev.tickgate.archive.ReplayQuery;
import dev.tickgate.archive.ReplaySummary;
import dev.tickgate.bus.AdminCall;
import dev.tickgate.bus.AdminReply;
import dev.tickgate.bus.Batch;
import dev.tickgate.bus.FailureText;
import dev.tickgate.bus.Loop;
import dev.tickgate.bus.Mailbox;
import dev.tickgate.bus.ToGateway;
import dev.tickgate.bus.ToHost;
import dev.tickgate.host.report.MatchJson;
import dev.tickgate.protocol.replay.ReplayHeader;
import dev.tickgate.protocol.server.NameFilter;
import dev.tickgate.protocol.wire.WireWriter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers for one node: how it is doing, and with the replays that it can reach. */
public final class NodeCallHandler implements Mailbox<ToHost> {
  /** What a node knows of itself. */
  public record Facts(
      String name,
      String version,
      MeterRegistry meters,
      Supplier<Optional<String>> unreadyBecause,
      @Nullable ReplayArchive replays,
      InstantSource clock) {}

  private static final int MAX_PAGE_CHARS = 96 << 10;

  private final Loop loop;
  private final Facts facts;

  public NodeCallHandler(Loop loop, Facts facts) {
    this.loop = loop;
    this.facts = facts;
  }

  @Override
  public void receive(Batch<ToHost> batch) {
    for (ToHost mail : batch.messages()) {
      ToHost.FromAdmin asked = (ToHost.FromAdmin) mail;
      Consumer<AdminReply> reply =
          answer ->
              loop.send(
                  batch.sender(),
                  new Batch<>(
                      loop.address(), List.of(new ToGateway.Answered(asked.connection(), answer))));
      AdminCall call = asked.call();
      if (call instanceof AdminCall.ReadReplay read) {
        readReplay(read, reply);
      } else if (call instanceof AdminCall.ListReplays list) {
        listReplays(list, reply);
      } else {
        reply.accept(AdminReply.of(200, describe().encode()));
      }
    }
  }

  @Override
  public void onPeerLost(String address) {
    // It keeps nothing between two calls.
  }

  private JsonObject describe() {
    Optional<String> unready = facts.unreadyBecause().get();
    JsonObject rooms = new JsonObject();
    facts
        .meters()
        .find("tickgate.rooms")
        .gauges()
        .forEach(gauge -> rooms.put(gauge.getId().getTag("state"), (long) gauge.value()));
    return new JsonObject()
        .put("name", facts.name())
        .put("version", facts.version())
        .put("ready", unready.isEmpty())
        .put("problem", unready.orElse(null))
        .put("connections", sum("tickgate.connections"))
        .put("rooms", rooms)
        .put("historyBytes", sum("tickgate.history"))
        .put("uptimeSeconds", sum("process.uptime"));
  }

  private long sum(String meter) {
    return (long) facts.meters().find(meter).gauges().stream().mapToDouble(Gauge::value).sum();
  }

  private void listReplays(AdminCall.ListReplays list, Consumer<AdminReply> reply) {
    ReplayArchive replays = facts.replays();
    if (replays == null) {
      reply.accept(
          answerWith(
              new ReplayPage<>(
                  List.of(), false, List.of("keeps no replays, as replays.directory is not set"))));
      return;
    }
    ReplayQuery query =
        new ReplayQuery(
            new ReplayPosition(list.beforeMillis(), list.beforeMatch()),
            list.sinceMillis(),
            new NameFilter(list.room(), list.player(), list.search()),
            list.limit());
    loop.when(
        replays.list(query).thenApply(page -> answerWith(page)),
        reply,
        failure -> reply.accept(AdminReply.of(503, FailureText.describe(failure))));
  }

  /** Verdicts can be long, so a page may be cut short. */
  private AdminReply answerWith(ReplayPage<ReplaySummary> page) {
    JsonArray replays = new JsonArray();
    for (int chars = 0; replays.size() < page.replays().size() && chars < MAX_PAGE_CHARS; ) {
      JsonObject replay = MatchJson.replay(page.replays().get(replays.size()));
      replays.add(replay);
      chars += replay.encode().length();
    }
    return AdminReply.of(
        200,
        new JsonObject()
            .put("replays", replays)
            .put("more", page.more() || replays.size() < page.replays().size())
            .put(
                "problems",
                new JsonArray(
                    page.problems().stream()
                        .map(problem -> "node " + facts.name() + " " + problem)
                        .toList()))
            .encode());
  }

  private void readReplay(AdminCall.ReadReplay read, Consumer<AdminReply> reply) {
    ReplayArchive replays = facts.replays();
    if (replays == null) {
      reply.accept(AdminReply.of(404, "no replays are kept, as replays.directory is not set"));
      return;
    }
    loop.when(
        replays.read(read.match(), read.offset()),
        piece ->
            reply.accept(
                piece
                    .map(this::answerWith)
                    .orElse(AdminReply.of(404, "no node has a replay of that match"))),
        failure ->
            reply.accept(
                AdminReply.of(
                    500,
                    "node "
                        + facts.name()
                        + " cannot read the replay: "
                        + requireNonNullElse(failure.getCause(), failure).getMessage())));
  }

  private AdminReply answerWith(ReplayArchive.Piece piece) {
    ReplayHeader header = piece.header();
    long waitMillis =
        header == null || header.spectatorDelayMs() == 0
            ? 0
            : header.endedMillis() + header.spectatorDelayMs() - facts.clock().millis();
    return waitMillis > 0
        ? AdminReply.of(
            409,
            "the replay is held back for "
                + (waitMillis + 999) / 1000
                + " s more (the profile's spectatorDelay)")
        : new AdminReply(
            200, new WireWriter().int64(piece.fileSize()).raw(piece.bytes()).toBytes());
  }
}
