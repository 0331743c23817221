#include "stream/stream_names.h"

#include <string.h>

#include "base/text.h"

// ROLL_CAPACITY if it is not there. The newest come first, since they are asked for most.
static size_t roll_find(const roll *r, lockon_id id) {
    for (size_t back = 1; back <= r->added && back <= ROLL_CAPACITY; back++) {
        size_t at = (r->added - back) % ROLL_CAPACITY;
        if (r->ids[at] == id) return at;
    }
    return ROLL_CAPACITY;
}

static void roll_set(roll *r, lockon_id id, const char name[LOCKON_NAME_BYTES]) {
    if (id == 0) return;
    size_t at = roll_find(r, id);
    if (at == ROLL_CAPACITY) at = r->added++ % ROLL_CAPACITY;
    r->ids[at] = id;
    memcpy(r->names[at], name, LOCKON_NAME_BYTES);
}

static const char *roll_name(const roll *r, lockon_id id) {
    size_t at = roll_find(r, id);
    return at < ROLL_CAPACITY ? r->names[at] : NULL;
}

static void learn_arena(stream_names *n, const stream_arena *arena) {
    n->tick_rate = arena->tick_rate;
    for (size_t i = 0; i < MAX_TEAMS; i++)
        text_copy(n->teams[i], LOCKON_NAME_BYTES,
                  i < arena->team_count ? arena->teams[i].name : "");
    for (size_t i = 0; i < MAX_WEAPONS; i++)
        text_copy(n->weapons[i], LOCKON_NAME_BYTES,
                  i < arena->weapon_count ? arena->weapons[i].name : "");
    for (size_t i = 0; i < MAX_PROFILES; i++)
        text_copy(n->profiles[i], LOCKON_NAME_BYTES,
                  i < arena->profile_count ? arena->profiles[i].name : "");
    for (size_t i = 0; i < MAX_CLASSES; i++)
        text_copy(n->classes[i], LOCKON_NAME_BYTES,
                  i < arena->class_count ? arena->classes[i].name : "");
    for (size_t i = 0; i < MAX_EFFECTS; i++)
        text_copy(n->effects[i], LOCKON_NAME_BYTES,
                  i < arena->effect_count ? arena->effects[i].name : "");
    for (size_t i = 0; i < MAX_OBJECT_DESIGNS; i++)
        text_copy(n->objects[i], LOCKON_NAME_BYTES,
                  i < arena->object_count ? arena->objects[i].name : "");
}

void stream_names_learn(stream_names *n, const stream_frame *frame) {
    if (frame->kind == STREAM_ARENA) {
        learn_arena(n, &frame->arena);
    } else if (frame->kind == STREAM_MATCH) {
        for (size_t i = 0; i < frame->match.player_count; i++) {
            const lockon_player *player = &frame->match.players[i];
            roll_set(&n->players, player->id, player->name);
            roll_set(&n->actors, player->actor_id, player->name);
        }
    } else if (frame->kind == STREAM_EVENT) {
        const lockon_event *event = &frame->event.event;
        if (event->type != LOCKON_EVENT_JOINED && event->type != LOCKON_EVENT_SPAWNED) return;
        roll_set(&n->players, event->player_id, event->name);
        roll_set(&n->actors, event->actor_id, event->name);
    }
}

static const char *listed(const char (*names)[LOCKON_NAME_BYTES], size_t count, size_t index) {
    return index < count && names[index][0] ? names[index] : NULL;
}

const char *stream_team_name(const stream_names *n, uint32_t team) {
    return team == LOCKON_NO_TEAM ? NULL : listed(n->teams, MAX_TEAMS, team - 1);
}

const char *stream_weapon_name(const stream_names *n, uint32_t weapon) {
    return listed(n->weapons, MAX_WEAPONS, weapon);
}

const char *stream_class_name(const stream_names *n, uint32_t class_index) {
    return listed(n->classes, MAX_CLASSES, class_index);
}

const char *stream_profile_name(const stream_names *n, uint32_t profile) {
    return listed(n->profiles, MAX_PROFILES, profile);
}

const char *stream_effect_name(const stream_names *n, uint32_t effect) {
    return effect == NO_EFFECT ? NULL : listed(n->effects, MAX_EFFECTS, effect - 1);
}

const char *stream_object_name(const stream_names *n, uint32_t object) {
    return object == NO_OBJECT ? NULL : listed(n->objects, MAX_OBJECT_DESIGNS, object - 1);
}

const char *stream_player_name(const stream_names *n, lockon_id player_id) {
    return roll_name(&n->players, player_id);
}

const char *stream_actor_name(const stream_names *n, lockon_id actor_id) {
    return roll_name(&n->actors, actor_id);
}
