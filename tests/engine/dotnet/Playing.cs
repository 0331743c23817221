using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Text;
using Lockon;
using static Program;

internal static class Playing
{
    private static void Fight(LockonClient client)
    {
        if (client.Self is not Actor self || !client.Actors.TryGet(1, out Actor foe)) return;
        bool locked = self.Lock.Mode == LockMode.Hard && self.Lock.Phase == LockPhase.Locked;
        client.SetInput(new ClientInput
        {
            Aim = foe.Position - self.Position,
            Pressed = self.Lock.Mode != LockMode.Hard ? Buttons.Lock
                : locked && client.Loadout[0].Ready ? Buttons.Attack : Buttons.None,
        });
    }

    public static void LockAndHit(string address, string ticket)
    {
        using LockonClient client = Connect(address, ticket);
        var order = new List<string>();
        var events = new List<GameEvent>();
        var cues = new List<GameEvent>();
        client.Connected += () => order.Add("connected");
        client.MapChanged += () => order.Add("map");
        client.EventReceived += events.Add;
        client.CueReceived += cues.Add;
        client.Disconnected += end => throw new Exception(end.ToString());
        Until(() => events.Any(e => e.Type == GameEventType.Damage), () => { Fight(client); client.Update(); });

        Actor self = client.Self!.Value, foe = client.FindActor(self.Lock.TargetId)!.Value;
        GameEvent hit = events.First(e => e.Type == GameEventType.Damage);
        Check(order.OrderBy(word => word).SequenceEqual(new[] { "connected", "map" }));
        Check(events.Any(e => e.Type == GameEventType.Lock && e.Lock.Phase == LockPhase.Locked));
        Check(hit.Verdict.StreamName() == "ok" && hit.Amount == 3 && hit.OtherId == foe.Id);
        Check(hit.Type.StreamName() == "damage" && BreakReason.OutOfRange.StreamName() == "outOfRange");
        Check(cues.Any(cue => cue.Type == GameEventType.Attack && cue.Verdict == Verdict.Ok));
        Check(client.WeaponName(hit.Weapon) == "dart" && client.FindWeapon(hit.Weapon)!.Value.Damage == 3);
        Check(client.WeaponName(9999) == null && client.FindWeapon(9999) == null && client.FindActor(0) == null);
        Check(client.FindPlayer(client.Status.PlayerId)!.Value.Name == "Zoë" && client.ClassName(foe.ClassIndex) == "dummy");
        Check(client.PlayerData(self.PlayerId) == "gold");
        Check(client.Teams.Select(team => team.Name).SequenceEqual(new[] { "players", "dummies" }));
        Check(client.Match.Phase == MatchPhase.Playing && client.Status.State == ClientState.Active);
        Check(client.FindValue("motto")!.Value.Text == "à l'attaque" && client.FindValue(new string('k', 999)) == null);
        Check(client.ObjectName(client.Objects[0].Object) == "hill" && client.Objects[0].Kind == ObjectKind.Zone);
        Check(client.MapTriangles.Count == 12 && client.MapTriangles.Count() == 12);
        Throws<ArgumentOutOfRangeException>(() => _ = client.MapTriangles[12]);
        Throws<ArgumentOutOfRangeException>(() => _ = client.MapTriangles[-1]);
        Check(Math.Abs(client.Cast(new Vector3(1, 2, 3), new Vector3(0, -8, 0), 0, Surfaces.Wall) - 0.25) < 0.01);
        Check(client.AssistMove(Vector3.UnitZ, Vector3.UnitX).Z > 0.9);
        Check(client.ChooseClass("pilot") && !client.ChooseClass("dummy") && !client.ChooseClass("pilot\0"));

        client.SetInput(default);
        client.SetPreferences(new Preferences { HardLockOff = true });
        UpdateUntil(client, () => client.Self!.Value.Lock.Mode != LockMode.Hard);
    }

    // The arena's script sends each message back.
    public static void MakesNoGarbage(string address, string ticket)
    {
        using LockonClient client = Spawned(address, ticket);
        using var camera = new LockonCamera();
        int hits = 0, cues = 0, messages = 0, frames = 0;
        double sum = 0;
        byte[] chat = Encoding.UTF8.GetBytes("hello");
        client.CueReceived += cue => cues++;
        client.MessageReceived += message => messages += message.Bytes.SequenceEqual(chat) ? 1 : 0;
        client.EventReceived += e =>
        {
            sum += e.Name.Length + e.Type.StreamName().Length + e.Value.Text.Length;
            if (e.Type == GameEventType.Damage && !e.Blocked) hits++;
        };
        Action frame = () =>
        {
            Fight(client);
            if (frames++ % 30 == 0) client.SendMessage(chat);
            client.Update();
            sum += ReadAll(client);
            sum += camera.Update(new CameraInput { ElapsedSeconds = 0.005f, Self = client.Self, Target = client.Actors[1] }, client).Boom;
        };
        Func<bool> enough = () => hits >= 8 && cues >= 8 && messages >= 3 && frames >= 200;
        Until(enough, frame); // every name has now been seen, and every method compiled
        hits = cues = messages = frames = 0;
        long garbage = 0;
        Until(enough, () =>
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            frame();
            garbage += GC.GetAllocatedBytesForCurrentThread() - before;
        });
        long control = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new byte[100]);
        Check(GC.GetAllocatedBytesForCurrentThread() >= control + 100); // the meter works
        Console.WriteLine($"{garbage} bytes in {frames} frames with {hits} hits, {cues} cues and {messages} messages");
    }

    private static double ReadAll(LockonClient client)
    {
        double sum = client.Status.RoundTripMilliseconds + client.Hud.Meter + client.Match.Id.Length;
        foreach (Actor actor in client.Actors)
        {
            sum += client.ActionSeconds(actor) + client.ClassName(actor.ClassIndex)!.Length;
            sum += client.FindActor(actor.Id)!.Value.Position.X + client.PlayerData(actor.PlayerId).Length;
            sum += client.FindPlayer(actor.PlayerId)!.Value.Name.Length;
            foreach (Mark mark in client.MarksOf(actor.Id)) sum += mark.Progress;
        }
        foreach (Projectile shot in client.Projectiles) sum += shot.Velocity.X;
        foreach (ArenaObject thing in client.Objects) sum += client.ObjectName(thing.Object)!.Length;
        foreach (ActiveEffect effect in client.ActiveEffects) sum += client.FindEffect(effect.Effect)!.Value.Name.Length;
        foreach (Missile missile in client.Missiles) sum += missile.ImpactSeconds;
        foreach (HudSlot slot in client.Loadout) sum += client.WeaponName(slot.Weapon)!.Length + client.FindWeapon(slot.Weapon)!.Value.Damage;
        foreach (Team team in client.Teams) sum += team.Name.Length;
        foreach (Player player in client.Players) sum += player.Name.Length;
        foreach (NamedValue value in client.Values) sum += client.FindValue(value.Key)!.Value.Text.Length;
        return sum + client.MapTriangles.Count + client.AssistMove(Vector3.UnitZ, Vector3.UnitX).X;
    }

    public static void Watch(string address, string playersTicket, string ticket)
    {
        using LockonClient player = Spawned(address, playersTicket);
        using var client = LockonClient.Connect(new ClientOptions { Address = address, Ticket = ticket, Spectator = true });
        Until(() => client.Actors.Count == 2 && client.Status.State == ClientState.Active, () => { player.Update(); client.Update(); });
        client.SetObserverPose(new ObserverPose { Forward = Vector3.UnitX, Up = Vector3.UnitY, FovDegrees = 60 });
        Check(client.Self == null && client.Status.PlayerId == 0 && !client.SendMessage(new byte[1]));
        Check(client.Loadout.Count == 0 && client.Update() == ClientState.Active);
    }

    // Prints each event of the connection until it has ended.
    public static void Stay(string address, string ticket)
    {
        using var client = LockonClient.Connect(new ClientOptions
        {
            Address = address,
            Ticket = ticket,
            Timeout = TimeSpan.FromSeconds(ticket == "" ? 3 : 10),
        });
        client.Connected += () => Console.WriteLine("connected");
        client.Disconnected += end => Console.WriteLine(end);
        while (client.Update() != ClientState.Closed) client.Wait(TimeSpan.FromMilliseconds(10));
        Check(client.Update() == ClientState.Closed);
    }
}
