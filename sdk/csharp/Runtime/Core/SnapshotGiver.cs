using System;
using Tickgate.Protocol;

namespace Tickgate.Core
{
    /// <summary>Answers the server's requests for the game's state.</summary>
    internal sealed class SnapshotGiver
    {
        private readonly Uplink uplink;
        private SnapshotWanted? wanted;
        private bool gameAsked;
        private byte[]? upload;

        public SnapshotGiver(Uplink uplink) => this.uplink = uplink;

        public void OnWanted(SnapshotWanted request, int nextFrame)
        {
            if (request.Offset == 0)
            {
                Reset();
                wanted = request.Seq >= nextFrame ? request : null;
            }
            else if (request.Seq == wanted?.Seq)
            {
                SendPart(request.Seq, request.Offset);
            }
        }

        /// <summary>How many frames from this one on the game may run before it has to be asked.</summary>
        public int FramesAllowed(int nextFrame) =>
            wanted == null || gameAsked ? int.MaxValue : (int)Math.Min(int.MaxValue, wanted.Seq + 1L - nextFrame);

        /// <summary>The request, once its frame is the last that the game has run. Call only between two polls.</summary>
        public SnapshotWanted? TakeEvent(int nextFrame)
        {
            if (FramesAllowed(nextFrame) > 0) return null;
            gameAsked = true;
            return wanted;
        }

        public void Give(int seq, ByteView hash, byte[]? state)
        {
            if (wanted?.Seq != seq) return;
            uplink.Out?.SnapshotHash(seq, hash);
            upload = state;
            SendPart(seq, 0);
        }

        /// <summary>A request lapses with the connection that it came on.</summary>
        public void Reset()
        {
            wanted = null;
            gameAsked = false;
            upload = null;
        }

        private void SendPart(int seq, int offset)
        {
            if (upload == null || offset > upload.Length) return;
            int size = Math.Min(upload.Length - offset, Wire.UploadPartBytes);
            uplink.Out?.SnapshotPart(seq, upload.Length, offset, new ByteView(upload, offset, size));
            if (offset + size == upload.Length) upload = null;
        }
    }
}
