package dev.tickgate.cluster;

import dev.tickgate.protocol.wire.WireReader;
import dev.tickgate.protocol.wire.WireWriter;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.store.CheckpointCodec;
import dev.tickgate.store.Format;
import dev.tickgate.store.MatchChange;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * One change to one match in a journal.
 *
 * @param reset whether all that the journal has of the match goes first
 * @param checkpoint empty if unchanged, as are {@code dossier} and {@code progress}
 * @param chunkEnds for each newly stored chunk, the frame after its last
 */
record Step(
    String match,
    boolean reset,
    byte[] checkpoint,
    byte[] dossier,
    byte[] progress,
    List<Integer> chunkEnds,
    List<byte[]> frames) {
  static Step removal(String match) {
    return new Step(match, true, Edit.NOTHING, Edit.NOTHING, Edit.NOTHING, List.of(), List.of());
  }

  static Step packed(String match, int chunkEnd) {
    return new Step(
        match, false, Edit.NOTHING, Edit.NOTHING, Edit.NOTHING, List.of(chunkEnd), List.of());
  }

  static Step of(MatchChange change) {
    if (change instanceof MatchChange.Advanced advanced) {
      Checkpoint checkpoint = advanced.checkpoint();
      return new Step(
          change.match(),
          false,
          checkpoint == null ? Edit.NOTHING : CheckpointCodec.encode(checkpoint),
          advanced.dossier() == null ? Edit.NOTHING : advanced.dossier().encode(),
          CheckpointCodec.encode(advanced.progress()),
          List.of(),
          advanced.frames());
    }
    return removal(change.match());
  }

  static byte[] encode(Collection<Step> steps) {
    WireWriter out = Format.writer();
    return out.list(
            steps,
            step ->
                Format.writeRecord(
                    out,
                    f ->
                        f.str(step.match)
                            .bool(step.reset)
                            .bytes(step.checkpoint)
                            .bytes(step.dossier)
                            .bytes(step.progress)
                            .list(step.chunkEnds, f::uint)
                            .list(step.frames, f::bytes)))
        .toBytes();
  }

  static List<Step> decode(byte[] bytes) {
    WireReader in = Format.reader(bytes);
    return in.list(
        "steps",
        () ->
            Format.readRecord(
                in,
                f ->
                    new Step(
                        f.str("match"),
                        f.bool("reset"),
                        f.bytes("checkpoint"),
                        f.bytes("dossier"),
                        f.bytes("progress"),
                        f.list("chunkEnds", () -> f.uint("end")),
                        f.list("frames", () -> f.bytes("frame")))));
  }

  void applyTo(Map<String, MatchCopy> matches) {
    if (reset) {
      matches.remove(match);
    }
    // A match enters a journal with a checkpoint. A chunk can be noted after its match has left.
    MatchCopy copy =
        checkpoint.length > 0 ? matches.computeIfAbsent(match, MatchCopy::new) : matches.get(match);
    if (copy != null) {
      copy.apply(this);
    }
  }
}
