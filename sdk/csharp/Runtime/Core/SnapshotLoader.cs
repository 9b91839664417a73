using Tickgate.Protocol;

namespace Tickgate.Core
{
    /// <summary>No frame comes until <see cref="ClientCore.OnRestored"/> has said whether the game took this state.</summary>
    internal sealed class SnapshotArrived
    {
        public ByteView Hash, State;
    }

    /// <summary>Takes the snapshot that a join may begin from, and holds it until the game has judged it.</summary>
    internal sealed class SnapshotLoader
    {
        private Stage stage;
        private Welcome offer = new();
        private WireWriter state = new(0);

        public SnapshotLoader(Hello hello) => stage = hello.TakesSnapshot ? Stage.Wanted : Stage.Done;

        private enum Stage { Wanted, Loading, Loaded, WithGame, Done }

        /// <summary>Whether the next HELLO should ask for one.</summary>
        public bool WantsOne => stage is Stage.Wanted or Stage.Loading;

        /// <summary>Whether frames and inputs must wait.</summary>
        public bool IsPending => stage != Stage.Done;

        public int FirstFrame => offer.SnapshotSeq + 1;

        public void OnWelcome(Welcome welcome)
        {
            if (!WantsOne) return;
            offer = welcome;
            stage = welcome.SnapshotSize == 0 ? Stage.Done : Stage.Loading;
            state.Clear();
        }

        /// <summary>True if this was the last part. One that does not fit is left to the check of the hash.</summary>
        public bool OnPart(SnapshotPart part)
        {
            if (stage != Stage.Loading || state.Raw(part.Data).Size < offer.SnapshotSize) return false;
            stage = Stage.Loaded;
            return true;
        }

        public SnapshotArrived? TakeEvent()
        {
            if (stage != Stage.Loaded) return null;
            stage = Stage.WithGame;
            var snapshot = new SnapshotArrived { Hash = offer.SnapshotHash, State = state.Written };
            state = new WireWriter(0);
            return snapshot;
        }

        public void OnJudged() => stage = Stage.Done;
    }
}
