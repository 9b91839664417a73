using System;
using Tickgate.Core;
using Tickgate.Protocol;

namespace Tickgate.Hosting
{
    /// <summary>The game's side of snapshots and of seeking. It runs game code, and so only on the game's thread.</summary>
    internal sealed class GameState
    {
        public const string TooLateToRewind = "going back needs a call of UseSnapshots before the first frame";

        private readonly IRestorable game;
        private readonly byte[]? beforeFirstFrame;

        public GameState(IRestorable game, bool isNew)
        {
            this.game = game;
            beforeFirstFrame = isNew ? Save() : null;
        }

        public ByteView Hash() => new WireWriter(sizeof(long)).BigEndian(game.StateHash(), sizeof(long)).Written;

        public byte[] Save() => (byte[])game.Save().Clone();

        /// <summary>Null if the game now has that state, else why not.</summary>
        public string? Take(SnapshotArrived snapshot)
        {
            try
            {
                game.Restore(snapshot.State.ToArray());
                return Hash() == snapshot.Hash ? null : "its hash is not the one that the players agreed on";
            }
            catch (Exception e)
            {
                return e.Message;
            }
        }

        public void Rewind() => game.Restore((byte[])(beforeFirstFrame ?? throw new InvalidOperationException(TooLateToRewind)).Clone());
    }
}
