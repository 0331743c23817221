#include "arena.h"

#include <assert.h>
#include <stdlib.h>

#include "base/text.h"

enum { PROJECTILES_A_SEAT = 32, LEAST_PROJECTILES = 512 };
_Static_assert(PROJECTILES_A_SEAT *MAX_PLAYERS <= MAX_PROJECTILES, "every size must be playable");

bool arena_init(arena *a, const arena_plan *plan, feed_plan feed_base) {
    text_copy(a->name, sizeof a->name, plan->name ? plan->name : "");
    a->seating.host = a->host;
    a->seating.size = plan->size;
    a->booked_only = plan->booked_only;
    a->last_ids = plan->last_ids;
    a->projectile_capacity = plan->projectile_capacity;
    if (a->projectile_capacity == 0) {
        uint32_t by_size = PROJECTILES_A_SEAT * a->seating.size;
        a->projectile_capacity = by_size > LEAST_PROJECTILES ? by_size : LEAST_PROJECTILES;
    }
    rotation_assign(&a->rotation, &plan->rotation);
    feed_base.tick_rate = a->host->tick_rate;
    feed_base.inspect = plan->inspect;
    a->feed = feed_create(&feed_base);
    a->room = room_create(&(room_plan){.hub = &a->host->hub,
                                       .arena = a->number,
                                       .player_capacity = a->seating.size,
                                       .tick_rate = a->host->tick_rate,
                                       .screen = referee_screen,
                                       .context = a});
    a->seating.seats = calloc(a->seating.size, sizeof *a->seating.seats);
    setup *first = a->rotation.setups[0];
    return a->feed && a->room && a->seating.seats && arena_set_setup(a, first, first);
}

void arena_free(arena *a) {
    assert(!a->match.world);
    if (a->room) room_destroy(a->room);
    if (a->feed) feed_destroy(a->feed);
    free(a->seating.seats);
    free(a->seating.leavers);
    setup_release(a->terrain);
    setup_release(a->tuning);
    airtime_free(&a->airtime);
    rotation_clear(&a->rotation);
}

bool arena_set_setup(arena *a, setup *terrain, setup *tuning) {
    const served_map *served = terrain->served;
    // Even for the same setups, since a welcome has some of the network's settings too.
    if (!room_set_setup(a->room, &tuning->settings, &served->package)) return false;
    scene shown = {a->number, a->name, &tuning->settings, &served->sketch};
    if (!a->terrain || a->terrain->served != served) {
        feed_set_scene(a->feed, &shown);
    } else if (a->tuning != tuning) {
        feed_retune(a->feed, &shown);
    }
    setup_retain(terrain);
    setup_retain(tuning);
    setup_release(a->terrain);
    setup_release(a->tuning);
    a->terrain = terrain;
    a->tuning = tuning;
    a->seating.rules = &tuning->settings;
    a->seating.withdrawn_classes = terrain->withdrawn_classes;
    return true;
}
