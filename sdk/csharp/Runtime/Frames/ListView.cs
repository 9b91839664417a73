using System;
using System.Collections;
using System.Collections.Generic;

namespace Tickgate
{
    /// <summary>A read-only list that <c>foreach</c> walks without allocating.</summary>
    public readonly struct ListView<T> : IReadOnlyList<T>
    {
        private readonly T[] items;

        internal ListView(T[] items, int count)
        {
            this.items = items;
            Count = count;
        }

        public int Count { get; }

        public T this[int index] =>
            (uint)index < (uint)Count ? items[index] : throw new ArgumentOutOfRangeException(nameof(index));

        public Enumerator GetEnumerator() => new(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public struct Enumerator : IEnumerator<T>
        {
            private readonly ListView<T> list;
            private int taken;

            internal Enumerator(ListView<T> list)
            {
                this.list = list;
                taken = 0;
            }

            public readonly T Current => list[taken - 1];

            readonly object? IEnumerator.Current => Current;

            public bool MoveNext() => taken++ < list.Count;

            public void Reset() => taken = 0;

            public readonly void Dispose() { }
        }
    }
}
