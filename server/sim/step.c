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
#include "targeting/aggro.h"
#include "targeting/assist.h"
#include "targeting/lock.h"
#include "weapons/attack.h"
#include "weapons/damage.h"
#include "weapons/pickups.h"
#include "world/effects.h"
#include "world/history.h"
#include "world/output.h"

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
    prefetch_slots(w);
    output_clear_events(w->output);
    commands_stage(w, commands, count);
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
