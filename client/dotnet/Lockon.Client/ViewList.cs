using System;
using System.Collections;
using System.Collections.Generic;

namespace Lockon;

// Gives the item at an index, or null past the last. `owner` is the actor whose list it is, if any.
internal unsafe delegate void* ItemFinder(IntPtr client, uint owner, nuint index);

/// <summary>
/// One of a client's lists, as its latest update left it. It holds no items itself: each is copied
/// as you ask for it. <c>foreach</c> and the indexer make no garbage, though LINQ does.
/// </summary>
public readonly unsafe struct ViewList<T> : IReadOnlyList<T> where T : unmanaged
{
    private readonly Handle? handle; // null in a default list, which is empty
    private readonly ItemFinder find;
    private readonly uint owner;

    internal ViewList(Handle handle, ItemFinder find, uint owner = 0)
    {
        this.handle = handle;
        this.find = find;
        this.owner = owner;
    }

    /// <summary>The number of items.</summary>
    public int Count
    {
        get
        {
            // The library only says where a list has ended, so this doubles and then halves.
            int count = 0, step = 1;
            for (; TryGet(count + step - 1, out _); step *= 2) count += step;
            for (step /= 2; step > 0; step /= 2)
                if (TryGet(count + step - 1, out _)) count += step;
            return count;
        }
    }

    /// <summary>A copy of the item at an index, from 0.</summary>
    public T this[int index] =>
        TryGet(index, out T item) ? item : throw new ArgumentOutOfRangeException(nameof(index));

    /// <summary>Copies the item at an index. False if there is none.</summary>
    public bool TryGet(int index, out T item)
    {
        item = default;
        if (handle == null) return false;
        using var client = handle.Borrow();
        var found = index < 0 ? null : (T*)find(client, owner, (nuint)index);
        if (found != null) item = *found;
        return found != null;
    }

    /// <summary>Starts a walk through the list.</summary>
    public Enumerator GetEnumerator() => new(this);

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>A walk through a list.</summary>
    public struct Enumerator : IEnumerator<T>
    {
        private readonly ViewList<T> list;
        private int next;
        private T current;

        internal Enumerator(ViewList<T> list) => this.list = list;

        /// <inheritdoc/>
        public readonly T Current => current;

        readonly object IEnumerator.Current => current;

        /// <inheritdoc/>
        public bool MoveNext() => list.TryGet(next++, out current);

        /// <inheritdoc/>
        public void Reset() => next = 0;

        /// <inheritdoc/>
        public readonly void Dispose()
        {
        }
    }
}
