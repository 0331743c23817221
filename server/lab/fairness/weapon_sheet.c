#include "weapon_sheet.h"

#include <assert.h>
#include <stdarg.h>

#include "base/quantity.h"
#include "figures.h"

// From here up a projectile reverses within six frames, and the cap no longer shapes its path.
enum { AS_GOOD_AS_UNCAPPED_DEG_FRAME = 30 };

static const name_list cleaves = NAME_LIST(CLEAVE_RULES), reflects = NAME_LIST(REFLECT_RULES);
static const name_list laws = NAME_LIST(GUIDANCE_LAWS), trackings = NAME_LIST(TRACKING_RULES);

typedef struct sheet_writer {
    weapon_sheet *sheet;
    const settings *settings;
    const weapon_settings *weapon;
} sheet_writer;

static void add_fact(const sheet_writer *w, fact f) {
    assert(w->sheet->fact_count < MAX_FACTS);
    w->sheet->facts[w->sheet->fact_count++] = f;
}

static void add_word(const sheet_writer *w, const char *key, const char *label, const char *word) {
    add_fact(w, (fact){key, label, .word = word});
}

static void add_number(const sheet_writer *w, const char *key, const char *label, double number,
                       const char *unit) {
    add_fact(w, (fact){key, label, number, unit, isfinite(number) ? NULL : "unlimited"});
}

static void add_frames(const sheet_writer *w, const char *key, const char *label, int32_t ticks) {
    add_number(w, key, label, (double)ticks * FRAMES_PER_SECOND / w->settings->tick_rate, "frames");
}

PRINTF_LIKE(3, 4)
static void warn(const sheet_writer *w, const char *code, const char *format, ...) {
    assert(w->sheet->warning_count < MAX_WARNINGS);
    warning *out = &w->sheet->warnings[w->sheet->warning_count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text, sizeof out->text, format, arguments);
    va_end(arguments);
    out->code = code;
}

static bool is_launched(const weapon_settings *weapon) {
    return weapon_kind_traits(weapon->kind)->launches;
}

static bool is_rush(const weapon_settings *weapon) {
    return weapon_kind_traits(weapon->kind)->rushes;
}

static bool is_swung(const weapon_settings *weapon) {
    return weapon_kind_traits(weapon->kind)->swings;
}

// From the first launch or blow to the last that there can be.
static int32_t active_ticks(const weapon_settings *weapon) {
    if (is_rush(weapon)) return weapon->lifetime_ticks - 1;
    return (figure_most_shots(weapon) - 1) * weapon->stagger_ticks;
}

static void add_timing(const sheet_writer *w) {
    const weapon_settings *weapon = w->weapon;
    int32_t whiff_ticks = is_launched(weapon) ? 0 : weapon->whiff_recovery_ticks;
    add_frames(w, "startup", "startup", weapon->startup_ticks);
    add_frames(w, "active", "active, after its first frame", active_ticks(weapon));
    add_frames(w, "recovery", "recovery", weapon->recovery_ticks);
    if (whiff_ticks) add_frames(w, "whiffRecovery", "more recovery on a whiff", whiff_ticks);
    add_frames(w, "total", "total, at the most",
               weapon->startup_ticks + active_ticks(weapon) + weapon->recovery_ticks + whiff_ticks);
    add_frames(w, "cooldown", "cooldown", weapon->cooldown_ticks);
    add_frames(w, "hitstun", "hitstun", weapon->hitstun_ticks);
    add_frames(w, "blockstun", "blockstun", weapon->blockstun_ticks);
    if (!weapon->counter_hit_ticks) return;
    add_frames(w, "counterHitFrom", "open to a counter-hit after", weapon->counter_hit_from_ticks);
    add_frames(w, "counterHitFor", "open to a counter-hit for", weapon->counter_hit_ticks);
}

static void add_marks(const sheet_writer *w) {
    const weapon_settings *weapon = w->weapon;
    add_number(w, "marks", "marks, at the most", figure_most_shots(weapon), "");
    add_number(w, "marksPerTarget", "marks on one target", figure_shots(weapon), "");
    add_frames(w, "marking", "from first mark to last",
               figure_marking_ticks(weapon, figure_most_shots(weapon)));
}

static void add_reach(const sheet_writer *w) {
    const weapon_settings *weapon = w->weapon;
    add_number(w, "reach", "reach", figure_reach_m(weapon, w->settings->tick_rate), "m");
    if (is_swung(weapon)) {
        add_number(w, "arc", "arc", weapon->arc_deg, "deg");
        add_word(w, "cleave", "cleave", name_of(&cleaves, weapon->cleave));
    }
    if (is_launched(weapon) || is_rush(weapon))
        add_number(w, "speed", "speed", weapon->speed_m_s, "m/s");
    if (!is_launched(weapon)) return;
    add_frames(w, "lifetime", "lifetime", weapon->lifetime_ticks);
    if (weapon->multi_lock.enabled)
        add_marks(w);
    else if (weapon->count > 1)
        add_number(w, "count", "in a volley", weapon->count, "");
    if (weapon->clashes) {
        add_number(w, "clashPriority", "clash priority", weapon->clash_priority, "");
        add_number(w, "clashDurability", "clash durability", weapon->clash_durability, "");
    }
    add_word(w, "onReflect", "when parried", name_of(&reflects, weapon->on_reflect));
}

static void add_effects(const sheet_writer *w) {
    const settings *s = w->settings;
    const weapon_settings *weapon = w->weapon;
    if (weapon->hit_effect != NO_EFFECT) {
        const lockon_effect *effect = &s->effects[weapon->hit_effect - 1];
        add_word(w, "hitEffect", "its victim gets", effect->name);
        add_frames(w, "hitEffectFor", "for", effect->duration_ticks);
    }
    if (weapon->knockback_m_s > 0)
        add_number(w, "knockback", "knock-back", weapon->knockback_m_s, "m/s");
    if (weapon->use_effect != NO_EFFECT) {
        const lockon_effect *effect = &s->effects[weapon->use_effect - 1];
        add_word(w, "useEffect", "its owner gets", effect->name);
        add_frames(w, "useEffectFor", "for", effect->duration_ticks);
    }
    if (weapon->use_object != NO_OBJECT)
        add_word(w, "useObject", "makes at its owner", s->objects[weapon->use_object - 1].name);
    if (weapon->end_object != NO_OBJECT)
        add_word(w, "endObject", "makes where it ends", s->objects[weapon->end_object - 1].name);
}

static void add_guidance(const sheet_writer *w) {
    const guidance_settings *g = &w->weapon->guidance;
    add_word(w, "law", "guidance law", name_of(&laws, g->law));
    add_number(w, "turnRate", "turn rate", g->turn_rate_deg_s / FRAMES_PER_SECOND, "deg/frame");
    turning_radii radii = figure_turning_radii(w->weapon);
    add_number(w, "turningRadius", "turning radius", radii.full_m, "m");
    if (radii.first_m < radii.full_m)
        add_number(w, "firstTurningRadius", "turning radius at first", radii.first_m, "m");
    add_frames(w, "homingAfter", "homes after", w->weapon->startup_ticks + g->straight_ticks);
    add_word(w, "tracking", "tracking", name_of(&trackings, g->tracking));
    if (g->decoy_resistance > 0)
        add_number(w, "decoyResistance", "resistance to decoys", g->decoy_resistance, "");
    if (g->tracking == TRACKING_SNAPSHOT)
        add_frames(w, "snapshotAfter", "takes its snapshot after", g->snapshot_ticks);
    if (g->airborne_after_ticks == NEVER_TICKS)
        add_word(w, "airborneAfter", "homes on the airborne after", "never");
    else if (g->airborne_after_ticks > g->straight_ticks)
        add_frames(w, "airborneAfter", "homes on the airborne after",
                   w->weapon->startup_ticks + g->airborne_after_ticks);
}

static void warn_of_guidance(const sheet_writer *w, const body_settings *target) {
    const weapon_settings *weapon = w->weapon;
    const guidance_settings *g = &weapon->guidance;
    float cap_deg_s = g->turn_rate_deg_s;
    if (g->velocity_match.enabled) cap_deg_s = fmaxf(cap_deg_s, g->velocity_match.turn_rate_deg_s);
    bool uncapped = cap_deg_s >= AS_GOOD_AS_UNCAPPED_DEG_FRAME * FRAMES_PER_SECOND;
    if (uncapped)
        warn(w, "uncappedTurn",
             "its turn is uncapped%s, so no movement can out-turn it; set guidance.turnRate to "
             "between 2 and 12 deg/frame",
             isfinite(cap_deg_s) ? " in effect" : "");
    if (!g->straight_ticks && (is_launched(weapon) || !weapon->startup_ticks))
        warn(w, "homingFromFrameZero",
             "it homes from frame zero of its flight, which leaves no straight path to read; set "
             "guidance.straightFor");
    if (uncapped && g->tracking == TRACKING_LIVE)
        warn(w, "liveLockWithoutCap",
             "it has a live lock without a cap, so nothing that the target does after the launch "
             "matters; cap the turn, or set guidance.tracking to snapshot");

    // What lies inside the circle, by more than a touch, is never reached. It counts once a whole
    // body fits there, and only if the weapon can set off with its target to one side.
    float radius_m = figure_turning_radii(weapon).full_m;
    float touch_m = target->radius + weapon->radius_m;
    bool sets_off_wide =
        weapon->launch == LAUNCH_AIM || (figure_most_shots(weapon) > 1 && weapon->spread_deg > 0);
    if (is_launched(weapon) && sets_off_wide && isfinite(radius_m) && radius_m > 2 * touch_m)
        warn(w, "deadZone",
             "it has a dead zone inside its turning circle: a still target in there, up to %.3g "
             "m to one side, is circled and never hit; launch at the target, or tighten the turn",
             2 * radius_m - touch_m);
}

// Positive if the attacker can act before its victim can.
static void add_advantage(const sheet_writer *w, const duel *d) {
    const weapon_settings *weapon = w->weapon;
    if (figure_shots(weapon) > 1) return;
    int32_t last_tick = is_launched(weapon) ? weapon->startup_ticks : d->arrival_tick;
    int32_t free_tick = last_tick + (weapon->recovery_ticks ? weapon->recovery_ticks : 1);
    int32_t even = d->arrival_tick + 1 - free_tick;
    if (weapon->hitstun_ticks)
        add_frames(w, "advantageOnHit", "advantage on hit", even + weapon->hitstun_ticks);
    if (weapon->blockstun_ticks)
        add_frames(w, "advantageOnBlock", "advantage on block", even + weapon->blockstun_ticks);
}

static void add_measured(const sheet_writer *w, const duel *d, const escape *e) {
    char caveat[CAVEAT_BYTES];
    add_number(w, "range", "simulated at", d->range_m, "m");
    if (duel_caveat(d, caveat, sizeof caveat)) warn(w, "notMeasured", "%s", caveat);
    if (d->arrival_tick < 0) return;
    add_frames(w, "hitAfter", "hits a still target after", d->arrival_tick);
    if (figure_shots(w->weapon) > 1) add_number(w, "hits", "shots that hit it", d->still.hits, "");
    add_number(w, "stillDamage", "damage to it, in all", d->still.damage, "");
    add_advantage(w, d);
    add_word(w, "answer", "dodge search", name_of(&escape_answer_names, e->answer));
    if (e->answer == ESCAPE_FOUND)
        add_frames(w, "latestDodge", "a dodge must start within", e->changes[0].tick);
    else
        warn(w, "noDodgeFound", "no dodge was found at %g m within %zu input change%s%s",
             d->range_m, e->covered_changes, e->covered_changes == 1 ? "" : "s",
             e->answer == ESCAPE_UNKNOWN ? ", where the budget ended" : "");
}

void sheet_fill(weapon_sheet *out, const settings *s, const weapon_settings *weapon,
                const body_settings *target, const duel *d, const escape *e) {
    const sheet_writer w = {out, s, weapon};
    bool guided = weapon->guidance.law != LAW_NONE && (is_launched(weapon) || is_rush(weapon));
    out->fact_count = out->warning_count = 0;
    add_word(&w, "kind", "kind", name_of(&weapon_kind_names, weapon->kind));
    add_number(&w, "damage", "damage", weapon->damage, "");
    add_word(&w, "needsLock", "needs a lock",
             weapon->multi_lock.enabled ? "marks" : name_of(&lock_need_names, weapon->needs_lock));
    add_timing(&w);
    if (figure_attacks(weapon)) add_reach(&w);
    add_effects(&w);
    if (guided) add_guidance(&w);
    if (!d) return;
    if (guided) warn_of_guidance(&w, target);
    add_measured(&w, d, e);
}

bool sheet_mixed_cleave(const settings *s, const class_settings *class, warning *out) {
    const char *with_rule[2] = {NULL, NULL};
    uint32_t implied = s->weapon_count < MAX_LOADOUT ? s->weapon_count : MAX_LOADOUT;
    for (uint32_t slot = class->loadout_count ? class->loadout_count : implied; slot-- > 0;) {
        const weapon_settings *weapon =
            &s->weapons[class->loadout_count ? class->loadout[slot] : slot];
        if (is_swung(weapon)) with_rule[weapon->cleave] = weapon->name;
    }
    if (!with_rule[CLEAVE_ONE] || !with_rule[CLEAVE_ALL]) return false;
    out->code = "mixedCleave";
    snprintf(out->text, sizeof out->text,
             "its loadout has mixed cleave rules: %s hits one target and %s hits all, so a player "
             "cannot tell what the lock will do",
             with_rule[CLEAVE_ONE], with_rule[CLEAVE_ALL]);
    return true;
}
