#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bake/bake.h"
#include "base/text.h"
#include "script/script.h"
#include "sim/walkers.h"

enum { MAX_CUES = 100000, MAX_SECONDS = 3600, MAX_SPEED_M_S = 1000 };

#define CUE_NAME(constant, name, button) name,
#define CUE_BUTTON(constant, name, button) button,
static const char *const action_words[] = {CUE_ACTIONS(CUE_NAME)};
const name_list cue_action_names = {action_words, sizeof action_words / sizeof *action_words};

uint32_t cue_action_button(cue_action action) {
    static const uint32_t buttons[] = {CUE_ACTIONS(CUE_BUTTON)};
    return buttons[action];
}

#define HELD_BUTTONS(X) \
    X(, "attack", LOCKON_BUTTON_ATTACK) \
    X(, "lock", LOCKON_BUTTON_LOCK) \
    X(, "jump", LOCKON_BUTTON_JUMP) \
    X(, "block", LOCKON_BUTTON_BLOCK) \
    X(, "boost", LOCKON_BUTTON_BOOST) \
    X(, "precision", LOCKON_BUTTON_PRECISION) \
    X(, "freeAim", LOCKON_BUTTON_FREE_AIM)
static const char *const held_words[] = {HELD_BUTTONS(CUE_NAME)};
static const name_list held_names = {held_words, sizeof held_words / sizeof *held_words};

uint32_t cue_held_buttons(const cue *c) {
    static const uint32_t buttons[] = {HELD_BUTTONS(CUE_BUTTON)};
    uint32_t held = 0;
    for (uint32_t i = 0; i < held_names.count; i++)
        if (c->hold >> i & 1) held |= buttons[i];
    return held;
}

static bool check_state(void *owner, key_fault *fault) {
    const set_command *state = owner;
    return vec3_length(state->aim) > 1e-6f || key_fail(fault, "aim", "needs a direction, not zero");
}

#define KEY_OWNER set_command
static const key_table state_keys = {
    KEY_ROWS(
        KEY_VEC3("position", position, "[0, 0, 0]", -MAX_MAP_EXTENT_M, MAX_MAP_EXTENT_M,
                 "Of the body's centre. In `set`, a teleport.", .given_bit = SET_POSITION),
        KEY_VEC3("velocity", velocity, "[0, 0, 0]", -MAX_SPEED_M_S, MAX_SPEED_M_S,
                 "A posed actor keeps it.", .given_bit = SET_VELOCITY),
        KEY_VEC3("aim", aim, "[1, 0, 0]", -1e6, 1e6, "Of any length.", .given_bit = SET_AIM),
        KEY_FLAGS("flags", flags, KEY_UNSET, &actor_flag_names, "In place of the class's.",
                  .given_bit = SET_FLAGS),
        KEY_NUMBER("threat", threat, KEY_UNSET, 0, 1e6, "In place of the class's.",
                   .given_bit = SET_THREAT),
        KEY_NUMBER("health", health, KEY_UNSET, 0, 1e9,
                   "In place of the class's. For an actor it is above 0, and also its full health.",
                   .given_bit = SET_HEALTH),
        KEY_ENUM("tier", tier, KEY_UNSET, &tier_names, "In place of the class's.",
                 .given_bit = SET_TIER)),
    .check = check_state, .given = KEY_FIELD(fields)};
#undef KEY_OWNER

#define KEY_OWNER stated_body
static const key_table stated_body_keys = {
    KEY_ROWS(KEY_METRES("radius", size.radius, KEY_UNSET, 0.001, 100, "Of the capsule.",
                        .given_bit = GIVEN_RADIUS),
             KEY_METRES("height", size.height, KEY_UNSET, 0.002, 200, "With both caps.",
                        .given_bit = GIVEN_HEIGHT),
             KEY_METRES("eye", size.eye, KEY_UNSET, -100, 100, "Above the centre.",
                        .given_bit = GIVEN_EYE),
             KEY_BOOL("solid", size.solid, KEY_UNSET, "Driven actors cannot walk through it.",
                      .given_bit = GIVEN_SOLID)),
    .given = KEY_FIELD(given)};
#undef KEY_OWNER

static bool check_actor(void *owner, key_fault *fault) {
    const scenario_actor *a = owner;
    if (!*a->name) return key_fail(fault, "name", "cannot be empty");
    if (a->state.fields & SET_HEALTH && a->state.health <= 0)
        return key_fail(fault, "health", "must be above 0");
    return true;
}

#define KEY_OWNER scenario_actor
static const key_table actor_keys = {
    KEY_ROWS(
        KEY_TEXT("name", name, KEY_REQUIRED, "What the timeline and the stream call it."),
        KEY_TEXT("team", team_name, KEY_UNSET, "Any name. With none it is hostile to everyone."),
        KEY_INCLUDE(state, &state_keys),
        KEY_STRUCT("body", body, &stated_body_keys, "In place of the class's."),
        KEY_ENUM("motion", motion, "posed", KEY_NAMES("posed", "driven"),
                 "A driven actor walks, falls and collides."),
        KEY_REFERENCE("class", class_index, KEY_UNSET, "classes",
                      "Without one, the first playable class.", .given_bit = GIVEN_CLASS),
        KEY_REFERENCE("weapon", weapon, KEY_UNSET, "weapons",
                      "In hand at the start. Without one, the first that its timeline names.",
                      .given_bit = GIVEN_WEAPON),
        KEY_ENUM("device", preferences.device, "gamepad", &device_names, "Its input device."),
        KEY_BOOL("hardLockOff", preferences.hard_lock_off, "false", "It has turned hard lock off."),
        KEY_BOOL("holdToLock", preferences.hold_to_lock, "false",
                 "A hard lock lasts while `lock` is held."),
        KEY_FRACTION("assistReduction", preferences.assist_reduction, "0", 0, 1,
                     "How much of the assist it gives up.")),
    .check = check_actor, .given = KEY_FIELD(given)};
#undef KEY_OWNER

#define KEY_OWNER cue_claim
static const key_table claim_keys = {
    KEY_ROWS(KEY_REFERENCE("lockTargetId", target, KEY_UNSET, "actors",
                           "Without one, the true target at the claimed tick.",
                           KEY_WORDS({"none", -1}, {"0", -1}), .given_bit = CLAIM_TARGET),
             KEY_INTEGER("switchSeq", switch_seq, KEY_UNSET, 0, UINT32_MAX,
                         "Without one, the true number at the claimed tick.",
                         .given_bit = CLAIM_SEQ),
             KEY_INTEGER("markSeq", mark_seq, KEY_UNSET, 0, UINT32_MAX,
                         "For a salvo. Without one, the true number at the claimed tick.",
                         .given_bit = CLAIM_MARK_SEQ),
             KEY_DURATION("age", age_ticks, "0 s", -MAX_SECONDS, MAX_SECONDS,
                          "How long ago both claimed ticks were; below 0 they lie in the future.")),
    .given = KEY_FIELD(given)};
#undef KEY_OWNER

static bool check_cue(void *owner, key_fault *fault) {
    const cue *c = owner;
    if (c->has_claim && c->action != CUE_ATTACK)
        return key_fail(fault, "claim", "goes only with `do: attack`");
    if (vec3_length(c->controls.move) > 1.001f)
        return key_fail(fault, "move", "can be at most 1 long, which is full speed");
    return c->action != CUE_NOTHING || c->given || c->set.fields ||
           key_fail(fault, "", "does nothing; give do, set, move, hold, look, camera or weapon");
}

#define KEY_OWNER cue
static const key_table cue_keys = {
    KEY_ROWS(KEY_DURATION("at", tick, KEY_REQUIRED, 0, MAX_SECONDS, "When, from the start."),
             KEY_REFERENCE("actor", actor, KEY_REQUIRED, "actors", "Who."),
             KEY_ENUM("do", action, "nothing", &cue_action_names, "A tap of a button, or leaving."),
             KEY_REFERENCE("weapon", weapon, KEY_UNSET, "weapons", "Takes this weapon in hand.",
                           .given_bit = CUE_WEAPON),
             KEY_STRUCT("claim", claim, &claim_keys,
                        "What an attack claims. Without it, the lock as it stands.",
                        .enabled = KEY_FIELD(has_claim)),
             KEY_STRUCT("set", set, &state_keys, "Replaces what it states, and nothing else."),
             KEY_VEC3("move", controls.move, KEY_UNSET, -1, 1,
                      "A driven actor's direction from now on.", .given_bit = CUE_MOVE),
             KEY_FLAGS("hold", hold, KEY_UNSET, &held_names, "The buttons held from now on.",
                       .given_bit = CUE_HOLD),
             KEY_FRACTION("look", controls.look, KEY_UNSET, 0, 1,
                          "How hard the look control is pushed from now on.",
                          .given_bit = CUE_LOOK),
             KEY_VEC3("camera", controls.camera, KEY_UNSET, -100, 100,
                      "The viewpoint from now on, from the eye.", .given_bit = CUE_CAMERA)),
    .check = check_cue, .given = KEY_FIELD(given)};
#undef KEY_OWNER

static bool carry(scenario_actor *a, int32_t weapon) {
    if (memchr(a->loadout, weapon, a->loadout_count)) return true;
    if (a->loadout_count == MAX_LOADOUT) return false;
    a->loadout[a->loadout_count++] = (uint8_t)weapon;
    return true;
}

static int compare_cues(const void *left, const void *right) {
    const cue *a = left, *b = right;
    if (a->tick != b->tick) return a->tick < b->tick ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static bool check_scenario(void *owner, key_fault *fault) {
    scenario *s = owner;
    char key[64];
    for (size_t i = 0; i < s->actor_count; i++) {
        scenario_actor *a = &s->actors[i];
        if (a->given & GIVEN_WEAPON) carry(a, a->weapon);
        snprintf(key, sizeof key, "actors[%zu].name", i);
        for (size_t j = 0; j < i; j++)
            if (strcmp(a->name, s->actors[j].name) == 0)
                return key_fail(fault, key, "\"%s\" is also the name of actors[%zu]", a->name, j);
    }
    for (size_t i = 0; i < s->cue_count; i++) s->cues[i].order = i;
    if (s->cue_count) qsort(s->cues, s->cue_count, sizeof *s->cues, compare_cues);
    for (const cue *c = s->cues; c && c < s->cues + s->cue_count; c++) {
        snprintf(key, sizeof key, "timeline[%zu].move", c->order);
        if (c->given & CUE_MOVE && s->actors[c->actor].motion == MOTION_POSED)
            return key_fail(fault, key,
                            "%s is posed; give it `motion: driven`, or set its velocity",
                            s->actors[c->actor].name);
        if (!(c->given & CUE_WEAPON) || carry(&s->actors[c->actor], c->weapon)) continue;
        snprintf(key, sizeof key, "timeline[%zu].weapon", c->order);
        return key_fail(fault, key, "an actor carries at most %d weapons", MAX_LOADOUT);
    }
    return true;
}

#define KEY_OWNER scenario
const key_table scenario_keys = {
    KEY_ROWS(KEY_DURATION("duration", duration_ticks, KEY_REQUIRED, 0.001, MAX_SECONDS,
                          "How long the scenario runs."),
             KEY_INTEGER("seed", seed, "1", 0, MAX_SEED, "Of the world's generator."),
             KEY_INTEGER("maxProjectiles", projectile_capacity, "auto", 1, MAX_PROJECTILES,
                         "In flight at once. `auto` is 4096.", KEY_WORD("auto", 4096)),
             KEY_ALLOCATED_LIST("actors", actors, actor_count, MAX_ACTORS, &actor_keys,
                                "All are there from the first tick."),
             KEY_ALLOCATED_LIST("timeline", cues, cue_count, MAX_CUES, &cue_keys,
                                "What they do, in any order.")),
    .check = check_scenario};
#undef KEY_OWNER

const class_settings *scenario_default_class(const settings *s) {
    return &s->classes[settings_default_class(s)];
}

// Gives the actor's first COMMAND_SET all that the file left to its class, and numbers its team.
static bool settle_actor(scenario *s, size_t index, lockon_error *error) {
    scenario_actor *a = &s->actors[index];
    const class_settings *class = a->given & GIVEN_CLASS ? &s->settings.classes[a->class_index]
                                                         : scenario_default_class(&s->settings);
    set_command *state = &a->state;
    char key[64];
    a->class_index = (int32_t)(class - s->settings.classes);
    state->fields |= SET_POSITION | SET_TELEPORT | SET_VELOCITY | SET_AIM;
    if (state->fields & SET_HEALTH) state->fields |= SET_FULL_HEALTH;
    if (a->body.given) state->fields |= SET_BODY;
    if (a->body.given & GIVEN_SOLID) state->fields |= SET_SOLID;
    state->solid = a->body.size.solid;
    state->full_health = state->health;
    state->radius = a->body.given & GIVEN_RADIUS ? a->body.size.radius : class->body.radius;
    state->height = a->body.given & GIVEN_HEIGHT ? a->body.size.height : class->body.height;
    state->eye = a->body.given & GIVEN_EYE ? a->body.size.eye : class->body.eye;
    // A wide body with no height of its own becomes a ball.
    if (!(a->body.given & GIVEN_HEIGHT)) state->height = fmaxf(state->height, 2 * state->radius);
    snprintf(key, sizeof key, "actors[%zu].body.height", index);
    if (state->height < 2 * state->radius)
        return content_fail(s->document, key, error,
                            "must be at least twice the radius, since it includes both caps");

    if (!*a->team_name) return true;
    match_settings *match = &s->settings.match;
    if (settings_find_team(&s->settings, a->team_name) < 0) {
        snprintf(key, sizeof key, "actors[%zu].team", index);
        if (match->team_count == MAX_TEAMS)
            return content_fail(s->document, key, error, "past the limit of %d teams", MAX_TEAMS);
        text_copy(match->teams[match->team_count++].name, LOCKON_NAME_BYTES, a->team_name);
    }
    a->team = (uint32_t)settings_find_team(&s->settings, a->team_name);
    return true;
}

static bool has_member(const scenario *s, const char *team) {
    for (size_t i = 0; i < s->actor_count; i++)
        if (strcmp(s->actors[i].team_name, team) == 0) return true;
    return false;
}

// The default teams are kept only where the file speaks of them, or names no others.
static void drop_unused_teams(scenario *s) {
    match_settings *match = &s->settings.match;
    bool names_others = false;
    for (const scenario_actor *a = s->actors; a && a < s->actors + s->actor_count; a++)
        names_others |= *a->team_name && settings_find_team(&s->settings, a->team_name) < 0;
    if (!names_others || s->settings.npc_count || document_states(s->document, "match.teams"))
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < match->team_count; i++)
        if (has_member(s, match->teams[i].name)) match->teams[kept++] = match->teams[i];
    match->team_count = kept;
}

static bool check_armed(const scenario *s, lockon_error *error) {
    for (size_t i = 0; i < s->cue_count && !s->settings.weapon_count; i++) {
        if (s->cues[i].action != CUE_ATTACK) continue;
        char key[64];
        snprintf(key, sizeof key, "timeline[%zu].do", s->cues[i].order);
        return content_fail(
            s->document, key, error,
            "there is no weapon to attack with; add `weapons` or `extends: weapons`");
    }
    return true;
}

// Actors start where the scenario says, so spawn points matter only if they may come back.
static bool bake(scenario *s, lockon_error *error) {
    nav_walker walkers[MAX_CLASSES];
    const uint32_t count = s->settings.match.respawn_ticks == NEVER_TICKS
                               ? walkers_steered(&s->settings, s->map, walkers)
                               : walkers_needed(&s->settings, s->map, walkers);
    const bake_options options = {.progress = bake_print_progress, .context = "lockon-lab"};
    return (s->navigation = bake_navigation(s->map, walkers, count, &options, error)) != NULL;
}

static bool read_script(scenario *s, lockon_error *error) {
    script_settings keys;
    if (!content_script(s->document, &keys, error)) return false;
    if (!keys.file[0]) return true;
    lockon_error cause;
    s->script = script_program_read(&keys, &cause);
    return (s->script && script_check(s->script, &s->settings, &cause)) ||
           content_fail(s->document, "script", error, "%s", cause.message);
}

document *scenario_document(lockon_error *error) {
    static const char nothing_implied[] =
        "match: {mode: teams, balanceTeams: false, respawn: never}";
    document *d = document_create(DOCUMENT_EMPTY, error);
    if (d && document_add_text(d, "scenario", nothing_implied, sizeof nothing_implied - 1, error))
        return d;
    document_destroy(d);
    return NULL;
}

scenario *scenario_read(document *d, lockon_error *error) {
    scenario *s = calloc(1, sizeof *s);
    if (!s) {
        document_destroy(d);
        error_set(error, "out of memory");
        return NULL;
    }
    s->document = d;
    bool ok = content_extra(d, &scenario_keys, s, error) &&
              content_arena(d, &s->settings, &s->map, error) && check_armed(s, error) &&
              bake(s, error);
    if (ok) drop_unused_teams(s);
    for (size_t i = 0; ok && i < s->actor_count; i++) ok = settle_actor(s, i, error);
    if (ok && read_script(s, error)) return s;
    scenario_destroy(s);
    return NULL;
}

void scenario_destroy(scenario *s) {
    if (!s) return;
    if (s->map) map_destroy(s->map);
    script_program_release(s->script);
    navigation_release(s->navigation);
    document_destroy(s->document);
    free(s);
}
