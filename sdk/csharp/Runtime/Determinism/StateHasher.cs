using System;
using System.Text;

namespace Tickgate
{
    /// <summary>
    /// Hashes a game's state to the same value in every SDK: 64-bit FNV-1a over big-endian values.
    /// Keep one and <see cref="Reset"/> it, and hashing allocates nothing.
    /// </summary>
    public sealed class StateHasher
    {
        private const long Basis = unchecked((long)0xcbf29ce484222325);
        private const long Prime = 0x100000001b3;

        private byte[] utf8 = Array.Empty<byte>();

        /// <summary>The hash of all that was added, for <see cref="Match.Checksum(int, long)"/>.</summary>
        public long Hash { get; private set; } = Basis;

        /// <summary>Forgets all that was added.</summary>
        public StateHasher Reset()
        {
            Hash = Basis;
            return this;
        }

        public StateHasher AddInt(int value) => AddByte(value >> 24).AddByte(value >> 16).AddByte(value >> 8).AddByte(value);

        public StateHasher AddLong(long value) => AddInt((int)(value >> 32)).AddInt(unchecked((int)value));

        public StateHasher AddBoolean(bool value) => AddByte(value ? 1 : 0);

        /// <summary>Adds the length first, so that where one value ends and the next begins matters.</summary>
        public StateHasher AddBytes(ByteView bytes)
        {
            AddInt(bytes.Length);
            for (int i = 0; i < bytes.Length; i++) AddByte(bytes[i]);
            return this;
        }

        /// <summary>Adds the text's bytes in UTF-8.</summary>
        public StateHasher AddString(string text)
        {
            int needed = Encoding.UTF8.GetMaxByteCount(text.Length);
            if (utf8.Length < needed) utf8 = new byte[needed];
            return AddBytes(new ByteView(utf8, 0, Encoding.UTF8.GetBytes(text, 0, text.Length, utf8, 0)));
        }

        private StateHasher AddByte(int value)
        {
            Hash = unchecked((Hash ^ (byte)value) * Prime);
            return this;
        }
    }
}
