// Players coming and going.
#ifndef SIM_SEATS_H
#define SIM_SEATS_H

#include "world/state.h"

void seat_join(world *w, lockon_id player_id, const join_command *join);
void seat_leave(world *w, uint32_t slot, bool hold); // which may be a death
void seat_choose(world *w, seat *s, const lockon_preferences *preferences, int32_t class_index);

// Seats an enemy, with no life yet and none to come until seat_spawn. Returns its slot.
uint32_t seat_enemy(world *w, uint32_t number, const char *name, uint32_t team,
                    uint32_t class_index);

// Takes a server-run player out of the world, with no death.
void seat_dismiss(world *w, uint32_t slot);

// Seats a filler, whose lives then come as a person's do. It takes over the wait of one who left.
void seat_filler(world *w, uint32_t team, uint32_t class_index);

// Those who have a seat, or only those of them who are present.
uint32_t seats_count_people(const world *w, bool present);

uint64_t seat_hash(uint64_t hash, const seat *s);

// Respawns those who are due, and frees the seats that have been held long enough.
void seats_stage(world *w);

#endif
