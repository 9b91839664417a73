using System.Collections.Generic;

namespace Tickgate
{
    /// <summary>How far the players' reports back each other. A later server may send other numbers.</summary>
    public enum VerdictKind
    {
        /// <summary>Two or more players reported, all the same.</summary>
        Agreed = 1,
        /// <summary>The reports differ.</summary>
        Disputed = 2,
        /// <summary>Only one player reported.</summary>
        SingleWitness = 3,
    }

    /// <summary>What the players' reports come to.</summary>
    public sealed class Verdict
    {
        internal Verdict(VerdictKind kind, Claim[] claims, string[] silent) => (Kind, Claims, Silent) = (kind, claims, silent);

        public VerdictKind Kind { get; }

        /// <summary>Every report, by slot.</summary>
        public IReadOnlyList<Claim> Claims { get; }

        /// <summary>The players who still had a seat and reported nothing.</summary>
        public IReadOnlyList<string> Silent { get; }
    }

    /// <summary>One player's report.</summary>
    public sealed class Claim
    {
        internal Claim(int slot, string player, ByteView outcome) => (Slot, Player, Outcome) = (slot, player, outcome);

        public int Slot { get; }

        public string Player { get; }

        public ByteView Outcome { get; }

        /// <summary>The outcome read as UTF-8.</summary>
        public string Text => Outcome.ToText();
    }
}
