using System;

namespace Lockon;

/// <summary>Why a connection was refused, or has ended.</summary>
public readonly struct Disconnection(string reason, string cause)
{
    /// <summary>
    /// A word for code, such as <c>full</c>, <c>badTicket</c> or <c>unreachable</c>.
    /// </summary>
    public string Reason { get; } = reason;

    /// <summary>One line for the player. It is plain text, so never treat it as markup.</summary>
    public string Cause { get; } = cause;

    /// <summary>The cause, and then the reason in brackets.</summary>
    public override string ToString() => $"{Cause} ({Reason})";
}

/// <summary>Takes a message, which cannot be kept past the call.</summary>
public delegate void MessageReceiver(GameMessage message);

/// <summary>The game's own bytes, from a player or the arena's script.</summary>
public readonly ref struct GameMessage
{
    internal GameMessage(uint playerId, bool teamOnly, ReadOnlySpan<byte> bytes)
    {
        PlayerId = playerId;
        TeamOnly = teamOnly;
        Bytes = bytes;
    }

    /// <summary>The sender, as the server vouches, or 0 for the arena's script.</summary>
    public uint PlayerId { get; }

    /// <summary>Whether it went only to the sender's team.</summary>
    public bool TeamOnly { get; }

    /// <summary>What was sent. To keep it, call <c>ToArray</c>.</summary>
    public ReadOnlySpan<byte> Bytes { get; }
}
