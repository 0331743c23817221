using System;
using System.Text;

namespace Lockon;

// Text to and from C. A game reads the same few names in every frame, so each is made into a string
// once and then found again by its bytes.
internal static unsafe class Utf8
{
    private const int Slots = 8192, MostKept = Slots / 2;

    private static readonly (byte[]? Bytes, string Text)[] Table = new (byte[]?, string)[Slots];
    private static int kept;

    internal static string? Decode(byte* start) =>
        start == null ? null : Decode(start, int.MaxValue);

    internal static string Decode(byte* start, int capacity)
    {
        int size = 0;
        var hash = default(HashCode); // seeded in each process, so names cannot be made to clash
        while (size < capacity && start[size] != 0) hash.Add(start[size++]);
        if (size == 0) return "";
        lock (Table) return Find(new ReadOnlySpan<byte>(start, size), hash.ToHashCode());
    }

    private static string Find(ReadOnlySpan<byte> bytes, int hash)
    {
        int slot = hash & (Slots - 1);
        for (; Table[slot].Bytes != null; slot = (slot + 1) & (Slots - 1))
            if (bytes.SequenceEqual(Table[slot].Bytes)) return Table[slot].Text;
        if (++kept > MostKept)
        {
            Array.Clear(Table, 0, Slots);
            (kept, slot) = (1, hash & (Slots - 1));
        }
        Table[slot] = (bytes.ToArray(), Encoding.UTF8.GetString(bytes));
        return Table[slot].Text;
    }

    // With a NUL at the end, or null for null.
    internal static byte[]? Encode(string? text, string what)
    {
        if (text == null) return null;
        if (text.Contains('\0')) throw new LockonException($"the {what} has a NUL character in it");
        return Encoding.UTF8.GetBytes(text + "\0");
    }

    // False for what no name of Lockon's can be: too long for `name`, or with a NUL in it.
    internal static bool TryEncodeName(string text, Text65* name)
    {
        *name = default;
        if (text.Contains('\0') || Encoding.UTF8.GetByteCount(text) >= sizeof(Text65)) return false;
        fixed (char* chars = text)
            Encoding.UTF8.GetBytes(chars, text.Length, (byte*)name, sizeof(Text65));
        return true;
    }
}
