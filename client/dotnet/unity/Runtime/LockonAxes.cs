#nullable enable
using UnityEngine;
using LockonVector = System.Numerics.Vector3;

namespace Lockon.Unity
{
    /// <summary>
    /// Between Lockon's right-handed axes and Unity's left-handed ones. X changes its sign, as it
    /// does in Unity's glTF tools, so a level that went through them lines up.
    /// </summary>
    public static class LockonAxes
    {
        /// <summary>For a position, a direction or a velocity.</summary>
        public static Vector3 ToUnity(this LockonVector v) => new Vector3(-v.X, v.Y, v.Z);

        /// <summary>For a position, a direction or a velocity.</summary>
        public static LockonVector ToLockon(this Vector3 v) => new LockonVector(-v.x, v.y, v.z);

        /// <summary>For the size of a box, which has no sign.</summary>
        public static Vector3 ToUnitySize(this LockonVector size) =>
            new Vector3(size.X, size.Y, size.Z);

        /// <summary>
        /// The rotation that points a transform's forward along a direction, upright.
        /// </summary>
        public static Quaternion ToUnityRotation(this LockonVector direction) =>
            direction.LengthSquared() > 1e-10f
                ? Quaternion.LookRotation(direction.ToUnity())
                : Quaternion.identity;

        /// <summary>A triangle's corners in the order in which Unity draws its outside.</summary>
        public static (Vector3, Vector3, Vector3) ToUnity(this Triangle t) =>
            (t.A.ToUnity(), t.C.ToUnity(), t.B.ToUnity());

        /// <summary>
        /// Puts a model whose pivot is at its feet where an actor stands and faces.
        /// </summary>
        public static void Place(this Transform transform, in Actor actor)
        {
            LockonVector feet = actor.Position - actor.Height / 2 * LockonVector.UnitY;
            var heading = new LockonVector(actor.Facing.X, 0, actor.Facing.Z);
            transform.SetPositionAndRotation(feet.ToUnity(), heading.ToUnityRotation());
        }
    }
}
