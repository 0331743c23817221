using static Lockon.Native;

namespace Lockon;

/// <summary>
/// The names that the stream and the logs use, such as <c>outOfRange</c>. Unlike <c>ToString</c>,
/// these make no garbage. A value from a newer server is <c>unknown</c>.
/// </summary>
public static unsafe class StreamNames
{
    /// <summary>The name of a reason for a lock's end.</summary>
    public static string StreamName(this BreakReason reason)
    {
        Require();
        return Utf8.Decode(lockon_break_reason_name(reason))!;
    }

    /// <summary>The name of a verdict.</summary>
    public static string StreamName(this Verdict verdict)
    {
        Require();
        return Utf8.Decode(lockon_verdict_name(verdict))!;
    }

    /// <summary>The name of a type of event.</summary>
    public static string StreamName(this GameEventType type)
    {
        Require();
        return Utf8.Decode(lockon_event_type_name(type))!;
    }
}
