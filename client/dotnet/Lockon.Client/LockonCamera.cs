using System;
using System.Numerics;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Lockon.Native;

namespace Lockon;

/// <summary>
/// What a camera must not pass through. A client is one, and your own physics can be.
/// </summary>
public interface ILevel
{
    /// <summary>
    /// How far a sphere gets along <paramref name="motion"/> before it meets one of these kinds of
    /// surface, from 0 to 1. A radius of 0 casts a ray.
    /// </summary>
    float Cast(Vector3 from, Vector3 motion, float radius, Surfaces surfaces);
}

/// <summary>What moves the camera in one frame.</summary>
public struct CameraInput
{
    /// <summary>The time since the last frame.</summary>
    public float ElapsedSeconds { get; set; }

    /// <summary>The actor to follow. Null holds the view.</summary>
    public Actor? Self { get; set; }

    /// <summary>The target of its lock, or null.</summary>
    public Actor? Target { get; set; }

    /// <summary>The turn to the right that the stick or mouse asks for in this frame.</summary>
    public float TurnRightDegrees { get; set; }

    /// <summary>The turn upwards that the stick or mouse asks for in this frame.</summary>
    public float TurnUpDegrees { get; set; }

    /// <summary>0 for the whole bias of a soft lock, and 1 for none.</summary>
    public float AssistReduction { get; set; }
}

/// <summary>
/// A third-person camera that frames a lock. Free, it orbits the player. Under a hard lock it stays
/// behind the player and looks towards the target. It needs no connection.
/// </summary>
public sealed unsafe class LockonCamera : IDisposable
{
    // IL2CPP can call back only into a static method, and the field keeps its thunk alive.
    private static readonly lockon_camera_cast CastDelegate = CastInLevel;
    private static readonly IntPtr CastPointer =
        Marshal.GetFunctionPointerForDelegate(CastDelegate);

    private readonly Handle handle;
    private ILevel? level;
    private ExceptionDispatchInfo? failure;
    private bool updating;

    /// <summary>Makes a camera.</summary>
    /// <exception cref="NativeLibraryException">The native library cannot be used.</exception>
    public LockonCamera(CameraOptions options = default)
    {
        Require();
        IntPtr camera = lockon_camera_create(&options, (nuint)sizeof(CameraOptions));
        if (camera == IntPtr.Zero) throw new LockonException("out of memory");
        handle = new Handle(nameof(LockonCamera), camera, static c => lockon_camera_destroy(c));
    }

    /// <summary>Frees the camera, after which <see cref="Update"/> throws.</summary>
    public void Dispose() => handle.Dispose();

    /// <summary>
    /// Moves the camera. Call it once a frame. An exception from <paramref name="level"/> comes out
    /// of this call.
    /// </summary>
    /// <param name="input">This frame's time, actors and turn.</param>
    /// <param name="level">What stops the camera, such as the client. Null is empty space.</param>
    public CameraView Update(in CameraInput input, ILevel? level)
    {
        using var camera = handle.Borrow();
        if (updating)
            throw new InvalidOperationException("A camera's level cannot call its Update.");
        var context = GCHandle.Alloc(this);
        (this.level, updating) = (level, true);
        try
        {
            CameraView view = Move(camera, input, GCHandle.ToIntPtr(context));
            failure?.Throw();
            return view;
        }
        finally
        {
            (this.level, failure, updating) = (null, null, false);
            context.Free();
        }
    }

    private CameraView Move(IntPtr camera, in CameraInput input, IntPtr context)
    {
        Actor self = input.Self.GetValueOrDefault(), target = input.Target.GetValueOrDefault();
        var native = new NativeCameraInput
        {
            elapsed_s = input.ElapsedSeconds,
            self = input.Self.HasValue ? &self : null,
            target = input.Target.HasValue ? &target : null,
            turn_right_deg = input.TurnRightDegrees,
            turn_up_deg = input.TurnUpDegrees,
            assist_reduction = input.AssistReduction,
            cast = level == null ? IntPtr.Zero : CastPointer,
            context = (void*)context,
        };
        return *lockon_camera_update(camera, &native, (nuint)sizeof(NativeCameraInput));
    }

    // An exception must not unwind through C, so it is kept until the update has returned.
    [MonoPInvokeCallback(typeof(lockon_camera_cast))]
    private static float CastInLevel(
        void* context, Vec3 from, Vec3 motion, float radius, uint surfaces)
    {
        var camera = (LockonCamera)GCHandle.FromIntPtr((IntPtr)context).Target;
        if (camera.failure != null) return 1;
        try
        {
            float share = camera.level!.Cast(from, motion, radius, (Surfaces)surfaces);
            return float.IsNaN(share) ? 1 : Math.Clamp(share, 0, 1);
        }
        catch (Exception cause)
        {
            camera.failure = ExceptionDispatchInfo.Capture(cause);
            return 1;
        }
    }
}

// Ahead-of-time compilers know this attribute by its name alone.
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type delegateType) : Attribute
{
    public Type DelegateType { get; } = delegateType;
}
