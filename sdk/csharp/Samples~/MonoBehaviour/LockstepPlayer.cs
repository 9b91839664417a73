#nullable disable
using UnityEngine;

namespace Tickgate.Samples
{
    /// <summary>Put this on a cube. Every player's arrow keys push the one cube, which moves alike on every screen.</summary>
    public sealed class LockstepPlayer : MonoBehaviour
    {
        public string url = "tcp://localhost:7700";
        public string room = "duel";
        public string player = "ann";

        private readonly byte[] command = new byte[1];
        private Match match;
        private bool loaded;
        // The whole state of the game. It changes only in Step.
        private int position, previousPosition;

        private string SeatKey => $"tickgate.seat.{room}.{player}";

        // Unity also calls this after it has reloaded scripts, and the saved seat then leads back into the match.
        private void OnEnable()
        {
            string seat = PlayerPrefs.GetString(SeatKey, "");
            match = TickgateClient.Connect(url, seat == "" ? JoinOptions.Player(player).Room(room) : JoinOptions.SavedSeat(seat));
            match.Log = Debug.LogWarning;
            loaded = false;
            position = previousPosition = 0;
        }

        private void Update()
        {
            foreach (Frame frame in match.Poll()) Step(frame);
            if (match.IsOver)
            {
                // A server that was not reached may still hold the seat.
                bool seatIsGone = match.Failure == null || match.Failure.Code != null;
                bool seatWasStale = seatIsGone && !loaded && PlayerPrefs.HasKey(SeatKey);
                if (seatIsGone) PlayerPrefs.DeleteKey(SeatKey);
                if (seatWasStale) OnEnable();
                else enabled = false;
                return;
            }
            if (!match.HasStarted) return;
            if (!loaded)
            {
                loaded = true;
                PlayerPrefs.SetString(SeatKey, match.SavedSeat);
                match.Ready();
            }
            if (Input.GetKeyDown(KeyCode.LeftArrow)) Push(0);
            if (Input.GetKeyDown(KeyCode.RightArrow)) Push(1);
            transform.position = new Vector3(Mathf.Lerp(previousPosition, position, match.Alpha), 0, 0);
        }

        // The SDK resumes by itself when the app wakes. The seat goes to disk in case the phone ends the app instead.
        private void OnApplicationPause(bool paused)
        {
            if (paused && loaded) PlayerPrefs.Save();
        }

        // Before scripts are reloaded and when play stops: no thread may outlive either.
        private void OnDisable()
        {
            if (loaded) match.Suspend();
            else match?.Dispose();
        }

        private void Push(byte direction)
        {
            command[0] = direction;
            match.Send(command);
        }

        private void Step(Frame frame)
        {
            previousPosition = position;
            foreach (Entry input in frame.Inputs)
            {
                if (input.Payload.Length == 1) position += input.Payload[0] == 0 ? -1 : 1;
            }
            match.Checksum(frame.Seq, position);
        }
    }
}
