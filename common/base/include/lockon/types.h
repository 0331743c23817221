// The vocabulary that Lockon's libraries share: what goes into a tick and what comes out.
//
// Units are metres, seconds and degrees, right-handed with Y up. Enums only gain values, and
// structs only gain fields at the end, past any padding. So a library hands out its structs one at
// a time by pointer, and takes yours with their size; fields that you do not know of read as zero.
// lockon_vec3, lockon_lock, lockon_value and lockon_error have no size beside them, and never
// change.
#ifndef LOCKON_TYPES_H
#define LOCKON_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(LOCKON_BUILDING_DLL)
#define LOCKON_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define LOCKON_API __attribute__((visibility("default")))
#else
#define LOCKON_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LOCKON_NAME_BYTES = 65, // 64 bytes of UTF-8 and a NUL
    LOCKON_NO_TEAM = 0,     // hostile to everyone
};

typedef int64_t lockon_tick;

// Names a player, one life of a player (an actor) or a projectile; 0 means none. An arena does not
// reuse an actor's or a projectile's id, even in a later match, until all 2^32 of them are spent.
typedef uint32_t lockon_id;

typedef struct lockon_vec3 {
    float x, y, z;
} lockon_vec3;

// Why a call failed, as one printable line.
typedef struct lockon_error {
    char message[512];
} lockon_error;

// Each list gives an enum, in wire order, and the names that the stream and settings files use.
// clang-format off
#define LOCKON_LOCK_MODES(X) \
    X(LOCKON_MODE_NONE, "none") \
    X(LOCKON_MODE_SOFT, "soft") \
    X(LOCKON_MODE_HARD, "hard")

#define LOCKON_LOCK_PHASES(X) \
    X(LOCKON_PHASE_NONE, "none") \
    X(LOCKON_PHASE_ACQUIRING, "acquiring") \
    X(LOCKON_PHASE_LOCKED, "locked")

#define LOCKON_BREAK_REASONS(X) \
    X(LOCKON_BREAK_NONE, "none") \
    X(LOCKON_BREAK_OWNER_DIED, "ownerDied") \
    X(LOCKON_BREAK_TARGET_LEFT, "targetLeft") \
    X(LOCKON_BREAK_TARGET_DIED, "targetDied") \
    X(LOCKON_BREAK_TARGET_CLOAKED, "targetCloaked") \
    X(LOCKON_BREAK_RULES_CHANGED, "rulesChanged") \
    X(LOCKON_BREAK_CANCELLED, "cancelled") \
    X(LOCKON_BREAK_DODGED, "dodged") \
    X(LOCKON_BREAK_HITSTUN, "hitstun") \
    X(LOCKON_BREAK_OUT_OF_RANGE, "outOfRange") \
    X(LOCKON_BREAK_OUT_OF_CONE, "outOfCone") \
    X(LOCKON_BREAK_OCCLUDED, "occluded") \
    X(LOCKON_BREAK_SMOKE, "smoke") \
    X(LOCKON_BREAK_AIM_OVERRIDE, "aimOverride") \
    X(LOCKON_BREAK_FREE_AIM, "freeAim") \
    X(LOCKON_BREAK_SWITCHED, "switched") \
    X(LOCKON_BREAK_JAMMED, "jammed")

// A damage event has ok, targetGone, or one from outOfReach to parried. An attack has none of
// those last four.
#define LOCKON_VERDICTS(X) \
    X(LOCKON_VERDICT_OK, "ok") \
    X(LOCKON_VERDICT_BUSY, "busy") \
    X(LOCKON_VERDICT_NO_AMMO, "noAmmo") \
    X(LOCKON_VERDICT_FUTURE_TICK, "futureTick") \
    X(LOCKON_VERDICT_TOO_OLD, "tooOld") \
    X(LOCKON_VERDICT_NO_LOCK, "noLock") \
    X(LOCKON_VERDICT_WRONG_TARGET, "wrongTarget") \
    X(LOCKON_VERDICT_WRONG_SEQ, "wrongSeq") \
    X(LOCKON_VERDICT_STILL_ACQUIRING, "stillAcquiring") \
    X(LOCKON_VERDICT_TARGET_GONE, "targetGone") \
    X(LOCKON_VERDICT_POOL_FULL, "poolFull") \
    X(LOCKON_VERDICT_OUT_OF_REACH, "outOfReach") \
    X(LOCKON_VERDICT_OCCLUDED, "occluded") \
    X(LOCKON_VERDICT_INVULNERABLE, "invulnerable") \
    X(LOCKON_VERDICT_PARRIED, "parried") \
    X(LOCKON_VERDICT_UNFIT_LOCK, "unfitLock")

#define LOCKON_FLIGHT_PHASES(X) \
    X(LOCKON_FLIGHT_STRAIGHT, "straight") \
    X(LOCKON_FLIGHT_HOMING, "homing") \
    X(LOCKON_FLIGHT_LOST, "lost")

#define LOCKON_END_CAUSES(X) \
    X(LOCKON_END_HIT, "hit") \
    X(LOCKON_END_WALL, "wall") \
    X(LOCKON_END_EXPIRED, "expired") \
    X(LOCKON_END_RANGE, "range") \
    X(LOCKON_END_CLASH, "clash")

#define LOCKON_TIERS(X) \
    X(LOCKON_TIER_ADD, "add") \
    X(LOCKON_TIER_ELITE, "elite") \
    X(LOCKON_TIER_BOSS, "boss")

#define LOCKON_ACTIONS(X) \
    X(LOCKON_ACTION_IDLE, "idle") \
    X(LOCKON_ACTION_STARTUP, "startup") \
    X(LOCKON_ACTION_ACTIVE, "active") \
    X(LOCKON_ACTION_RECOVERY, "recovery") \
    X(LOCKON_ACTION_DODGE, "dodge") \
    X(LOCKON_ACTION_BLOCK, "block") \
    X(LOCKON_ACTION_PARRY, "parry") \
    X(LOCKON_ACTION_STUNNED, "stunned") \
    X(LOCKON_ACTION_DEAD, "dead")

#define LOCKON_DEVICES(X) \
    X(LOCKON_DEVICE_GAMEPAD, "gamepad") \
    X(LOCKON_DEVICE_MOUSE, "mouse") \
    X(LOCKON_DEVICE_TOUCH, "touch")

#define LOCKON_SURFACES(X) \
    X(LOCKON_SURFACE_WALL, "wall") \
    X(LOCKON_SURFACE_COVER, "cover") \
    X(LOCKON_SURFACE_SMOKE, "smoke") \
    X(LOCKON_SURFACE_HAZARD, "hazard")

#define LOCKON_MATCH_PHASES(X) \
    X(LOCKON_MATCH_WAITING, "waiting") \
    X(LOCKON_MATCH_WARMUP, "warmup") \
    X(LOCKON_MATCH_PLAYING, "playing") \
    X(LOCKON_MATCH_PAUSED, "paused") \
    X(LOCKON_MATCH_ROUND_OVER, "roundOver") \
    X(LOCKON_MATCH_ENDED, "ended")

// The server, not the rules, ends a match by noShow, shutdown or serverFault. Spectators are told
// those, and players get the cause with their dismissal.
#define LOCKON_MATCH_ENDS(X) \
    X(LOCKON_ENDED_NOT, "none") \
    X(LOCKON_ENDED_SCORE_LIMIT, "scoreLimit") \
    X(LOCKON_ENDED_TIME_LIMIT, "timeLimit") \
    X(LOCKON_ENDED_ELIMINATION, "elimination") \
    X(LOCKON_ENDED_FORFEIT, "forfeit") \
    X(LOCKON_ENDED_COMMAND, "command") \
    X(LOCKON_ENDED_ABANDONED, "abandoned") \
    X(LOCKON_ENDED_NO_SHOW, "noShow") \
    X(LOCKON_ENDED_SHUTDOWN, "shutdown") \
    X(LOCKON_ENDED_SERVER_FAULT, "serverFault") \
    X(LOCKON_ENDED_SCRIPT, "script")

#define LOCKON_OBJECT_KINDS(X) \
    X(LOCKON_OBJECT_SMOKE, "smoke") \
    X(LOCKON_OBJECT_DECOY, "decoy") \
    X(LOCKON_OBJECT_PICKUP, "pickup") \
    X(LOCKON_OBJECT_ZONE, "zone") \
    X(LOCKON_OBJECT_BARRIER, "barrier")

#define LOCKON_OBJECT_CHANGES(X) \
    X(LOCKON_OBJECT_SPAWNED, "spawned") \
    X(LOCKON_OBJECT_ENDED, "ended") \
    X(LOCKON_OBJECT_TAKEN, "taken") \
    X(LOCKON_OBJECT_ENTERED, "entered") \
    X(LOCKON_OBJECT_LEFT, "left") \
    X(LOCKON_OBJECT_BROKEN, "broken")

#define LOCKON_EVENT_TYPES(X) \
    X(LOCKON_EVENT_MATCH, "match") \
    X(LOCKON_EVENT_JOINED, "joined") \
    X(LOCKON_EVENT_LEFT, "left") \
    X(LOCKON_EVENT_SPAWNED, "spawned") \
    X(LOCKON_EVENT_LOCK, "lock") \
    X(LOCKON_EVENT_LOCK_FAILED, "lockFailed") \
    X(LOCKON_EVENT_ATTACK, "attack") \
    X(LOCKON_EVENT_LAUNCHED, "launched") \
    X(LOCKON_EVENT_REFLECTED, "reflected") \
    X(LOCKON_EVENT_PROJECTILE_ENDED, "projectileEnded") \
    X(LOCKON_EVENT_DAMAGE, "damage") \
    X(LOCKON_EVENT_DIED, "died") \
    X(LOCKON_EVENT_MARK, "mark") \
    X(LOCKON_EVENT_RAY_ENDED, "rayEnded") \
    X(LOCKON_EVENT_EFFECT, "effect") \
    X(LOCKON_EVENT_OBJECT, "object") \
    X(LOCKON_EVENT_DIVERTED, "diverted") \
    X(LOCKON_EVENT_VALUE, "value")

#define LOCKON_ENUMERATOR(constant, name) constant,
typedef enum lockon_lock_mode { LOCKON_LOCK_MODES(LOCKON_ENUMERATOR) } lockon_lock_mode;
typedef enum lockon_lock_phase { LOCKON_LOCK_PHASES(LOCKON_ENUMERATOR) } lockon_lock_phase;
typedef enum lockon_break_reason { LOCKON_BREAK_REASONS(LOCKON_ENUMERATOR) } lockon_break_reason;
typedef enum lockon_verdict { LOCKON_VERDICTS(LOCKON_ENUMERATOR) } lockon_verdict;
typedef enum lockon_flight_phase { LOCKON_FLIGHT_PHASES(LOCKON_ENUMERATOR) } lockon_flight_phase;
typedef enum lockon_end_cause { LOCKON_END_CAUSES(LOCKON_ENUMERATOR) } lockon_end_cause;
typedef enum lockon_tier { LOCKON_TIERS(LOCKON_ENUMERATOR) } lockon_tier;
typedef enum lockon_action { LOCKON_ACTIONS(LOCKON_ENUMERATOR) } lockon_action;
typedef enum lockon_device { LOCKON_DEVICES(LOCKON_ENUMERATOR) } lockon_device;
typedef enum lockon_surface { LOCKON_SURFACES(LOCKON_ENUMERATOR) } lockon_surface;
typedef enum lockon_match_phase { LOCKON_MATCH_PHASES(LOCKON_ENUMERATOR) } lockon_match_phase;
typedef enum lockon_match_end { LOCKON_MATCH_ENDS(LOCKON_ENUMERATOR) } lockon_match_end;
typedef enum lockon_object_kind { LOCKON_OBJECT_KINDS(LOCKON_ENUMERATOR) } lockon_object_kind;
typedef enum lockon_object_change { LOCKON_OBJECT_CHANGES(LOCKON_ENUMERATOR) } lockon_object_change;
typedef enum lockon_event_type { LOCKON_EVENT_TYPES(LOCKON_ENUMERATOR) } lockon_event_type;
// clang-format on

// Bits of lockon_actor.flags.
enum {
    LOCKON_FLAG_STEALTHED = 1 << 0,
    LOCKON_FLAG_PHASED = 1 << 1,
    LOCKON_FLAG_INVULNERABLE = 1 << 2,
    LOCKON_FLAG_AIRBORNE = 1 << 3,
    LOCKON_FLAG_FLYING = 1 << 4,
    LOCKON_FLAG_SUPER_ARMOR = 1 << 5,
    LOCKON_FLAG_LETHAL_CAST = 1 << 6,
    LOCKON_FLAG_BOOSTING = 1 << 7,
    LOCKON_FLAG_SOLID = 1 << 8, // driven actors cannot walk through it
    LOCKON_FLAG_JAMMED = 1 << 9,
};

// Bits of lockon_input.held and lockon_input.pressed.
enum {
    LOCKON_BUTTON_ATTACK = 1 << 0, // pressed attacks; held wakes `soft: whileAttacking`
    LOCKON_BUTTON_LOCK = 1 << 1,   // pressed starts a hard lock; held keeps one, in hold mode
    LOCKON_BUTTON_UNLOCK = 1 << 2,
    LOCKON_BUTTON_CYCLE_LEFT = 1 << 3,
    LOCKON_BUTTON_CYCLE_RIGHT = 1 << 4,
    LOCKON_BUTTON_JUMP = 1 << 5,
    LOCKON_BUTTON_DODGE = 1 << 6,
    LOCKON_BUTTON_PARRY = 1 << 7,
    LOCKON_BUTTON_BLOCK = 1 << 8,
    LOCKON_BUTTON_BOOST = 1 << 9,
    LOCKON_BUTTON_SUPER_JUMP = 1 << 10,
    LOCKON_BUTTON_PRECISION = 1 << 11, // held: the narrow cone and weak points
    LOCKON_BUTTON_FREE_AIM = 1 << 12,  // held: aiming down sights
    LOCKON_BUTTON_RELOAD = 1 << 13,
    LOCKON_BUTTON_READY = 1 << 14,
};

// What the client believed when it attacked: view_tick + view_fraction <= lock_tick <= now.
// The state "at tick n" is the state once tick n has run.
typedef struct lockon_claim {
    lockon_id lock_target_id;
    uint32_t switch_seq;
    lockon_tick lock_tick;
    lockon_tick view_tick;
    float view_fraction; // 0 <= fraction < 1
    uint32_t unused;     // the padding of older programs, which is never read
    uint32_t mark_seq;   // the own actor's at lock_tick; only a multi-lock weapon reads it
} lockon_claim;

// One player's intent for one tick.
typedef struct lockon_input {
    lockon_vec3 move;   // a direction in the world, at most 1 long; y counts in flight
    lockon_vec3 aim;    // any length; zero keeps the last aim
    lockon_vec3 camera; // a third-person viewpoint, from the eye; zero for none
    float look;         // how hard the look control is pushed, 0 to 1
    uint32_t held;      // LOCKON_BUTTON_ bits that are down
    uint32_t pressed;   // those that went down since the last input
    uint32_t weapon;    // the slot of the loadout that is in hand
} lockon_input;

// A player's own choices. All zero is the server's default, and none can go past its rules.
typedef struct lockon_preferences {
    lockon_device device;
    bool hard_lock_off;
    bool hold_to_lock;
    float assist_reduction; // 0 for the server's full assist, 1 for none
} lockon_preferences;

typedef struct lockon_lock {
    lockon_id target_id;
    uint32_t switch_seq;
    lockon_break_reason break_reason;
    lockon_lock_mode mode;
    lockon_lock_phase phase;
    float progress;  // of the lock time, 0 to 1
    uint32_t socket; // 0 for the centre, else one more than the index of a weak point
} lockon_lock;

// One of the locks that a multi-lock weapon gathers. Its attack launches a projectile for each.
typedef struct lockon_mark {
    lockon_id target_id;
    lockon_lock_phase phase;
    float progress; // of the lock time, 0 to 1
} lockon_mark;

// A harmful projectile that is aimed at an actor: one entry of its missile warning.
typedef struct lockon_missile {
    // False for one that a client cannot see, of which it knows nothing more. The rest is then
    // zero.
    bool located;
    lockon_id projectile_id;
    float bearing_deg;   // where it is, to the right of the aim's heading: -180 to 180
    float elevation_deg; // above the level
    float impact_s;      // an estimate; INFINITY while its target outruns it
} lockon_missile;

// Weapons, classes and teams are numbered in the order of the settings; teams from 1.
typedef struct lockon_actor {
    lockon_id id, player_id;
    uint32_t team, class_index, weapon, flags;
    lockon_tier tier;
    lockon_action action;
    lockon_vec3 position, velocity;
    lockon_vec3 aim, facing; // of unit length
    float radius, height, eye;
    float health, full_health;
    lockon_lock lock;
    uint32_t teleports; // rises when the position jumps, so that nothing interpolates across it
    uint32_t profile;   // the targeting profile in force
    uint32_t locked_by; // how many hard locks and marks are on it, complete or not: the warning
    uint32_t broken_weak_points; // a bit for each
    uint32_t mark_seq;           // rises by one whenever one of its marks begins or ends
    uint32_t action_tick;        // the low 32 bits of the tick in which its action began
    uint32_t effects;            // bit n - 1 while it carries effect n
    float shield;                // what those can still absorb
} lockon_actor;

typedef struct lockon_projectile {
    lockon_id id, actor_id, target_id;
    uint32_t weapon;
    lockon_flight_phase phase;
    lockon_vec3 position, velocity;
    int32_t life_ticks; // left
    lockon_id decoy_id; // the object that has drawn it off its target
} lockon_projectile;

// Bits of lockon_effect.ends_on.
enum { LOCKON_ENDS_ON_ATTACK = 1 << 0, LOCKON_ENDS_ON_DAMAGE = 1 << 1 };

// What an effect does. Effects and objects are numbered from 1, in the order of the settings.
typedef struct lockon_effect {
    char name[LOCKON_NAME_BYTES];
    int32_t duration_ticks;
    uint32_t flags; // that it gives its actor
    float damage;   // after each interval; negative heals
    int32_t interval_ticks;
    float shield;
    float speed_scale, damage_taken_scale;
    uint32_t ends_on;
} lockon_effect;

// An effect as an actor carries it.
typedef struct lockon_active_effect {
    uint32_t effect;
    lockon_id source_id; // the actor that last applied it
    int32_t ticks_left;
    float shield; // left
} lockon_active_effect;

// A thing that is neither an actor nor a projectile. Its id is not used again within a match.
typedef struct lockon_object {
    lockon_id id;
    lockon_id actor_id, player_id; // who made it, or 0
    uint32_t team;                 // theirs at the time
    uint32_t object;
    lockon_object_kind kind;
    lockon_vec3 position, velocity; // of its centre
    float radius;
    int32_t life_ticks;        // left, or -1 if it lasts for the round
    lockon_vec3 size;          // of a box along the axes; zero for a ball of that radius
    float health, full_health; // of a barrier that can be broken, and otherwise 0
} lockon_object;

typedef struct lockon_player {
    lockon_id id;
    lockon_id actor_id; // its latest life, or 0
    char name[LOCKON_NAME_BYTES];
    uint32_t team;
    int32_t score;
    uint32_t kills, deaths;
    bool present; // false while the seat of a disconnected player is held
    bool ready;
    bool npc; // the server runs it: an enemy, or a filler
    uint32_t rounds_won;
    bool filler; // it makes up the numbers, and plays by the players' rules
} lockon_player;

typedef struct lockon_team {
    uint32_t id; // from 1
    char name[LOCKON_NAME_BYTES];
    int32_t score; // in this round
    uint32_t rounds_won;
} lockon_team;

typedef struct lockon_match {
    char id[LOCKON_NAME_BYTES];
    lockon_match_phase phase;
    uint32_t round;
    lockon_tick ticks_left; // of this phase; -1 without a limit
    // Why the round, or the match, is over and who won it. A draw has no winner.
    lockon_match_end end;
    uint32_t winner_team;
    lockon_id winner_player_id; // in modes without teams
} lockon_match;

typedef enum lockon_value_kind {
    LOCKON_VALUE_NONE,
    LOCKON_VALUE_NUMBER,
    LOCKON_VALUE_TEXT,
    LOCKON_VALUE_BOOLEAN,
} lockon_value_kind;

typedef struct lockon_value {
    double number; // finite; for a boolean, 0 or 1
    lockon_value_kind kind;
    char text[LOCKON_NAME_BYTES]; // it may hold players' own words, so never treat it as markup
} lockon_value;

// Something that the game's rules have published, such as who holds the hill.
typedef struct lockon_named_value {
    char key[LOCKON_NAME_BYTES];
    lockon_value value;
} lockon_named_value;

// Something that happened in a tick. The fields that its type does not use are zero.
typedef struct lockon_event {
    lockon_event_type type;
    lockon_tick tick;
    lockon_id player_id;     // the player of actor_id, or who joined or left
    lockon_id actor_id;      // who spawned, locked, attacked, owns the projectile or died
    lockon_id other_id;      // damage: the victim; died: the killer; otherwise the target
    lockon_id projectile_id; // launched, reflected, projectileEnded; damage by a projectile
    // lock: as it now is; mark: its phase and why it ended; attack, damage: the claimed target and
    // sequence
    lockon_lock lock;
    uint32_t weapon;        // attack, launched, reflected, projectileEnded, rayEnded, damage, died
    uint32_t team;          // joined, left, spawned
    lockon_verdict verdict; // attack, damage
    lockon_end_cause cause; // projectileEnded, rayEnded
    float amount;           // damage
    lockon_vec3 position;   // projectileEnded, rayEnded; damage: where it struck, if that is told
    char name[LOCKON_NAME_BYTES]; // joined, left, spawned; value: the key
    uint32_t mark_seq;            // mark: as it now is; attack, damage: as a salvo claimed it
    uint32_t weak_point; // damage: 0, or one more than the index of the one that was struck
    bool blocked;        // damage
    bool active;         // effect: it has begun or started afresh, rather than ended
    uint32_t effect;     // effect, whose other_id is its source; damage by an effect
    float absorbed;      // damage: what shields took, beside `amount`
    lockon_id object_id; // object, with its position; diverted, whose other_id is the lost target
    uint32_t object;     // the same
    lockon_object_change change; // object
    lockon_value value;          // value: of the kind none if it was withdrawn
} lockon_event;

// The names that the stream uses, or "unknown" for a value from a newer release.
LOCKON_API const char *lockon_break_reason_name(lockon_break_reason reason);
LOCKON_API const char *lockon_verdict_name(lockon_verdict verdict);
LOCKON_API const char *lockon_event_type_name(lockon_event_type type);

#ifdef __cplusplus
}
#endif

#endif
