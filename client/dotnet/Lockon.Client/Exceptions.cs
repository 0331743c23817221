using System;

namespace Lockon;

/// <summary>A connection could not even start. The message is safe to show to a player.</summary>
public class LockonException : Exception
{
    internal LockonException(string message, Exception? cause = null) : base(message, cause)
    {
    }
}

/// <summary>
/// The native library is missing, for another machine, or older than the binding.
/// </summary>
public sealed class NativeLibraryException : LockonException
{
    internal NativeLibraryException(string message, Exception? cause = null) : base(message, cause)
    {
    }
}
