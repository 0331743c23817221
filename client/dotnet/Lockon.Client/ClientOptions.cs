using System;

namespace Lockon;

/// <summary>
/// Where to connect, and as whom. A ticket's claims take precedence over the rest.
/// </summary>
public sealed class ClientOptions
{
    /// <summary><c>HOST:PORT</c>, or <c>HOST</c> for port 7777.</summary>
    public string Address { get; set; } = "";

    /// <summary>The player's name, of at most 64 bytes of UTF-8.</summary>
    public string? Name { get; set; }

    /// <summary>The ticket with its key, as the issuer gave it.</summary>
    public string? Ticket { get; set; }

    /// <summary>The class to play. It is ignored if the arena has no such class.</summary>
    public string? ClassName { get; set; }

    /// <summary>A directory, which must exist, to keep downloaded maps in.</summary>
    public string? MapCache { get; set; }

    /// <summary>The arena's name, in place of its number.</summary>
    public string? ArenaName { get; set; }

    /// <summary>The arena's number, from 1. With 0 and no name, the server chooses.</summary>
    public uint Arena { get; set; }

    /// <summary>
    /// For the server to answer, and for its silence later. Null is 5 s and 10 s.
    /// </summary>
    public TimeSpan? Timeout { get; set; }

    /// <summary>Whether to watch instead of playing.</summary>
    public bool Spectator { get; set; }

    internal unsafe IntPtr Connect(long nowMicroseconds)
    {
        if (Timeout <= TimeSpan.Zero) throw new LockonException("the timeout must be above zero");
        double timeoutMilliseconds = Math.Ceiling(Timeout?.TotalMilliseconds ?? 0);
        fixed (byte* address = Utf8.Encode(Address, "address"), name = Utf8.Encode(Name, "name"),
               ticket = Utf8.Encode(Ticket, "ticket"),
               className = Utf8.Encode(ClassName, "class name"),
               mapCache = Utf8.Encode(MapCache, "map cache"),
               arenaName = Utf8.Encode(ArenaName, "arena name"))
        {
            var options = new NativeOptions
            {
                address = address,
                name = name,
                ticket = ticket,
                class_name = className,
                map_cache = mapCache,
                arena_name = arenaName,
                arena = Arena,
                timeout_ms = (uint)Math.Min(timeoutMilliseconds, uint.MaxValue),
                spectator = Native.Byte(Spectator),
            };
            NativeError error = default;
            IntPtr client = Native.lockon_client_connect(
                &options, (nuint)sizeof(NativeOptions), nowMicroseconds, &error);
            if (client == IntPtr.Zero) throw new LockonException(error.message.ToString());
            return client;
        }
    }
}
