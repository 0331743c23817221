using System;
using System.Diagnostics;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Threading;
using static Lockon.Native;

namespace Lockon;

/// <summary>
/// A game's connection to a Lockon server. In each frame, call <see cref="SetInput"/> and
/// <see cref="Update"/>, and then read the arena. All that you read is a copy, and yours to keep.
/// Once the client is disposed, every other member throws <see cref="ObjectDisposedException"/>.
/// </summary>
public sealed unsafe partial class LockonClient : ILevel, IDisposable
{
    private static readonly Stopwatch Clock = Stopwatch.StartNew();

    private readonly Handle handle;
    private byte[] messageBytes = new byte[1024];
    private int updating;
    private uint toldMapSerial;
    private bool toldConnected, toldDisconnected;

    private LockonClient(IntPtr client) =>
        handle = new Handle(nameof(LockonClient), client, static c => lockon_client_destroy(c));

    /// <summary>The client has been admitted, and has an arena to draw. It comes once.</summary>
    public event Action? Connected;

    /// <summary>There is a new map in <see cref="MapTriangles"/>, which may be the first.</summary>
    public event Action? MapChanged;

    /// <summary>Something happened in the arena. Each event comes once, and in order.</summary>
    public event Action<GameEvent>? EventReceived;

    /// <summary>
    /// An own attack or launch, as early as the client knows of it, for its sound and flash. An
    /// attack whose verdict is not <see cref="Verdict.Ok"/> takes an earlier one back. The server's
    /// own account still comes as <see cref="EventReceived"/>, so play an effect for one or the
    /// other.
    /// </summary>
    public event Action<GameEvent>? CueReceived;

    /// <summary>A player or the arena's script has sent bytes of the game's own.</summary>
    public event MessageReceiver? MessageReceived;

    /// <summary>
    /// The connection was refused or has ended. It comes once, after all other events.
    /// </summary>
    public event Action<Disconnection>? Disconnected;

    private static long NowMicroseconds =>
        Clock.Elapsed.Ticks / (TimeSpan.TicksPerMillisecond / 1000);

    /// <summary>
    /// Starts to connect, and blocks only to look up the host. A refusal comes later, as
    /// <see cref="Disconnected"/>, so add your handlers before the first <see cref="Update"/>.
    /// </summary>
    /// <exception cref="NativeLibraryException">The native library cannot be used.</exception>
    /// <exception cref="LockonException">An option is wrong, or the host is unknown.</exception>
    public static LockonClient Connect(ClientOptions options)
    {
        if (options == null) throw new ArgumentNullException(nameof(options));
        Require();
        return new LockonClient(options.Connect(NowMicroseconds));
    }

    /// <summary>Leaves the arena, and raises no more events. A handler may call it.</summary>
    public void Dispose() => handle.Dispose();

    /// <summary>
    /// Reads what has arrived, sends the inputs that are due, moves the view on, and raises the
    /// events on this thread. An exception from a handler comes out of this call, and the events
    /// after that one wait for the next.
    /// </summary>
    /// <returns>The state, which is closed if a handler has disposed the client.</returns>
    /// <exception cref="InvalidOperationException">An update is already running.</exception>
    public ClientState Update()
    {
        if (Interlocked.Exchange(ref updating, 1) != 0)
            throw new InvalidOperationException(
                "Update is already running: a handler or another thread cannot call it.");
        try
        {
            ClientState state;
            using (var client = handle.Borrow())
                state = lockon_client_update(client, NowMicroseconds);
            RaiseEvents(state);
            return handle.IsDisposed ? ClientState.Closed : state;
        }
        finally
        {
            Volatile.Write(ref updating, 0);
        }
    }

    /// <summary>
    /// For programs with no frames: sleeps until a datagram arrives, or this long.
    /// </summary>
    /// <exception cref="ArgumentOutOfRangeException">
    /// The timeout is infinite. Only <see cref="Update"/> can notice that the server has gone.
    /// </exception>
    public void Wait(TimeSpan timeout)
    {
        using var client = handle.Borrow();
        if (timeout == Timeout.InfiniteTimeSpan)
            throw new ArgumentOutOfRangeException(nameof(timeout), "a wait must end, so that Update can run");
        lockon_client_wait(client, (uint)Math.Clamp(timeout.TotalMilliseconds, 0, int.MaxValue));
    }

    /// <summary>
    /// Sets the controls as they stand, at any rate. Each press goes out once, and the rest holds
    /// until the next call. An attack is aimed in the view that the last update gave.
    /// </summary>
    public void SetInput(ClientInput input)
    {
        using var client = handle.Borrow();
        lockon_client_set_input(client, &input, (nuint)sizeof(ClientInput));
    }

    /// <summary>Sets the player's own choices, which apply at once.</summary>
    public void SetPreferences(Preferences preferences)
    {
        using var client = handle.Borrow();
        _ = lockon_client_choose(client, &preferences, (nuint)sizeof(Preferences), null);
    }

    /// <summary>Chooses the class of the next life. False if the arena has no such class.</summary>
    public bool ChooseClass(string name)
    {
        if (name == null) throw new ArgumentNullException(nameof(name));
        using var client = handle.Borrow();
        Text65 text;
        return Utf8.TryEncodeName(name, &text) &&
               lockon_client_choose(client, null, 0, (byte*)&text) != 0;
    }

    /// <summary>
    /// Bends <paramref name="move"/> into an orbit of the lock's target, as far as the server and
    /// the preferences allow, and away from hazards. <paramref name="forward"/> is the camera's
    /// heading.
    /// </summary>
    public Vector3 AssistMove(Vector3 move, Vector3 forward)
    {
        using var client = handle.Borrow();
        return lockon_client_assist_move(client, move, forward);
    }

    /// <summary>
    /// Sends the game's own bytes to the team or to all. The server drops what is past its limits.
    /// </summary>
    /// <returns>False for a spectator, unless the client is active, or past 1,024 bytes.</returns>
    public bool SendMessage(ReadOnlySpan<byte> bytes, bool teamOnly = false)
    {
        using var client = handle.Borrow();
        byte none = 0;
        // Debian's Mono lacks the method with which `fixed` would pin the span itself.
        fixed (byte* start = &MemoryMarshal.GetReference(bytes))
            return lockon_client_send_message(
                client, start == null ? &none : start, (nuint)bytes.Length, Byte(teamOnly)) != 0;
    }

    /// <summary>
    /// Tells overlays where a spectator's camera is. Call it in each frame. Where there are
    /// tickets, it takes one with the <c>observer</c> claim.
    /// </summary>
    public void SetObserverPose(ObserverPose pose)
    {
        using var client = handle.Borrow();
        lockon_client_set_observer_pose(client, &pose, (nuint)sizeof(ObserverPose));
    }

    // No lease is held and no native frame is on the stack while a handler runs. Each step notes
    // what it tells before it tells it, so nothing comes twice after a handler has thrown.
    private void RaiseEvents(ClientState state)
    {
        if (state == ClientState.Active && !toldConnected)
        {
            toldConnected = true;
            Connected?.Invoke();
        }
        if (TakeMapChange()) MapChanged?.Invoke();
        if (!toldConnected && state != ClientState.Closed) return; // these wait for Connected
        while (TakeCue() is GameEvent cue) CueReceived?.Invoke(cue);
        while (TakeEvent() is GameEvent happened) EventReceived?.Invoke(happened);
        while (TakeMessage(out GameMessage message)) MessageReceived?.Invoke(message);
        if (state == ClientState.Closed && TakeDisconnection() is Disconnection end)
            Disconnected?.Invoke(end);
    }

    private bool TakeMapChange()
    {
        if (!handle.TryBorrow(out var client)) return false;
        using (client)
        {
            uint serial = lockon_client_map_serial(client);
            if (serial == 0 || serial == toldMapSerial) return false;
            toldMapSerial = serial;
            return true;
        }
    }

    private GameEvent? TakeCue()
    {
        if (!handle.TryBorrow(out var client)) return null;
        using (client) return Copy(lockon_client_next_cue(client));
    }

    private GameEvent? TakeEvent()
    {
        if (!handle.TryBorrow(out var client)) return null;
        using (client) return Copy(lockon_client_next_event(client));
    }

    // The span is over a managed copy, so it stays good even if its handler disposes the client.
    private bool TakeMessage(out GameMessage message)
    {
        message = default;
        if (!handle.TryBorrow(out var client)) return false;
        using (client)
        {
            NativeMessage* next = lockon_client_next_message(client);
            if (next == null) return false;
            int size = (int)next->size;
            if (size > messageBytes.Length) messageBytes = new byte[size];
            new ReadOnlySpan<byte>(next->bytes, size).CopyTo(messageBytes);
            message = new GameMessage(
                next->player_id, next->team_only != 0, messageBytes.AsSpan(0, size));
            return true;
        }
    }

    private Disconnection? TakeDisconnection()
    {
        if (toldDisconnected || !handle.TryBorrow(out var client)) return null;
        using (client)
        {
            toldDisconnected = true;
            ClientStatus* status = lockon_client_get_status(client);
            return new Disconnection(Utf8.Decode(status->reason)!, Utf8.Decode(status->cause)!);
        }
    }
}
