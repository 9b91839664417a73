using System;

namespace Tickgate.Demo
{
    /// <summary>Reads a state's numbers, which come from another player, each within its range.</summary>
    internal sealed class StateReader
    {
        private const int MaxDistance = 20_000;

        private readonly byte[] bytes;
        private int position;

        public StateReader(byte[] bytes) => this.bytes = bytes;

        public static ArgumentException Fault(string what) => new("the arena's state " + what);

        public int Next(string field, int min, int max)
        {
            int number = (int)BigEndian(sizeof(int));
            return number >= min && number <= max ? number : throw Fault(FormattableString.Invariant($"has {number} for {field}"));
        }

        public int Coordinate(string field) => Next(field, -MaxDistance, MaxDistance);

        public long NextLong() => BigEndian(sizeof(long));

        public void RequireEnd()
        {
            if (position < bytes.Length) throw Fault("goes on after its end");
        }

        private long BigEndian(int size)
        {
            if (bytes.Length - position < size) throw Fault("is cut short");
            long number = 0;
            for (int i = 0; i < size; i++) number = (number << 8) | bytes[position++];
            return number;
        }
    }
}
