namespace Tickgate
{
    /// <summary>Where a <see cref="Match"/> stands.</summary>
    public enum MatchState
    {
        /// <summary>The server has not answered yet.</summary>
        Connecting,
        /// <summary>In a room that has not started.</summary>
        Waiting,
        Playing,
        /// <summary>The connection is lost, and the SDK is getting it back. There is nothing for the game to do.</summary>
        Reconnecting,
        /// <summary>The match is over, and every frame has been handed out. See <see cref="Match.EndReason"/>.</summary>
        Ended,
        /// <summary>Refused, or cut off for good. See <see cref="Match.Failure"/>.</summary>
        Failed,
        /// <summary>The game has closed or suspended the match.</summary>
        Closed,
    }

    /// <summary>When a room seals a frame.</summary>
    public enum Pacing
    {
        /// <summary>When it is due and every player's input for it has come, or has been waited for long enough.</summary>
        Strict = 0,
        /// <summary>When it is due.</summary>
        Fixed = 1,
    }

    /// <summary>Why a match ended. A later server may send other numbers.</summary>
    public enum EndReason
    {
        EveryoneLeft = 0,
        EndedByOperator = 1,
        LimitReached = 2,
        ServerFault = 3,
        NeverStarted = 4,
        Finished = 5,
    }

    /// <summary>Why a seat was given up. A later server may send other numbers.</summary>
    public enum LeftReason
    {
        Left = 0,
        DidNotComeBack = 1,
        Kicked = 2,
    }

    /// <summary>Why the server refused or closed a connection. A later server may send other numbers.</summary>
    public enum ErrorCode
    {
        BadMessage = 1,
        UnsupportedVersion = 2,
        Unauthorized = 3,
        UnknownProfile = 4,
        RoomFull = 5,
        SeatTaken = 6,
        MatchGone = 7,
        Replaced = 8,
        TooLarge = 9,
        BadRequest = 10,
        RateLimited = 11,
        TimedOut = 12,
        Unavailable = 13,
        Kicked = 14,
        FramesGone = 15,
        HistoryDiffers = 16,
    }
}
