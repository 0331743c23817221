// As much of UnityEngine as the package and the manual's script use, with Unity's left-handed axes:
// a transform's right, up and forward are +X, +Y and +Z.
using System;
using System.Reflection;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 up => new Vector3(0, 1, 0);

        public float magnitude => MathF.Sqrt(Dot(this, this));

        public Vector3 normalized => magnitude > 1e-5f ? this * (1 / magnitude) : default;

        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);

        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;

        public static Vector3 operator *(Vector3 a, float k) => new Vector3(a.x * k, a.y * k, a.z * k);

        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;

        public static Vector3 Cross(Vector3 a, Vector3 b) =>
            new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);

        public static Vector3 ClampMagnitude(Vector3 v, float most) => v.magnitude > most ? v.normalized * most : v;
    }

    public struct Quaternion
    {
        private Numerics.Quaternion turn;

        public static Quaternion identity => new Quaternion { turn = Numerics.Quaternion.Identity };

        public static Quaternion LookRotation(Vector3 forward)
        {
            Vector3 f = forward.normalized;
            if (f.magnitude == 0) throw new ArgumentException("Unity logs an error for a zero direction");
            return new Quaternion { turn = Numerics.Quaternion.CreateFromYawPitchRoll(MathF.Atan2(f.x, f.z), -MathF.Asin(f.y), 0) };
        }

        public static Vector3 operator *(Quaternion q, Vector3 v)
        {
            var turned = Numerics.Vector3.Transform(new Numerics.Vector3(v.x, v.y, v.z), q.turn);
            return new Vector3(turned.X, turned.Y, turned.Z);
        }
    }

    public class Object
    {
        public static T Instantiate<T>(T original) where T : Object, new() => new T();

        public static void Destroy(Object gone) => _ = gone;
    }

    public class GameObject : Object
    {
        public Transform transform { get; } = new Transform();
    }

    public class Transform : Object
    {
        public Vector3 position { get; private set; }

        public Quaternion rotation { get; private set; } = Quaternion.identity;

        public Vector3 forward => rotation * new Vector3(0, 0, 1);

        public Vector3 right => rotation * new Vector3(1, 0, 0);

        public void SetPositionAndRotation(Vector3 at, Quaternion turn) => (position, rotation) = (at, turn);
    }

    public class MonoBehaviour : Object
    {
        public Transform transform { get; } = new Transform();

        // Unity finds Start, Update and the like by name, though they are private.
        public Action Message(string name) =>
            (Action)GetType().GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance)!.CreateDelegate(typeof(Action), this);
    }

    public static class Application
    {
        public static bool runInBackground { get; set; }
    }

    public static class Time
    {
        public static float unscaledDeltaTime => 1f / 60;
    }

    public static class Mathf
    {
        public static float Max(float a, float b) => Math.Max(a, b);
    }

    public static class Debug
    {
        public static string Logged = "";

        public static void LogWarning(object message, Object context) => Logged += message + "\n";
    }

    public static class Input
    {
        public static int ButtonDown { get; set; } = -1;

        public static float GetAxis(string name) => 0;

        public static bool GetMouseButtonDown(int button) => button == ButtonDown;
    }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) => _ = text;
    }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string path) => _ = path;
    }

    public sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => _ = order;
    }
}

namespace UnityEngine.Events
{
    public class UnityEvent
    {
        private Action? listeners;

        public void AddListener(Action listener) => listeners += listener;

        public void Invoke() => listeners?.Invoke();
    }

    public class UnityEvent<T0, T1>
    {
        private Action<T0, T1>? listeners;

        public void AddListener(Action<T0, T1> listener) => listeners += listener;

        public void Invoke(T0 first, T1 second) => listeners?.Invoke(first, second);
    }
}
