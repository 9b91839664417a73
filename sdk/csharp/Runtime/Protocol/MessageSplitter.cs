using System;

namespace Tickgate.Protocol
{
    /// <summary>Cuts a byte stream into messages. It holds only bytes that have arrived, whatever a length claims.</summary>
    internal sealed class MessageSplitter
    {
        private const int KeptCapacity = 64 << 10;

        private byte[] buffer = Array.Empty<byte>();
        private int start;
        private int end;

        public int Buffered => end - start;

        public void Append(ByteView bytes)
        {
            if (end + bytes.Length > buffer.Length)
            {
                int held = Buffered;
                byte[] target = held + bytes.Length <= buffer.Length ? buffer : new byte[2 * held + bytes.Length];
                Buffer.BlockCopy(buffer, start, target, 0, held);
                (buffer, start, end) = (target, 0, held);
            }
            bytes.CopyTo(buffer, end);
            end += bytes.Length;
        }

        /// <summary>The next whole message without its length, or null if it has not all come yet.</summary>
        public byte[]? Next()
        {
            long length = 0;
            int bodyStart = start;
            do
            {
                if (bodyStart - start == Wire.MaxUintBytes) throw new WireException("a message's length has over 5 bytes");
                if (bodyStart == end) return null;
                length |= (long)(buffer[bodyStart] & 0x7f) << (7 * (bodyStart - start));
            }
            while (buffer[bodyStart++] >= 0x80);
            if (length > Wire.MaxServerMessageBytes)
            {
                throw new WireException($"a message of {length} bytes is over the limit of {Wire.MaxServerMessageBytes}");
            }
            if (length > end - bodyStart) return null;
            byte[] message = new ByteView(buffer, bodyStart, (int)length).ToArray();
            start = bodyStart + message.Length;
            if (start == end && buffer.Length > KeptCapacity) (buffer, start, end) = (Array.Empty<byte>(), 0, 0);
            return message;
        }
    }
}
