using System;
using System.Collections.Generic;

namespace Tickgate
{
    /// <summary>Where two instances of a game first differed.</summary>
    public sealed class Divergence
    {
        internal Divergence(int seq, long first, long second) => (Seq, FirstHash, SecondHash) = (seq, first, second);

        /// <summary>The frame after which they differed, or -1 if they did before the first.</summary>
        public int Seq { get; }

        public long FirstHash { get; }

        public long SecondHash { get; }
    }

    /// <summary>
    /// Finds out, without a server, whether a game computes the same from the same frames. It catches the clock, unseeded
    /// randomness, state in statics and order by identity hash. It cannot catch what differs only between machines.
    /// </summary>
    public static class DeterminismCheck
    {
        /// <summary>Runs the frames through two new instances, one after the other. Null if they always agree.</summary>
        public static Divergence? Run(Func<ISimulation> newGame, IReadOnlyList<Frame> frames)
        {
            var hashes = new long[frames.Count + 1];
            ISimulation first = newGame();
            for (int ran = 0; ran <= frames.Count; ran++)
            {
                if (ran > 0) first.Step(frames[ran - 1]);
                hashes[ran] = first.StateHash();
            }
            ISimulation second = newGame();
            for (int ran = 0; ran <= frames.Count; ran++)
            {
                if (ran > 0) second.Step(frames[ran - 1]);
                long hash = second.StateHash();
                if (hash != hashes[ran]) return new Divergence(ran == 0 ? -1 : frames[ran - 1].Seq, hashes[ran], hash);
            }
            return null;
        }

        /// <summary>
        /// Makes up a match: frame 0 seats the players, and every frame asks <paramref name="commandOfSlot"/>
        /// for each one's command, or null for none.
        /// </summary>
        public static IReadOnlyList<Frame> RandomFrames(
            int players, int count, long seed, Func<int, SeededRandom, byte[]?> commandOfSlot)
        {
            var random = new SeededRandom(seed);
            var frames = new List<Frame>();
            for (int seq = 0; seq < count; seq++)
            {
                var entries = new List<Entry>();
                for (int slot = 0; slot < players; slot++)
                {
                    if (seq == 0) entries.Add(Entry.Joined(new Seat(slot, "player" + slot, true)));
                    if (commandOfSlot(slot, random) is { } command) entries.Add(Entry.Input(slot, command));
                }
                frames.Add(Frame.Of(seq, entries.ToArray()));
            }
            return frames;
        }
    }
}
