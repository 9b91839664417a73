using System.Collections.Generic;
using Tickgate.Protocol;

namespace Tickgate.Core
{
    /// <summary>The last frames as they came, by which a resume proves that it has the server's history.</summary>
    internal sealed class HistoryTail
    {
        // A fork loses the last few commits at most, and the server reads this much for every resume.
        private const int MaxFrames = 64;
        private const int MaxBytes = 64 << 10;

        private readonly Queue<byte[]> frames = new(MaxFrames + 1);
        private int bytes;

        public void Add(byte[] frame)
        {
            frames.Enqueue(frame);
            bytes += frame.Length;
            while (frames.Count > MaxFrames || (bytes > MaxBytes && frames.Count > 1)) bytes -= frames.Dequeue().Length;
        }

        public void ProveIn(Hello hello)
        {
            hello.TailCount = frames.Count;
            hello.TailCrc = 0;
            foreach (byte[] frame in frames) hello.TailCrc = Crc32.Append(hello.TailCrc, frame);
        }
    }
}
