// A tick, as the list of its stages.
#include <stdio.h>
#include <stdlib.h>

#include "ai/minds.h"
#include "ai/npcs.h"
#include "base/prefetch.h"
#include "commands.h"
#include "match/fill.h"
#include "match/match.h"
#include "match/seats.h"
#include "objects/objects.h"
#include "objects/zones.h"
#include "projectiles/flight.h"
#include "projectiles/pool.h"
#include "targeting/aggro.h"
#include "targeting/assist.h"
#include "targeting/lock.h"
#include "weapons/attack.h"
#include "weapons/damage.h"
#include "weapons/pickups.h"
#include "world/effects.h"
#include "world/history.h"
#include "world/output.h"

// The parts that a tick reads a word or two of, each of which would be a wait of its own.
static void prefetch_parts(const world *w) {
    const void *parts[] = {w->ledger,    w->projectiles, w->bursts,  w->npcs,
                           w->published, w->output,      w->hits,    w->acquisition,
                           w->collision, w->clashes,     w->history, w->marks};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) prefetch(parts[i], 1);
    prefetch(&w->match, offsetof(match_state, teams));
    prefetch(&w->settings, offsetof(settings, profiles));
}

// Most actors are of one kind, so the first stands for them all.
static void prefetch_usual_settings(const world *w) {
    const actor *a = w->actors;
    if (!w->slot_count || !a->pub.id) return;
    const settings *s = &w->settings;
    prefetch(&s->classes[a->pub.class_index], offsetof(class_settings, weak_points));
    prefetch(&s->profiles[a->pub.profile], sizeof *s->profiles);
    if (a->pub.weapon < s->weapon_count) prefetch(&s->weapons[a->pub.weapon], sizeof *s->weapons);
}

// What every tick touches of every slot.
static void prefetch_slots(const world *w) {
    prefetch(w->seats, w->slot_count * sizeof *w->seats);
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++)
        prefetch(a, offsetof(actor, fighter.weapons[MAX_LOADOUT / 2]));
    aggro_prefetch(w);
    history_prefetch(w);
    output_prefetch(w);
    objects_prefetch(w);
    zones_prefetch(w);
}

// In a build that defines LOCKON_VALIDATE, whatever steps a world checks it too.
static void validate(const world *w) {
#ifdef LOCKON_VALIDATE
    lockon_error error;
    if (world_validate(w, &error)) return;
    fprintf(stderr, "%s\n", error.message);
    abort();
#else
    (void)w;
#endif
}

void world_step(world *w, const command *commands, size_t count) {
    prefetch_parts(w);
    prefetch_slots(w);
    prefetch_usual_settings(w);
    output_clear_events(w->output);
    commands_stage(w, commands, count);
    projectiles_prefetch(w);
    objects_stand_barriers(w);
    match_begin_stage(w);
    npcs_restart_stage(w);
    if (match_is_paused(w)) {
        locks_stage(w);
        effects_stage(w);
    } else {
        fill_stage(w);
        seats_stage(w);
        npcs_stage(w);
        minds_stage(w);
        movement_stage(w);
        falls_stage(w);
        locks_stage(w);
        facing_stage(w);
        objects_move_stage(w);
        objects_respawn_stage(w);
        pickups_stage(w);
        attacks_stage(w);
        objects_stand_barriers(w);
        projectiles_stage(w);
        damage_stage(w);
        effects_stage(w);
        objects_age_stage(w);
        deaths_stage(w);
        zones_stage(w);
        settle_stage(w);
        w->clock++;
    }
    match_end_stage(w);
    history_stage(w);
    publish_stage(w);
    w->tick++;
    validate(w);
}
