using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using Tickgate.Demo;

namespace Tickgate.Tests
{
    internal static class DeterminismTests
    {
        public static void TheGeneratorMatchesTheOtherSdks()
        {
            foreach (JsonElement vector in TestData.Read("determinism.json").Items("random"))
            {
                var random = new SeededRandom(vector.HexLong("seed"));
                vector.Items("ints").ForEach(each => Check.Equal(each.GetInt32(), random.NextInt()));
                vector.Items("bounded").ForEach(pair => Check.Equal(pair[1].GetInt32(), random.NextInt(pair[0].GetInt32())));
                vector.Items("booleans").ForEach(each => Check.Equal(each.GetBoolean(), random.NextBoolean()));
                Check.Equal(vector.HexLong("state"), random.State);
            }
            Check.Throws<ArgumentException>("at least 1", () => new SeededRandom(1).NextInt(0));
        }

        public static void TheHasherMatchesTheOtherSdks()
        {
            var hasher = new StateHasher();
            foreach (JsonElement vector in TestData.Read("determinism.json").Items("hasher"))
            {
                long hash = vector.Items("values").Aggregate(hasher.Reset(), (h, value) => value[0].GetString() switch
                {
                    "int" => h.AddInt(value[1].GetInt32()),
                    "long" => h.AddLong(Convert.ToInt64(value[1].GetString(), 16)),
                    "boolean" => h.AddBoolean(value[1].GetBoolean()),
                    "bytes" => h.AddBytes(Convert.FromHexString(value[1].GetString()!)),
                    _ => h.AddString(value[1].GetString()!),
                }).Hash;
                Check.Equal(vector.HexLong("hash"), hash);
            }
        }

        public static void TheCheckPassesTheArenaAndFindsStateThatCarriesOver()
        {
            IReadOnlyList<Frame> frames = DeterminismCheck.RandomFrames(8, 500, 1, (_, random) => random.NextBoolean() ? null : new[] { (byte)random.NextInt(22) });
            Check.Equal(null, DeterminismCheck.Run(() => new Arena(1), frames));
            var shared = new Tally();
            Check.Equal(-1, DeterminismCheck.Run(() => shared, frames)?.Seq);
            int instances = 0;
            Check.Equal(7, DeterminismCheck.Run(() => new FromFrameSeven(instances++), frames)?.Seq);
        }

        public static void TheArenaGivesTheRecordedHashesAlsoFromItsSnapshotOn()
        {
            JsonElement record = TestData.Read("arena.json");
            JsonElement snapshot = record.GetProperty("snapshot");
            var arena = new Arena(record.HexLong("seed"));
            foreach (JsonElement run in record.Items("runs"))
            {
                foreach (JsonElement frame in run.Items("frames"))
                {
                    int seq = arena.State.Frames;
                    IEnumerable<byte[]> entries = frame.GetString()!.Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(hex => Convert.FromHexString(hex));
                    arena.Step(Frame.Of(seq, entries.Select(bytes => new Entry((EntryKind)bytes[0], bytes[1], bytes[2..])).ToArray()));
                    if (seq != snapshot.Int("afterFrame")) continue;
                    Check.Equal<ByteView>(snapshot.Hex("hex"), arena.Save());
                    arena = new Arena(0);
                    arena.Restore(snapshot.Hex("hex"));
                }
                Check.Equal((run.Int("winner"), run.HexLong("hash")), (arena.State.Winner, arena.StateHash()));
            }
            Check.Equal(record.Text("outcome"), arena.Outcome);
            record.Items("nonsense").ForEach(each => Check.Throws<ArgumentException>(each.Text("error"), () => arena.Restore(each.Hex("hex"))));
        }

        private sealed class FromFrameSeven : ISimulation
        {
            private readonly int difference;
            private long state;

            public FromFrameSeven(int difference) => this.difference = difference;

            public void Step(Frame frame) => state += frame.Seq >= 7 ? difference : 0;

            public long StateHash() => state;
        }
    }
}
