#nullable enable
using System;
using UnityEngine;
using UnityEngine.Events;

namespace Lockon.Unity
{
    /// <summary>
    /// Keeps a connection while it is enabled. It updates after other scripts' <c>Update</c>, so
    /// set the input there, and draw the arena in <c>LateUpdate</c>.
    /// </summary>
    [AddComponentMenu("Lockon/Lockon Connection"), DefaultExecutionOrder(1000)]
    public sealed class LockonConnection : MonoBehaviour
    {
        [Tooltip("HOST:PORT")]
        public string address = "127.0.0.1:7777";

        [Tooltip("For a server without tickets.")]
        public string playerName = "player";

        [Tooltip("Empty for the server's choice.")]
        public string className = "";

        [Tooltip("Watch instead of playing.")]
        public bool spectator;

        [Tooltip("Turn this off if your game gets a ticket first, and then calls Connect.")]
        public bool connectOnStart = true;

        public UnityEvent connected = new UnityEvent();

        [Tooltip("With a word for code, such as full or badTicket, and a line for the player.")]
        public UnityEvent<string, string> disconnected = new UnityEvent<string, string>();

        [NonSerialized] private string? failure; // why it could not start, until that is told

        /// <summary>
        /// As the client's own event, but a handler lasts from one connection to the next.
        /// </summary>
        public event Action<GameEvent>? EventReceived, CueReceived;

        /// <inheritdoc cref="EventReceived"/>
        public event Action? MapChanged;

        /// <inheritdoc cref="EventReceived"/>
        public event MessageReceiver? MessageReceived;

        /// <summary>Null without a connection. Its vectors are in Lockon's axes.</summary>
        public LockonClient? Client { get; private set; }

        /// <summary>
        /// Connects as the inspector says. A ticket is no field, so that no scene saves it.
        /// </summary>
        public void Connect(string? ticket = null) => Connect(new ClientOptions
        {
            Address = address,
            Name = playerName,
            ClassName = className,
            Spectator = spectator,
            Ticket = ticket,
        });

        /// <summary>
        /// Replaces any connection. If it cannot even start, <see cref="disconnected"/> comes at
        /// the next update with the reason <c>cannotStart</c>, as a refusal would.
        /// </summary>
        public void Connect(ClientOptions options)
        {
            Disconnect();
            try
            {
                Client = LockonClient.Connect(options);
            }
            catch (LockonException error)
            {
                failure = error.Message;
                return;
            }
            Application.runInBackground = true; // the server drops a client after 10 s of silence
            Client.Connected += () => connected.Invoke();
            Client.MapChanged += () => MapChanged?.Invoke();
            Client.CueReceived += cue => CueReceived?.Invoke(cue);
            Client.EventReceived += happened => EventReceived?.Invoke(happened);
            Client.MessageReceived += message => MessageReceived?.Invoke(message);
            Client.Disconnected += end => Close(end.Reason, end.Cause);
        }

        /// <summary>Leaves the arena, and raises no event.</summary>
        public void Disconnect()
        {
            Client?.Dispose();
            (Client, failure) = (null, null);
        }

        /// <summary>
        /// Sets the controls, in Unity's axes. Without a connection it does nothing.
        /// </summary>
        /// <param name="move">A direction in the world, at most 1 long.</param>
        /// <param name="aim">A direction in the world. Zero keeps the last aim.</param>
        /// <param name="held">The buttons that are down.</param>
        /// <param name="pressed">Those that went down in this frame.</param>
        /// <param name="weapon">The slot of the loadout that is in hand.</param>
        /// <param name="cameraPosition">
        /// A third-person camera, so that the server sends what it sees.
        /// </param>
        /// <param name="look">How hard the look control is pushed, from 0 to 1.</param>
        public void SetInput(Vector3 move, Vector3 aim, Buttons held = 0, Buttons pressed = 0,
                             uint weapon = 0, Vector3? cameraPosition = null, float look = 0)
        {
            if (Client == null) return;
            var input = new ClientInput
            {
                Move = move.ToLockon(),
                Aim = aim.ToLockon(),
                Held = held,
                Pressed = pressed,
                Weapon = weapon,
                Look = look,
            };
            if (cameraPosition is Vector3 position && Client.Self is Actor self)
                input.Camera = (position - Vector3.up * self.Eye).ToLockon() - self.Position;
            Client.SetInput(input);
        }

        private void Close(string reason, string cause)
        {
            Disconnect();
            // The console would take a server's words as rich text, which can hold links.
            Debug.LogWarning($"Lockon: {cause.Replace('<', '\u2039')} ({reason})", this);
            disconnected.Invoke(reason, cause);
        }

        private void Start()
        {
            if (connectOnStart && Client == null && failure == null) Connect();
        }

        private void Update()
        {
            if (failure != null) Close("cannotStart", failure);
            else Client?.Update();
        }

        private void OnDisable() => Disconnect();
    }
}
