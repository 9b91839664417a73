package dev.tickgate.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickgate.config.Settings;
import dev.tickgate.protocol.LeftReason;
import dev.tickgate.protocol.Seat;
import dev.tickgate.protocol.wire.Message.End;
import dev.tickgate.protocol.wire.Message.Start;
import dev.tickgate.room.Checkpoint;
import dev.tickgate.room.Credential;
import dev.tickgate.room.RoomSpec;
import dev.tickgate.sim.RawClient;
import dev.tickgate.sim.SimNode;
import dev.tickgate.store.CheckpointCodec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What nodes store, and which of two versions of it survives a merge. */
class StoredFormatTest {
  private static JournalEntry journalAt(int commits) {
    JournalEntry journal = new JournalEntry(0);
    IntStream.rangeClosed(1, commits).forEach(number -> journal.commit(commit(number)));
    return journal;
  }

  private static Edit.Commit commit(int number) {
    return new Edit.Commit(
        number,
        0,
        Step.encode(
            List.of(
                new Step(
                    "m",
                    false,
                    new byte[1],
                    new byte[1],
                    List.of(),
                    List.of(new byte[] {1, (byte) number})))));
  }

  @Test
  void commitCanBeRepeatedButNotSkippedOrMadeAfterTheClose() {
    JournalEntry journal = journalAt(2);

    assertThat(journal.commit(commit(1))).isTrue();
    assertThat(journal.commit(commit(4))).isFalse();
    assertThat(
            JournalEntry.decode(journal.close()).copyOf("m").readTail(0, 9).orElseThrow().bytes())
        .containsExactly(1, 1, 1, 2);
    assertThat(journal.commit(commit(2))).isFalse();
    assertThat(commit(1).apply(null).answer()).isEmpty();
  }

  @Test
  void mergeKeepsTheLaterJournalUnlessTheOtherIsClosedOrItIsLongDead() {
    JournalEntry earlier = journalAt(1);
    JournalEntry later = journalAt(2);

    assertThat(Merge.journal(later, earlier, 0)).isSameAs(later);
    assertThat(Merge.journal(earlier, later, 0)).isSameAs(later);
    assertThat(Merge.journal(later, null, 60_000)).isSameAs(later);
    assertThat(Merge.journal(later, null, 600_000)).isNull();
    earlier.close();
    assertThat(Merge.journal(later, earlier, 0)).isSameAs(earlier);
  }

  @Test
  void mergeKeepsTheLaterOwnerAndATombstoneAboveAll() {
    byte[] first = new Owner("a", "a", 0, false).encode();
    byte[] second = new Owner("b", "b", 1, false).encode();
    byte[] tombstone = Owner.tombstone(false).encode();

    assertThat(
            List.of(
                Merge.owner(first, second), Merge.owner(second, first), Merge.owner(second, null)))
        .containsOnly(second);
    assertThat(Merge.owner(second, tombstone)).isEqualTo(tombstone);
  }

  @Test
  void fieldsOfALaterReleaseAreSkippedAndAnotherFormatIsNamed() {
    Owner owner = new Owner("j", "h", 3, false);
    byte[] bytes = Arrays.copyOf(owner.encode(), 30);

    assertThat(Owner.decode(bytes)).isEqualTo(owner);
    bytes[0] = 2;
    assertThatThrownBy(() -> Owner.decode(bytes)).hasMessageContaining("cluster format 2");
  }

  @Test
  void checkpointKeepsEveryField() {
    Settings settings =
        SimNode.parse(
            "profiles: {default: {maxPlayers: 5, minPlayers: 3, dropIn: true, pacing: fixed, stallBudget: never, lateInputWindow: 7s, waitingSeatHold: 11s, endedMatchHold: 13s}}");
    Seat seat = new Seat(4, "安", false, new byte[] {9});
    Checkpoint checkpoint =
        new Checkpoint(
            new RoomSpec(
                "m",
                "房间",
                true,
                -5,
                settings.profiles().get("default"),
                settings.limits().perRoom()),
            new Start(-5, new byte[0], List.of(seat)),
            new End(7, 2),
            List.of(
                new Checkpoint.SeatState(
                    seat,
                    new Credential(-1, 2),
                    true,
                    false,
                    true,
                    LeftReason.KICKED,
                    List.of(RawClient.inputOf(3, "a")))),
            List.of(new Checkpoint.FormerSeat(1, "bob", new Credential(3, 4), 5)),
            List.of(new Credential(6, 7)));

    assertThat(CheckpointCodec.checkpoint(CheckpointCodec.encode(checkpoint)))
        .usingRecursiveComparison()
        .isEqualTo(checkpoint);
  }
}
