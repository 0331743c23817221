#include "duel.h"

#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "base/text.h"
#include "figures.h"
#include "math/hash.h"
#include "output.h"
#include "series.h"

enum { ATTACKER = 1, TARGET = 2 }; // player ids
enum { SETTLE_TICKS = 4 };         // to find the floor and the lock

enum { MOST_THROWS = 16 };

static const float ENDLESS_HEALTH = 1e9f; // the most that a class can have

void add_choice(char *list, size_t capacity, const char *name) {
    size_t length = strlen(list);
    snprintf(list + length, capacity - length, "%s%s", length ? ", " : "", name);
}

const weapon_settings *duel_weapon(const settings *s, const char *name, lockon_error *error) {
    int index = name ? settings_find_weapon(s, name) : -1;
    if (index >= 0) return &s->weapons[index];
    // The last come first, since those are the file's own.
    char list[400] = "";
    for (uint32_t i = s->weapon_count; i-- > 0;) add_choice(list, sizeof list, s->weapons[i].name);
    if (name)
        error_set(error, "there is no weapon \"%.64s\"; the choices are %s", name, list);
    else
        error_set(error, "name a weapon with --weapon; the choices are %s", list);
    return NULL;
}

const class_settings *duel_class(const settings *s, const char *class_name, lockon_error *error) {
    if (!class_name) return scenario_default_class(s);
    int index = settings_find_class(s, class_name);
    if (index >= 0) return &s->classes[index];
    char list[400] = "";
    for (uint32_t i = s->class_count; i-- > 0;) add_choice(list, sizeof list, s->classes[i].name);
    error_set(error, "there is no class \"%.64s\"; the choices are %s", class_name, list);
    return NULL;
}

bool duel_can_try(const weapon_settings *weapon, lockon_error *error) {
    if (!weapon) return false;
    bool harmless = weapon->damage == 0 && !weapon->hitstun_ticks &&
                    weapon->hit_effect == NO_EFFECT && weapon->knockback_m_s == 0;
    bool attacks = figure_attacks(weapon) && !(harmless && weapon->end_object != NO_OBJECT);
    if (attacks && weapon->damage >= 0) return true;
    return error_fail(error, "%s %s, so there is nothing to dodge", weapon->name,
                      attacks ? "heals" : "attacks nobody");
}

static uint32_t profile_of(const settings *s, const weapon_settings *weapon,
                           const class_settings *class) {
    return settings_profile_for(s, (uint32_t)(class - s->classes), (uint32_t)(weapon - s->weapons),
                                LOCKON_DEVICE_GAMEPAD);
}

// Halfway for a short weapon. A long one is used somewhat nearer, and must still reach a target
// that runs from it.
float duel_usual_range_m(const settings *s, const weapon_settings *weapon,
                         const class_settings *class) {
    const targeting_profile *p = &s->profiles[profile_of(s, weapon, class)];
    float farthest = float_min(figure_reach_m(weapon, s->tick_rate), p->range_max_m);
    float at_most = float_max(float_max(15, 0.375f * farthest), 1.5f * p->range_min_m);
    float usual = float_min((p->range_min_m + farthest) / 2, at_most);
    float touching = float_min(2 * class->body.radius, farthest + class->body.radius / 2);
    return float_clamp(roundf(2 * float_max(usual, touching)) / 2, 0.5f, MAX_RANGE_M);
}

const char *duel_caveat(const duel *d, char *out, size_t capacity) {
    bool selects = d->weapon->guidance.law != LAW_NONE && !d->weapon->multi_lock.enabled;
    if (d->verdict != LOCKON_VERDICT_OK)
        snprintf(out, capacity, "at %g m the attack with %s is refused: %s", d->range_m,
                 d->weapon->name, lockon_verdict_name(d->verdict));
    else if (selects && d->weapon->select == SELECT_LAST_HITTER)
        snprintf(out, capacity, "on the bench nobody hits the attacker, so %s has no target",
                 d->weapon->name);
    else if (selects && d->weapon->select == SELECT_LOCKED && !d->has_lock)
        snprintf(out, capacity, "at %g m the attacker gets no lock, so %s has no target",
                 d->range_m, d->weapon->name);
    else if (d->arrival_tick < 0)
        snprintf(out, capacity, "at %g m %s misses even a target that stands still", d->range_m,
                 d->weapon->name);
    else
        return NULL;
    return out;
}

static bool choose(const duel_plan *plan, const weapon_settings **weapon,
                   const class_settings **class, lockon_error *error) {
    *weapon = duel_weapon(plan->settings, plan->weapon, error);
    *class = *weapon ? duel_class(plan->settings, plan->class_name, error) : NULL;
    return *class && duel_can_try(*weapon, error);
}

bool duel_check(const duel_plan *plan, uint64_t *hash, lockon_error *error) {
    const settings *s = plan->settings;
    const weapon_settings *weapon;
    const class_settings *class;
    if (!choose(plan, &weapon, &class, error)) return false;
    *hash = hash_mix(hash_mix(s->tick_rate) + profile_of(s, weapon, class));
    *hash = hash_bytes(*hash, &s->rules, sizeof s->rules);
    *hash = hash_bytes(*hash, s->profiles, s->profile_count * sizeof *s->profiles);
    *hash = hash_bytes(hash_bytes(*hash, weapon, sizeof *weapon), class, sizeof *class);
    *hash = hash_bytes(*hash, s->effects, s->effect_count * sizeof *s->effects);
    *hash = hash_bytes(*hash, s->objects, s->object_count * sizeof *s->objects);
    for (control c = 0; c < CONTROL_COUNT; c++) {
        const weapon_settings *carried = control_weapon(s, class, c);
        if (carried) *hash = hash_bytes(*hash, carried, sizeof *carried);
    }
    return true;
}

// The bench has no cover, so nothing stands at a post.
static void keep_effects_and_objects(settings *out, const settings *s) {
    out->effect_count = s->effect_count;
    out->object_count = s->object_count;
    memcpy(out->effects, s->effects, s->effect_count * sizeof *s->effects);
    memcpy(out->objects, s->objects, s->object_count * sizeof *s->objects);
    for (uint32_t i = 0; i < s->object_count; i++) out->objects[i].post_count = 0;
}

// Both actors carry every weapon of the bench. `slots` gets the place of each control's, or -1.
static void keep_countermeasures(settings *out, const settings *s, const class_settings *class,
                                 int slots[CONTROL_COUNT]) {
    for (control c = 0; c < CONTROL_COUNT; c++) {
        const weapon_settings *carried = control_weapon(s, class, c);
        slots[c] = carried ? settings_find_weapon(out, carried->name) : -1;
        if (!carried || slots[c] >= 0) continue;
        slots[c] = (int)out->weapon_count++;
        out->weapons[slots[c]] = *carried;
        out->weapons[slots[c]].meter_cost = 0;
        out->weapons[slots[c]].needs_lock = NEEDS_LOCK_NEVER;
    }
}

// Keeps what bears on one attack. The match is a scenario's, so the profile that the mode and the
// device would choose is looked up first.
static bool isolate(settings *out, const duel_plan *plan, int slots[CONTROL_COUNT],
                    lockon_error *error) {
    const settings *s = plan->settings;
    const weapon_settings *weapon;
    const class_settings *class;
    if (!choose(plan, &weapon, &class, error)) return false;
    document *d = scenario_document(error);
    bool ok = d && content_arena(d, out, NULL, error);
    document_destroy(d);
    if (!ok) return false;

    out->tick_rate = s->tick_rate;
    out->rules = s->rules;
    out->profile_count = s->profile_count;
    for (uint32_t i = 0; i < s->profile_count; i++) {
        targeting_profile *p = &out->profiles[i];
        *p = s->profiles[i];
        for (size_t mode = 0; mode < GAME_MODE_COUNT; mode++) p->by_mode[mode] = -1;
        for (size_t device = 0; device < DEVICE_COUNT; device++) p->by_device[device] = -1;
    }
    out->weapon_count = out->class_count = 1;
    out->weapons[0] = *weapon;
    out->weapons[0].meter_cost = 0;
    out->weapons[0].profile = (int32_t)profile_of(s, weapon, class);
    out->classes[0] = *class;
    out->classes[0].playable = true;
    out->classes[0].health = ENDLESS_HEALTH;
    out->classes[0].loadout_count = 0;
    keep_effects_and_objects(out, s);
    keep_countermeasures(out, s, class, slots);
    return true;
}

static double frames_of(const settings *s, int32_t ticks) {
    return (double)ticks * FRAMES_PER_SECOND / s->tick_rate;
}

double duel_frames(const duel *d, int32_t ticks) {
    return frames_of(&d->scenario->settings, ticks);
}

// A string of JSON is one of YAML too, whatever the name holds.
static void write_weapon(const weapon_settings *weapon, FILE *out) {
    json_t *name = json_string(weapon->name);
    fputs(", weapon: ", out);
    json_dumpf(name, out, JSON_ENCODE_ANY);
    json_decref(name);
}

// With room for the target to throw its own a few times.
static int32_t projectiles_needed(const settings *s) {
    int32_t count = figure_shots(&s->weapons[0]);
    for (uint32_t i = 1; i < s->weapon_count; i++)
        if (weapon_kind_traits(s->weapons[i].kind)->launches)
            count += MOST_THROWS * figure_shots(&s->weapons[i]);
    return count < MAX_PROJECTILES ? count : MAX_PROJECTILES;
}

// The keys of a timeline entry that makes the change. `held` carries over from one to the next.
static void write_change(const duel *d, control c, uint32_t *held, FILE *out) {
    const control_input *input = control_input_of(c);
    char x[QUANTITY_TEXT_BYTES], y[QUANTITY_TEXT_BYTES], z[QUANTITY_TEXT_BYTES], list[64] = "";
    if (c < (control)FIRST_BUTTON)
        fprintf(out, ", move: [%s, %s, %s]", quantity_format(input->move.x, true, x),
                quantity_format(input->move.y, true, y), quantity_format(input->move.z, true, z));
    for (uint32_t action = 0; action < cue_action_names.count; action++)
        if (cue_action_button((cue_action)action) & input->pressed)
            fprintf(out, ", do: %s", name_of(&cue_action_names, action));
    if (d->countermeasures[c]) write_weapon(d->countermeasures[c], out);
    *held |= input->held;
    if (*held & LOCKON_BUTTON_JUMP) add_choice(list, sizeof list, "jump");
    if (*held & LOCKON_BUTTON_BOOST) add_choice(list, sizeof list, "boost");
    if (*held & LOCKON_BUTTON_BLOCK) add_choice(list, sizeof list, "block");
    if (input->held) fprintf(out, ", hold: [%s]", list);
}

static bool write_scenario(const settings *s, const duel *d, const input_change *changes,
                           size_t count, int32_t last_tick, FILE *out) {
    const body_settings *body = &s->classes[0].body;
    char x[QUANTITY_TEXT_BYTES], y[QUANTITY_TEXT_BYTES], z[QUANTITY_TEXT_BYTES];
    fprintf(out, "duration: %.8g frames\nmaxProjectiles: %d\n",
            frames_of(s, d->attack_tick + last_tick + 1), projectiles_needed(s));
    fprintf(out, "map:\n  boxes: [{min: [-%d, -1, -%d], max: [%d, 0, %d]}]\n", MAX_MAP_EXTENT_M,
            MAX_MAP_EXTENT_M, MAX_MAP_EXTENT_M, MAX_MAP_EXTENT_M);
    quantity_format(d->range_m, true, x);
    quantity_format(body->height / 2, true, y);
    fprintf(out,
            "actors:\n"
            "  - {name: attacker, team: red, motion: driven, position: [0, %s, 0], "
            "aim: [%s, %s, 0]}\n"
            "  - {name: target, team: blue, motion: driven, position: [%s, %s, 0], "
            "aim: [-1, 0, 0]}\n",
            y, x, quantity_format(-body->eye, true, z), x, y);
    fprintf(out,
            "timeline:\n"
            "  - {at: 0 frames, actor: attacker, do: lock, hold: [attack]}\n"
            "  - {at: %.8g frames, actor: attacker, do: attack}\n",
            frames_of(s, d->attack_tick));
    uint32_t held = 0;
    for (const input_change *c = changes; count; count--, c++) {
        fprintf(out, "  - {at: %.8g frames, actor: target", frames_of(s, d->attack_tick + c->tick));
        write_change(d, c->control, &held, out);
        fprintf(out, "}\n");
    }
    char *text = content_print(s);
    if (text) fprintf(out, "\n%s", text);
    free(text);
    return text && !ferror(out);
}

bool duel_write(const duel *d, const input_change *changes, size_t count, int32_t last_tick,
                FILE *out) {
    return write_scenario(&d->scenario->settings, d, changes, count, last_tick, out);
}

static scenario *build_scenario(duel *d, const settings *s, lockon_error *error) {
    d->attack_tick = SETTLE_TICKS + s->profiles[s->weapons[0].profile].lock_ticks +
                     figure_marking_ticks(s->weapons, figure_shots(s->weapons));
    memory_file file;
    if (!memory_file_open(&file, error)) return NULL;
    file.failed = !write_scenario(s, d, NULL, 0, 0, file.stream);
    char *text = memory_file_close(&file, error);
    document *doc = text ? scenario_document(error) : NULL;
    if (doc && !document_add_text(doc, "the test bench", text, file.size, error)) {
        document_destroy(doc);
        doc = NULL;
    }
    free(text);
    return doc ? scenario_read(doc, error) : NULL;
}

static bool rehearse(duel *d, lockon_error *error) {
    world *w = duel_world(d, error);
    if (!w) return false;
    d->attacker_id = world_find_player(w, ATTACKER)->actor_id;
    d->target_id = world_find_player(w, TARGET)->actor_id;
    d->has_lock = world_find_actor(w, d->attacker_id)->lock.target_id != 0;
    const lockon_input idle = {0};
    bool goes_on = duel_step(d, w, &idle, &d->still);
    size_t count;
    for (const lockon_event *e = world_events(w, &count); count; count--, e++)
        if (e->type == LOCKON_EVENT_ATTACK) d->verdict = e->verdict;
    while (goes_on) goes_on = duel_step(d, w, &idle, &d->still);
    d->arrival_tick = d->still.hits ? d->still.first_hit_tick : -1;
    world_destroy(w);
    return true;
}

// Errs on the high side, which only makes a miss take longer to be sure of.
static float fastest_m_s(const settings *s) {
    const movement_settings *m = &s->classes[0].movement;
    float speed = float_max(float_max(m->speed, m->dodge_speed), m->boost_speed);
    if (m->flight != FLIGHT_NONE) speed = float_max(speed, m->flight_speed);
    for (uint32_t i = 0; i < s->effect_count; i++) speed *= float_max(s->effects[i].speed_scale, 1);
    return speed + s->weapons[0].knockback_m_s;
}

static void describe_target(duel *d, const int slots[CONTROL_COUNT]) {
    const settings *s = &d->scenario->settings;
    d->movement = (movement_rules){d->scenario->map, &s->classes[0].movement, s->classes[0].body,
                                   .tick_rate = (int32_t)s->tick_rate};
    d->fastest_m_s = fastest_m_s(s);
    d->controls = controls_of_class(s, &s->classes[0]) & ~COUNTERMEASURES;
    for (control c = 0; c < CONTROL_COUNT; c++) {
        if (slots[c] < 0) continue;
        d->countermeasures[c] = &s->weapons[slots[c]];
        d->controls |= CONTROL_BIT(c);
    }
}

duel *duel_create(const duel_plan *plan, lockon_error *error) {
    duel *d = calloc(1, sizeof *d);
    settings *alone = malloc(sizeof *alone);
    error_set(error, "out of memory");
    int slots[CONTROL_COUNT] = {0};
    if (d && alone && isolate(alone, plan, slots, error)) {
        d->range_m = plan->range_m;
        d->scenario = build_scenario(d, alone, error);
    }
    free(alone);
    if (d && d->scenario) d->playback = playback_create(d->scenario, error);
    if (d && d->playback) {
        describe_target(d, slots);
        d->weapon = &d->scenario->settings.weapons[0];
        for (int32_t tick = 0; tick < d->attack_tick; tick++) playback_step(d->playback);
        if (rehearse(d, error)) return d;
    }
    duel_destroy(d);
    return NULL;
}

void duel_destroy(duel *d) {
    if (!d) return;
    playback_destroy(d->playback);
    scenario_destroy(d->scenario);
    free(d);
}

world *duel_world(const duel *d, lockon_error *error) {
    return playback_fork(d->playback, error);
}

void duel_reset(const duel *d, world *w) {
    world_copy(w, playback_world(d->playback));
}

int32_t duel_tick(const duel *d, const world *w) {
    return (int32_t)world_next_tick(w) - d->attack_tick;
}

// Whether a projectile that will never steer again has passed the target faster than it can follow.
static bool is_past_for_good(const duel *d, const lockon_projectile *p,
                             const lockon_actor *target) {
    const weapon_traits *traits = weapon_kind_traits(d->weapon->kind);
    if (!traits->launches || traits->falls || d->weapon->speed_up_from_m_s > d->weapon->speed_m_s)
        return false;
    if (d->weapon->guidance.law != LAW_NONE && p->phase != LOCKON_FLIGHT_LOST) return false;
    const movement_settings *m = d->movement.settings;
    float speed = vec3_length(p->velocity);
    vec3 heading = vec3_unit_or(p->velocity, (vec3){0});
    float rise = sqrtf(2 * m->gravity * float_max(m->jump_height, m->super_jump_height));
    float chase = d->fastest_m_s + fabsf(heading.y) * float_max(rise, m->max_fall_speed);
    float lead = vec3_dot(vec3_sub(p->position, target->position), heading);
    return speed > chase &&
           lead > target->height / 2 + d->weapon->radius_m + d->weapon->splash_radius_m;
}

static bool still_burns(const duel *d, const world *w) {
    uint32_t effect = d->weapon->hit_effect;
    if (effect == NO_EFFECT || d->scenario->settings.effects[effect - 1].damage == 0) return false;
    const lockon_actor *target = world_find_actor(w, d->target_id);
    return target && target->effects & effect_bit(effect);
}

static bool is_over(const duel *d, const world *w) {
    const weapon_settings *weapon = d->weapon;
    const lockon_actor *target = NULL;
    for (size_t i = 0, count = world_projectile_count(w); i < count; i++) {
        lockon_projectile p = world_projectile(w, i);
        if (p.actor_id != d->attacker_id) continue;
        if (p.phase == LOCKON_FLIGHT_HOMING) return false;
        if (!target) target = world_find_actor(w, d->target_id);
        if (!target || !is_past_for_good(d, &p, target)) return false;
    }
    int32_t later_shots = figure_shots(weapon) - 1;
    if (duel_tick(d, w) <= weapon->startup_ticks + later_shots * weapon->stagger_ticks)
        return false;
    const lockon_actor *attacker = world_find_actor(w, d->attacker_id);
    return !attacker ||
           (attacker->action != LOCKON_ACTION_STARTUP && attacker->action != LOCKON_ACTION_ACTIVE);
}

void duel_apply(const duel *d, control c, lockon_input *input) {
    const control_input *added = control_input_of(c);
    if (!(d->controls & CONTROL_BIT(c))) return;
    if (c < (control)FIRST_BUTTON) input->move = added->move;
    if (d->countermeasures[c])
        input->weapon = (uint32_t)(d->countermeasures[c] - d->scenario->settings.weapons);
    input->pressed |= added->pressed;
    input->held |= added->held;
}

bool duel_step(const duel *d, world *w, const lockon_input *input, duel_tally *tally) {
    int32_t tick = duel_tick(d, w);
    const command commands[] = {
        {COMMAND_INPUT, TARGET, .input = {.input = *input, .claim_current = true}},
        {COMMAND_INPUT, ATTACKER,
         .input = {.input = {.held = LOCKON_BUTTON_ATTACK, .pressed = LOCKON_BUTTON_ATTACK},
                   .claim_current = true}},
    };
    world_step(w, commands, tick == 0 ? 2 : 1);
    size_t count;
    for (const lockon_event *e = world_events(w, &count); count; count--, e++) {
        if (e->type != LOCKON_EVENT_DAMAGE || e->verdict != LOCKON_VERDICT_OK ||
            e->actor_id != d->attacker_id || e->other_id != d->target_id)
            continue;
        if (e->effect == NO_EFFECT && !tally->hits++) tally->first_hit_tick = tick;
        tally->damage += e->amount;
        tally->trace = hash_float(hash_u64(tally->trace, (uint64_t)tick), e->amount);
    }
    return !is_over(d, w) || still_burns(d, w);
}
