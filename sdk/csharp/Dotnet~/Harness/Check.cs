using System;
using System.Collections.Generic;

namespace Tickgate.Tests
{
    internal sealed class CheckFailedException : Exception
    {
        public CheckFailedException(string message) : base(message) { }
    }

    internal static class Check
    {
        public static void That(bool condition, string expectation)
        {
            if (!condition) throw new CheckFailedException("expected that " + expectation);
        }

        public static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual)) throw new CheckFailedException($"expected {expected}, found {actual}");
        }

        public static void Sequence<T>(IEnumerable<T> expected, IEnumerable<T> actual) => Lists(string.Join(" ", expected), actual);

        /// <summary>The items, with spaces between, make this text.</summary>
        public static void Lists<T>(string expected, IEnumerable<T> actual) => Equal(expected, string.Join(" ", actual));

        public static T Throws<T>(string partOfMessage, Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T e)
            {
                That(e.Message.Contains(partOfMessage), $"'{e.Message}' holds '{partOfMessage}'");
                return e;
            }
            throw new CheckFailedException($"expected {typeof(T).Name}: {partOfMessage}");
        }
    }
}
