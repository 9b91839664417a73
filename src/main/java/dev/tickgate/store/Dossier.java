package dev.tickgate.store;

import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a match's host keeps beside the room: dates, and what it still owes the world outside.
 *
 * @param startedMillis 0 until the match has started, as is {@code endedMillis} until it has ended
 * @param notices the webhooks that have been neither delivered nor given up
 * @param noticeCount how many there have ever been, so that no id is used twice
 */
public record Dossier(
    long createdMillis,
    long startedMillis,
    long endedMillis,
    List<Notice> notices,
    int noticeCount,
    boolean owesReplay) {
  /** A webhook's body is fixed when it is made, so every try from every node sends the same. */
  public record Notice(int number, long madeMillis, byte[] body) {}

  public static Dossier createdAt(long millis) {
    return new Dossier(millis, 0, 0, List.of(), 0, false);
  }

  public static Dossier decode(byte[] bytes) {
    WireReader in = Format.reader(bytes);
    return new Dossier(
        in.int64("created"),
        in.int64("started"),
        in.int64("ended"),
        in.list(
            "notices",
            () ->
                Format.readRecord(
                    in, f -> new Notice(f.uint("number"), f.int64("made"), f.bytes("body")))),
        in.uint("noticeCount"),
        in.bool("owesReplay"));
  }

  public byte[] encode() {
    WireWriter out = Format.writer().int64(createdMillis).int64(startedMillis).int64(endedMillis);
    out.list(
        notices,
        n -> Format.writeRecord(out, f -> f.uint(n.number).int64(n.madeMillis).bytes(n.body)));
    return out.uint(noticeCount).bool(owesReplay).toBytes();
  }

  public boolean owesAnything() {
    return owesReplay || !notices.isEmpty();
  }

  public Dossier started(long millis) {
    return new Dossier(createdMillis, millis, 0, notices, noticeCount, false);
  }

  public Dossier ended(long millis, boolean wantsReplay) {
    return new Dossier(createdMillis, startedMillis, millis, notices, noticeCount, wantsReplay);
  }

  public Dossier withoutReplay() {
    return ended(endedMillis, false);
  }

  public Dossier with(Notice notice) {
    return withNotices(Stream.concat(notices.stream(), Stream.of(notice)), notice.number + 1);
  }

  public Dossier without(Notice notice) {
    return withNotices(notices.stream().filter(held -> held.number != notice.number), noticeCount);
  }

  private Dossier withNotices(Stream<Notice> kept, int count) {
    return new Dossier(createdMillis, startedMillis, endedMillis, kept.toList(), count, owesReplay);
  }
}
