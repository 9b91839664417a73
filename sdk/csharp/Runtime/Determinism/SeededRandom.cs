using System;

namespace Tickgate
{
    /// <summary>Random numbers for a game's rules, the same in every SDK. It is SplitMix64, and not for secrets.</summary>
    public sealed class SeededRandom
    {
        private const long Draws = 1L << 31;

        /// <summary>Starts from <see cref="Match.Seed"/>, or from the <see cref="State"/> of another generator.</summary>
        public SeededRandom(long seed) => State = seed;

        /// <summary>The seed of a generator that goes on from here. Save and hash it with the game's state.</summary>
        public long State { get; private set; }

        /// <summary>Any int, each as likely.</summary>
        public int NextInt()
        {
            unchecked
            {
                ulong mixed = (ulong)State + 0x9e3779b97f4a7c15;
                State = (long)mixed;
                mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
                mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
                return (int)((mixed ^ (mixed >> 31)) >> 32);
            }
        }

        /// <summary>A number from 0 to <c>bound - 1</c>, each as likely.</summary>
        public int NextInt(int bound)
        {
            if (bound < 1) throw new ArgumentException($"the bound must be at least 1, not {bound}");
            // Draws from the last, incomplete run of `bound` values would favour the low results.
            long limit = Draws - Draws % bound;
            int draw;
            do
            {
                draw = (NextInt() >> 1) & int.MaxValue;
            }
            while (draw >= limit);
            return draw % bound;
        }

        public bool NextBoolean() => NextInt() < 0;
    }
}
