// The Unity package's components, on the stand-in.
using System;
using System.Collections.Generic;
using System.Linq;
using Lockon;
using Lockon.Unity;
using UnityEngine;
using static Program;
using LockonVector = System.Numerics.Vector3;

internal static class InUnity
{
    private static bool Near(Vector3 v, float x, float y, float z) => (v - new Vector3(x, y, z)).magnitude < 0.02f;

    public static void Axes()
    {
        Check(Near(new LockonVector(1, 2, 3).ToUnity(), -1, 2, 3));
        Check(new Vector3(1, 2, 3).ToLockon() == new LockonVector(-1, 2, 3));
        Check(Near(new LockonVector(1, 2, 3).ToUnitySize(), 1, 2, 3));
        Check(Near(new LockonVector(3, 4, 0).ToUnityRotation() * new Vector3(0, 0, 5), -3, 4, 0));
        Check(Near(LockonVector.Zero.ToUnityRotation() * new Vector3(1, 2, 3), 1, 2, 3));

        // Whichever way it faces, an actor's right hand is its transform's right.
        var model = new Transform();
        for (float angle = 0; angle < 6.3f; angle += 0.7f)
        {
            var ahead = new LockonVector(MathF.Cos(angle), 0, MathF.Sin(angle));
            model.Place(new Actor { Position = new LockonVector(4, 1, -5), Height = 2, Facing = ahead + LockonVector.UnitY });
            Vector3 right = LockonVector.Cross(ahead, LockonVector.UnitY).ToUnity();
            Check(Near(model.position, -4, 0, -5) && Near(model.forward, -ahead.X, 0, ahead.Z));
            Check(Near(model.right, right.x, right.y, right.z));
        }
    }

    // The player starts at Lockon's (-6, 0, 2), and faces a dummy along +X.
    public static void Play(string address, string ticket)
    {
        var connection = new LockonConnection { address = address, connectOnStart = false };
        var rig = new LockonCameraRig { connection = connection };
        var script = new Pilot { connection = connection, rig = rig, actorPrefab = new GameObject() };
        Action late = rig.Message("LateUpdate") + script.Message("LateUpdate");
        Action frame = connection.Message("Update") + late, scripted = script.Message("Update") + frame;
        int connections = 0, hits = 0;
        connection.connected.AddListener(() => connections++);
        connection.EventReceived += e => hits += e.Type == GameEventType.Damage ? 1 : 0;
        (connection.Message("Start") + scripted)();
        Check(connection.Client == null);
        connection.Connect(ticket);
        LockonClient client = connection.Client!;
        Until(() => client.Self != null && client.Actors.Count > 1, frame);
        Vector3 Position() => client.Self!.Value.Position.ToUnity();
        Check(connections == 1 && Application.runInBackground && Near(Position(), 6, Position().y, 2));
        Check(rig.transform.position.x > 9 && rig.transform.forward.x < -0.9);
        foreach ((Vector3 a, Vector3 b, Vector3 c) in client.MapTriangles.Select(t => t.ToUnity()))
            Check(Vector3.Dot(Vector3.Cross(b - a, c - a), a - new Vector3(0, -0.5f, 0)) > 0); // Unity's normal

        Until(() => hits > 0, () =>
        {
            Input.ButtonDown = client.Self!.Value.Lock.Mode == LockMode.Hard ? 0 : 1;
            scripted();
        });
        Input.ButtonDown = -1;
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 50; i++) scripted();
        Check(GC.GetAllocatedBytesForCurrentThread() == before);

        Action unlock = () => connection.SetInput(default, default, pressed: Buttons.Unlock);
        Until(() => client.Self!.Value.Lock.Mode != LockMode.Hard, unlock + frame);
        for (int i = 0; i < 60; i++) late();
        Vector3 right = rig.transform.right, start = Position(), move = rig.MoveDirection(1, 0);
        Check(Near(move, right.x, 0, right.z) && Math.Abs(rig.MoveDirection(1, 1).magnitude - 1) < 0.01);
        connection.SetInput(move + new Vector3(0.5f, 0, 0), new Vector3(3, 0, 4), cameraPosition: rig.transform.position);
        Until(() => (Position() - start).magnitude > 2 && client.Self!.Value.Lock.TargetId == 0, frame);
        Check(Vector3.Dot(Position() - start, right) > 1 && Position().x > start.x + 0.3);
        Check(Near(client.Self!.Value.Aim.ToUnity(), 0.6f, 0, 0.8f));

        Vector3 forward = rig.transform.forward;
        right = rig.transform.right;
        rig.Turn(40, 15);
        late();
        Check(Vector3.Dot(rig.transform.forward, right) > 0.5 && rig.transform.forward.y > forward.y + 0.1);

        (connection.Message("OnDisable") + rig.Message("OnDisable") + scripted)();
        Throws<ObjectDisposedException>(() => client.Update());
    }

    // Each failure's handler tries the next thing, as a game's would.
    public static void Reconnect(string address, string ticket)
    {
        var connection = new LockonConnection { address = "127.0.0.1:<b>" };
        var told = new List<string>();
        connection.connected.AddListener(() => told.Add("connected"));
        connection.disconnected.AddListener((reason, cause) =>
        {
            Check(cause != "" && connection.Client == null);
            told.Add(reason);
            connection.address = address;
            connection.Connect(told.Count == 1 ? null : ticket);
        });
        connection.Message("Start")();
        Until(() => told.Count == 3, connection.Message("Update"));
        Check(told.SequenceEqual(new[] { "cannotStart", "ticketNeeded", "connected" }));
        Check(Debug.Logged.Contains("b>") && !Debug.Logged.Contains('<'));
        connection.Disconnect();
    }
}
