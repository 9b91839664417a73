using System.Collections.Generic;

namespace Tickgate
{
    /// <summary>The players' games no longer agree.</summary>
    public sealed class Desync
    {
        internal Desync(int seq, SortedDictionary<int, string> hashes) => (Seq, Hashes) = (seq, hashes);

        /// <summary>The frame after which their states differed.</summary>
        public int Seq { get; }

        /// <summary>Each known hash for that frame, in hexadecimal, by slot.</summary>
        public IReadOnlyDictionary<int, string> Hashes { get; }

        public override string ToString() => $"after frame {Seq}: {string.Join(" ", Hashes)}";
    }
}
