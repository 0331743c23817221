using System;
using System.Numerics;
using static Lockon.Native;

namespace Lockon;

// All that a game reads from a client.
public sealed unsafe partial class LockonClient
{
    /// <summary>The state and the quality of the connection.</summary>
    public ClientStatus Status
    {
        get
        {
            using var client = handle.Borrow();
            return *lockon_client_get_status(client);
        }
    }

    /// <summary>The player's own actor, which is predicted. Null while it has no body.</summary>
    public Actor? Self
    {
        get
        {
            using var client = handle.Borrow();
            return Copy(lockon_client_self(client));
        }
    }

    /// <summary>The phase, the clock and the outcome of the match.</summary>
    public MatchState Match
    {
        get
        {
            using var client = handle.Borrow();
            return Copy(lockon_client_match(client)) ?? default;
        }
    }

    /// <summary>What a HUD shows beside the own actor.</summary>
    public Hud Hud
    {
        get
        {
            using var client = handle.Borrow();
            return *lockon_client_hud(client);
        }
    }

    /// <summary>
    /// The own actor, and then those that the player could see. The others are interpolated, a
    /// little in the past.
    /// </summary>
    public ViewList<Actor> Actors =>
        new(handle, static (c, _, i) => lockon_client_actor(c, i));

    /// <summary>The projectiles that the player could see.</summary>
    public ViewList<Projectile> Projectiles =>
        new(handle, static (c, _, i) => lockon_client_projectile(c, i));

    /// <summary>Smoke, decoys, pickups, zones and barriers.</summary>
    public ViewList<ArenaObject> Objects =>
        new(handle, static (c, _, i) => lockon_client_object(c, i));

    /// <summary>The own actor's effects, oldest first.</summary>
    public ViewList<ActiveEffect> ActiveEffects =>
        new(handle, static (c, _, i) => lockon_client_active_effect(c, i));

    /// <summary>
    /// The missile warning: each harmful projectile that is aimed at the own actor, from the
    /// soonest. Those that are hidden from the player come last.
    /// </summary>
    public ViewList<Missile> Missiles =>
        new(handle, static (c, _, i) => lockon_client_missile(c, i));

    /// <summary>
    /// The weapons of the own loadout, by <see cref="ClientInput.Weapon"/>. It is empty while the
    /// player is dead.
    /// </summary>
    public ViewList<HudSlot> Loadout =>
        new(handle, static (c, _, i) => lockon_client_hud_slot(c, i));

    /// <summary>The teams and their scores.</summary>
    public ViewList<Team> Teams =>
        new(handle, static (c, _, i) => lockon_client_team(c, i));

    /// <summary>The players and their scores.</summary>
    public ViewList<Player> Players =>
        new(handle, static (c, _, i) => lockon_client_player(c, i));

    /// <summary>
    /// What the arena's script has published, in the order in which the keys first came.
    /// </summary>
    public ViewList<NamedValue> Values =>
        new(handle, static (c, _, i) => lockon_client_value(c, i));

    /// <summary>The map, for a game that has no copy of its own to draw.</summary>
    public ViewList<Triangle> MapTriangles =>
        new(handle, static (c, _, i) => lockon_client_map_triangle(c, i));

    /// <summary>
    /// An actor's marks, in the order of marking. A player has only its own, and a spectator
    /// everybody's.
    /// </summary>
    public ViewList<Mark> MarksOf(uint actorId) =>
        new(handle, static (c, id, i) => lockon_client_mark(c, id, i), actorId);

    /// <summary>The actor with this id, or null if it is not in the view.</summary>
    public Actor? FindActor(uint actorId)
    {
        using var client = handle.Borrow();
        return Copy(lockon_client_find_actor(client, actorId));
    }

    /// <summary>The player with this id, or null.</summary>
    public Player? FindPlayer(uint playerId)
    {
        using var client = handle.Borrow();
        return Copy(lockon_client_find_player(client, playerId));
    }

    /// <summary>What the arena's script has published under this key, or null.</summary>
    public ScriptValue? FindValue(string key)
    {
        if (key == null) throw new ArgumentNullException(nameof(key));
        using var client = handle.Borrow();
        Text65 text;
        if (!Utf8.TryEncodeName(key, &text)) return null;
        return Copy(lockon_client_find_value(client, (byte*)&text));
    }

    /// <summary>The weapon with this number, from 0, or null past the last.</summary>
    public Weapon? FindWeapon(uint weapon)
    {
        using var client = handle.Borrow();
        return Copy(lockon_client_weapon(client, weapon));
    }

    /// <summary>The effect with this number, from 1, or null past the last.</summary>
    public Effect? FindEffect(uint effect)
    {
        using var client = handle.Borrow();
        return Copy(lockon_client_effect(client, effect));
    }

    /// <summary>The name of the weapon with this number, from 0, or null past the last.</summary>
    public string? WeaponName(uint weapon)
    {
        using var client = handle.Borrow();
        return Utf8.Decode(lockon_client_weapon_name(client, weapon));
    }

    /// <summary>The name of the class with this number, from 0, or null past the last.</summary>
    public string? ClassName(uint classIndex)
    {
        using var client = handle.Borrow();
        return Utf8.Decode(lockon_client_class_name(client, classIndex));
    }

    /// <summary>
    /// The name for <see cref="ArenaObject.Object"/>, from 1, or null past the last.
    /// </summary>
    public string? ObjectName(uint number)
    {
        using var client = handle.Borrow();
        return Utf8.Decode(lockon_client_object_name(client, number));
    }

    /// <summary>The <c>data</c> claim of that player's ticket, which may be empty.</summary>
    public string PlayerData(uint playerId)
    {
        using var client = handle.Borrow();
        return Utf8.Decode(lockon_client_player_data(client, playerId))!;
    }

    /// <summary>
    /// How long an actor of the view has been in its action, as of the moment at which it is drawn.
    /// </summary>
    public float ActionSeconds(Actor actor)
    {
        using var client = handle.Borrow();
        return lockon_client_action_time_s(client, &actor);
    }

    /// <inheritdoc/>
    public float Cast(Vector3 from, Vector3 motion, float radius, Surfaces surfaces)
    {
        using var client = handle.Borrow();
        return lockon_client_cast(client, from, motion, radius, (uint)surfaces);
    }
}
