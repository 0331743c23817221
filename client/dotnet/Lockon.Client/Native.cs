using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Lockon;

// The imports themselves are generated from the headers.
internal static unsafe partial class Native
{
    private const string Library = "lockon-client";

    private static volatile bool usable;

    internal static byte Byte(bool value) => value ? (byte)1 : (byte)0;

    internal static T? Copy<T>(T* item) where T : unmanaged => item == null ? null : *item;

    // Comes before any other call. An older library hands out shorter structs, and copying one of
    // those would read past its end. A newer one only adds.
    internal static void Require()
    {
        if (usable) return;
        Version own = typeof(Native).Assembly.GetName().Version;
        var needed = new Version(own.Major, own.Minor, own.Build);
        string? found = LoadVersion();
        if (!Version.TryParse(found, out Version version) || version < needed)
        {
            string what = found == null ? "is from before 0.2, or not Lockon's" : $"is {found}";
            throw new NativeLibraryException(
                $"The native library {FileName} {what}, and this binding needs {needed} or " +
                "later. Use the one that came in the same package.");
        }
        usable = true;
    }

    private static string FileName =>
        RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? $"{Library}.dll" : $"lib{Library}.so";

    private static string? LoadVersion()
    {
        try
        {
            return Utf8.Decode(lockon_client_version());
        }
        catch (EntryPointNotFoundException)
        {
            return null;
        }
        catch (Exception cause) when (cause is DllNotFoundException or BadImageFormatException)
        {
            throw new NativeLibraryException(
                $"The native library {FileName} is missing, or is not for this " +
                $"{RuntimeInformation.ProcessArchitecture} process. The package has it for " +
                "linux-x64 and win-x64; put it beside the program.", cause);
        }
    }
}

// Vector3 never crosses to C itself, since runtimes may pass it as a SIMD register.
internal partial struct Vec3
{
    public static implicit operator Vector3(Vec3 v) => new(v.x, v.y, v.z);

    public static implicit operator Vec3(Vector3 v) => new() { x = v.X, y = v.Y, z = v.Z };
}
