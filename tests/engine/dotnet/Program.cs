// usage: Checks CLASS.METHOD [ARGUMENT...]
using System;
using System.Diagnostics;
using System.Reflection;
using System.Runtime.CompilerServices;
using Lockon;

internal static class Program
{
    private static void Main(string[] words)
    {
        string[] name = words[0].Split('.');
        var arguments = new object[words.Length - 1];
        Array.Copy(words, 1, arguments, 0, arguments.Length);
        Type.GetType(name[0], true)!.GetMethod(name[1], BindingFlags.Public | BindingFlags.Static)!
            .Invoke(null, arguments);
    }

    public static void Check(bool holds, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"{file}:{line}: the check failed");
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new Exception($"there was no {typeof(T).Name}");
    }

    public static void Until(Func<bool> done, Action frame, [CallerLineNumber] int line = 0)
    {
        for (var clock = Stopwatch.StartNew(); !done(); System.Threading.Thread.Sleep(5))
        {
            if (clock.Elapsed.TotalSeconds > 30) throw new TimeoutException($"at line {line}");
            frame();
        }
    }

    public static void UpdateUntil(LockonClient client, Func<bool> done, [CallerLineNumber] int line = 0) =>
        Until(done, () => client.Update(), line);

    public static LockonClient Connect(string address, string? ticket = null) =>
        LockonClient.Connect(new ClientOptions { Address = address, Ticket = ticket });

    public static LockonClient Spawned(string address, string ticket)
    {
        LockonClient client = Connect(address, ticket);
        UpdateUntil(client, () => client.Self != null && client.Actors.Count > 1);
        return client;
    }
}
