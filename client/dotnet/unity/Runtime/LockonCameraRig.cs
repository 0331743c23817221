#nullable enable
using UnityEngine;

namespace Lockon.Unity
{
    /// <summary>
    /// Moves its transform as the lock-on camera does. Put it on the game's camera.
    /// </summary>
    [AddComponentMenu("Lockon/Lockon Camera Rig"), DefaultExecutionOrder(-1000)]
    public sealed class LockonCameraRig : MonoBehaviour
    {
        public LockonConnection? connection;

        [Tooltip("Of the orbit, behind the player, in metres.")]
        public float distance = 4.2f;

        [Tooltip("Of the orbit's middle, above the player's centre, in metres.")]
        public float height = 1.5f;

        private LockonCamera? lockonCamera;
        private (float Distance, float Height, float Ceiling) shape;
        private float turnRight, turnUp;

        /// <summary>
        /// Turns the camera by so many degrees, as the mouse or stick asks in this frame.
        /// </summary>
        public void Turn(float rightDegrees, float upDegrees)
        {
            turnRight += rightDegrees;
            turnUp += upDegrees;
        }

        /// <summary>
        /// The direction in the world that a stick means, as seen from this camera.
        /// </summary>
        public Vector3 MoveDirection(float right, float ahead)
        {
            Vector3 forward = new Vector3(transform.forward.x, 0, transform.forward.z).normalized;
            Vector3 sideways = Vector3.Cross(Vector3.up, forward);
            return Vector3.ClampMagnitude(forward * ahead + sideways * right, 1);
        }

        // The server counts no camera above its own limit, so the camera keeps to that.
        private LockonCamera CameraFor(LockonClient client)
        {
            float ceiling = Mathf.Max(client.Hud.CameraHeightMetres, 0.01f); // 0 means the default
            var wanted = (distance, height, ceiling);
            if (lockonCamera != null && wanted == shape) return lockonCamera;
            lockonCamera?.Dispose();
            shape = wanted;
            return lockonCamera = new LockonCamera(new CameraOptions
            {
                DistanceMetres = distance,
                HeightMetres = height,
                MaxHeightMetres = ceiling,
            });
        }

        private void LateUpdate()
        {
            var input = new CameraInput
            {
                ElapsedSeconds = Time.unscaledDeltaTime,
                TurnRightDegrees = turnRight,
                TurnUpDegrees = turnUp,
            };
            turnRight = turnUp = 0;
            LockonClient? client = connection == null ? null : connection.Client;
            if (client?.Self is not Actor self) return;
            input.Self = self;
            input.Target = client.FindActor(self.Lock.TargetId);
            CameraView view = CameraFor(client).Update(input, client);
            transform.SetPositionAndRotation(
                view.Position.ToUnity(), view.Forward.ToUnityRotation());
        }

        private void OnDisable()
        {
            lockonCamera?.Dispose();
            lockonCamera = null;
        }
    }
}
