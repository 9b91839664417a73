using System;
using System.Text;

namespace Tickgate
{
    /// <summary>A read-only run of bytes, such as a command. Reading it allocates nothing.</summary>
    public readonly struct ByteView : IEquatable<ByteView>
    {
        private readonly byte[]? array;
        private readonly int offset;

        /// <summary>Views part of an array, without copying it.</summary>
        public ByteView(byte[] array, int offset, int length)
        {
            if (array == null) throw new ArgumentNullException(nameof(array));
            if (offset < 0 || length < 0 || length > array.Length - offset)
            {
                throw new ArgumentException($"{length} bytes from {offset} are not within an array of {array.Length}");
            }
            this.array = array;
            this.offset = offset;
            Length = length;
        }

        public int Length { get; }

        public byte this[int index] =>
            (uint)index < (uint)Length ? array![offset + index] : throw new ArgumentOutOfRangeException(nameof(index));

        public static implicit operator ByteView(byte[] array) => new(array, 0, array?.Length ?? 0);

        public static implicit operator ByteView(ArraySegment<byte> segment) =>
            segment.Array == null ? default : new ByteView(segment.Array, segment.Offset, segment.Count);

        public static bool operator ==(ByteView left, ByteView right) => left.Equals(right);

        public static bool operator !=(ByteView left, ByteView right) => !left.Equals(right);

        public ByteView Slice(int start, int length) =>
            start >= 0 && length >= 0 && length <= Length - start
                ? new ByteView(array ?? Array.Empty<byte>(), offset + start, length)
                : throw new ArgumentException($"{length} bytes from {start} are not within {Length}");

        /// <summary>The same bytes, for a stream or a span. Do not change them.</summary>
        public ArraySegment<byte> AsSegment() => new(array ?? Array.Empty<byte>(), offset, Length);

        public void CopyTo(byte[] target, int targetOffset) =>
            Buffer.BlockCopy(array ?? Array.Empty<byte>(), offset, target, targetOffset, Length);

        public byte[] ToArray()
        {
            var copy = new byte[Length];
            CopyTo(copy, 0);
            return copy;
        }

        /// <summary>The bytes read as UTF-8.</summary>
        public string ToText() => array == null ? "" : Encoding.UTF8.GetString(array, offset, Length);

        public bool Equals(ByteView other)
        {
            if (Length != other.Length) return false;
            for (int i = 0; i < Length; i++)
            {
                if (this[i] != other[i]) return false;
            }
            return true;
        }

        public override bool Equals(object? obj) => obj is ByteView other && Equals(other);

        public override int GetHashCode() => (int)Protocol.Crc32.Append(0, this);

        /// <summary>The bytes in hexadecimal.</summary>
        public override string ToString() => BitConverter.ToString(ToArray()).Replace("-", "").ToLowerInvariant();
    }
}
