// The calls of admin.h that only look.
#include "arena/admin.h"
#include "directory.h"

host_census host_take_census(const host *h) {
    host_census census = {.connections = h->guests.count,
                          .spectators = h->context.spectators,
                          .arenas = h->arena_count};
    for (const arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        census.seats += seats_limit(&a->seating);
        census.used_seats += a->seating.used;
        if (a->seating.used > 0) census.players += seats_count(&a->seating, SEAT_TAKEN);
        census.narrow_links += room_narrow_links(a->room);
        census.matches += a->match.id[0] != '\0';
        census.bookings += a->match.booked;
        if (a->match.world) census.projectiles += (uint32_t)world_projectile_count(a->match.world);
        feed_counts held = feed_count(a->feed);
        census.feed_held_bytes += held.held_bytes;
        census.feed_skipped_ticks += held.skipped_ticks;
    }
    return census;
}

bool host_is_admitted(const host *h, uint32_t connection) {
    return connection < h->guests.capacity && h->guests.all[connection].admitted;
}

arena_status host_arena_status(const host *h, uint32_t arena_number) {
    const arena *a = &h->arenas[arena_number - 1];
    return (arena_status){.name = a->name,
                          .match_id = a->match.id,
                          .airtime = &a->airtime,
                          .tick = h->context.tick,
                          .size = a->seating.size,
                          .spectators = a->spectators,
                          .booked = a->match.booked,
                          .setup = a->tuning,
                          .world = a->match.world};
}

bool host_seat_status(const host *h, uint32_t arena_number, uint32_t index, seat_status *out) {
    const arena *a = &h->arenas[arena_number - 1];
    const seat *s = &a->seating.seats[index];
    if (s->state == SEAT_FREE) return false;
    *out = (seat_status){.stats = seat_stats(&a->seating, s)};
    if (s->guest) {
        out->ip = s->guest->ip;
        out->link = room_read_link(&s->guest->member);
    }
    return true;
}
