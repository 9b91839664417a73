using System;

namespace Tickgate
{
    /// <summary>A match could not be joined, or could not go on. The message says why.</summary>
    public sealed class TickgateException : Exception
    {
        internal TickgateException(ErrorCode? code, string text) : base(code == null ? text : $"{code}: {text}")
        {
            Code = code;
        }

        /// <summary>The server's code; null if the server refused nothing, as when it was not reached.</summary>
        public ErrorCode? Code { get; }
    }
}
