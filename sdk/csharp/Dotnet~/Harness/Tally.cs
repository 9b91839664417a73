using System;

namespace Tickgate.Tests
{
    /// <summary>A game whose state is a hash of all its entries, padded so that a snapshot takes three parts.</summary>
    internal sealed class Tally : IRestorable
    {
        private readonly StateHasher hasher = new();
        private long sum;

        public int FirstFrame { get; private set; } = -1;

        /// <summary>Spoils the next restore.</summary>
        public Action<byte[]>? Tamper { get; set; }

        public void Step(Frame frame)
        {
            if (FirstFrame < 0) FirstFrame = frame.Seq;
            hasher.Reset().AddLong(sum).AddInt(frame.Seq).AddString("tally");
            foreach (Entry entry in frame.Entries) hasher.AddInt((int)entry.Kind).AddInt(entry.Slot);
            foreach (Entry input in frame.Inputs) hasher.AddBytes(input.Payload);
            sum = hasher.Hash;
        }

        public long StateHash() => sum;

        public byte[] Save()
        {
            var state = new byte[10_000];
            BitConverter.GetBytes(sum).CopyTo(state, state.Length - sizeof(long));
            return state;
        }

        public void Restore(byte[] state)
        {
            Action<byte[]>? tamper = Tamper;
            Tamper = null;
            tamper?.Invoke(state);
            sum = BitConverter.ToInt64(state, state.Length - sizeof(long));
        }
    }
}
