// What a game gets wrong ends in an exception, or in nothing.
using System;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using Lockon;
using static Program;

internal static class Mistakes
{
    private static readonly CameraInput Standing = new CameraInput
    {
        ElapsedSeconds = 0.01f,
        Self = new Actor { Id = 1, Radius = 0.4f, Height = 1.8f, Eye = 0.7f, Aim = Vector3.UnitX },
    };

    private sealed class Level : ILevel
    {
        public Func<float> Answer = () => 1;

        public float Cast(Vector3 from, Vector3 motion, float radius, Surfaces surfaces) => Answer();
    }

    public static void NoLibrary()
    {
        Throws<NativeLibraryException>(() => new LockonCamera());
        Throws<NativeLibraryException>(() => Verdict.Ok.StreamName());
        Console.WriteLine(Throws<NativeLibraryException>(() => Connect("127.0.0.1:1")).Message);
        Collect();
    }

    public static void BadOptions(string address)
    {
        string Refusal(ClientOptions options) => Throws<LockonException>(() => LockonClient.Connect(options)).Message;
        Check(Refusal(new ClientOptions { Address = "127.0.0.1:99999" }).Contains("port"));
        Check(Refusal(new ClientOptions { Address = null! }) != "");
        Check(Refusal(new ClientOptions { Address = address, Name = new string('é', 33) }).Contains("64 bytes"));
        Check(Refusal(new ClientOptions { Address = address, Name = "a\0b" }).Contains("NUL"));
        Check(Refusal(new ClientOptions { Address = address, Ticket = "junk" }).Contains("ticket"));
        Check(Refusal(new ClientOptions { Address = address, Timeout = TimeSpan.Zero }).Contains("timeout"));
        Throws<ArgumentNullException>(() => LockonClient.Connect(null!));
    }

    public static void UseAfterDispose(string address, string ticket)
    {
        LockonClient client = Spawned(address, ticket);
        Player copy = client.FindPlayer(client.Status.PlayerId)!.Value;
        var walk = client.Actors.GetEnumerator();
        Check(walk.MoveNext());
        Throws<ArgumentOutOfRangeException>(() => client.Wait(System.Threading.Timeout.InfiniteTimeSpan));
        client.Dispose();
        client.Dispose();
        Check(copy.Name == "Zoë" && walk.Current.Health > 0);
        Throws<ObjectDisposedException>(() => walk.MoveNext());
        Throws<ObjectDisposedException>(() => client.SendMessage(default));
        Check(default(ViewList<Actor>).Count == 0);

        var members = typeof(LockonClient).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)
            .Where(m => m.Name != "Dispose" && m.Name != "SendMessage" && !m.Name.StartsWith("add_") && !m.Name.StartsWith("remove_"));
        foreach (MethodInfo member in members)
        {
            object?[] arguments = member.GetParameters()
                .Select(p => p.ParameterType == typeof(string) ? "x" : Activator.CreateInstance(p.ParameterType)).ToArray();
            Exception thrown = Throws<Exception>(() => (member.Invoke(client, arguments) as System.Collections.IEnumerable)?.GetEnumerator().MoveNext());
            Check((thrown.InnerException ?? thrown) is ObjectDisposedException { ObjectName: "LockonClient" });
        }
    }

    public static void DisposeInAHandler(string address, string ticket)
    {
        LockonClient client = Spawned(address, ticket);
        int calls = 0;
        client.MessageReceived += message =>
        {
            calls++;
            client.Dispose();
            using (Connect(address)) Collect(); // so that the freed memory is used again
            Check(message.Bytes.ToArray().SequenceEqual(Enumerable.Repeat((byte)7, 300)) && message.PlayerId == 0);
            Throws<ObjectDisposedException>(() => _ = client.Self);
        };
        client.Disconnected += end => calls++;
        for (int i = 0; i < 2; i++) Check(client.SendMessage(Enumerable.Repeat((byte)7, 300).ToArray()));
        ClientState state = default;
        Until(() => calls > 0, () => state = client.Update());
        Check(calls == 1 && state == ClientState.Closed);
        Throws<ObjectDisposedException>(() => client.Update());
    }

    public static void HandlerThrows(string address, string ticket)
    {
        using LockonClient client = Spawned(address, ticket);
        string got = "";
        int caught = 0;
        client.MessageReceived += message =>
        {
            got += message.Bytes.Length;
            Throws<InvalidOperationException>(() => client.Update());
            throw new FormatException();
        };
        for (int size = 0; size < 3; size++) Check(client.SendMessage(new byte[size]));
        Check(!client.SendMessage(new byte[1025]));
        Until(() => caught == 3, () =>
        {
            try
            {
                client.Update();
            }
            catch (FormatException)
            {
                caught++;
            }
        });
        Check(got == "012" && client.Update() == ClientState.Active);
    }

    public static void DisposeWhileAnotherThreadReads(string address, string ticket)
    {
        LockonClient client = Spawned(address, ticket);
        int rounds = 0;
        var reader = new Thread(() => Throws<ObjectDisposedException>(() =>
        {
            for (; ; Interlocked.Increment(ref rounds))
                foreach (Actor actor in client.Actors) Check(actor.Id != 0);
        }));
        reader.Start();
        UpdateUntil(client, () => Volatile.Read(ref rounds) > 20000);
        client.Dispose();
        reader.Join();
    }

    // The server must see it leave while this process still runs.
    public static void Forget(string address, string ticket)
    {
        var thread = new Thread(() => Abandon(address, ticket)); // whose stack no collector scans later
        thread.Start();
        thread.Join();
        Collect();
        Console.WriteLine("collected");
        Thread.Sleep(Timeout.Infinite);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Abandon(string address, string ticket) => Spawned(address, ticket);

    private static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    public static void CameraLevelMisbehaves()
    {
        var camera = new LockonCamera(new CameraOptions { DistanceMetres = 6 });
        var level = new Level();
        CameraView free = camera.Update(Standing, null);
        Check(free.Boom == 1 && free.Position.X < -5 && free.Forward.X > 0.9);
        level.Answer = () => { Collect(); return 0.5f; };
        Check(camera.Update(Standing, level).Boom <= 0.5);
        level.Answer = () => float.NaN;
        Check(float.IsFinite(camera.Update(Standing, level).Position.X));
        level.Answer = () => throw new FormatException();
        Throws<FormatException>(() => camera.Update(Standing, level));
        level.Answer = () => camera.Update(Standing, null).Boom;
        Throws<InvalidOperationException>(() => camera.Update(Standing, level));
        level.Answer = () => { camera.Dispose(); return 1; };
        Check(camera.Update(Standing, level).Forward.X > 0.9);
        Throws<ObjectDisposedException>(() => camera.Update(Standing, null));
    }
}
