#include "sim/settings.h"

#include <string.h>

static int find_name(const char *first_name, size_t stride, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (!strcmp(first_name + i * stride, name)) return (int)i;
    }
    return -1;
}

#define FIND_NAME(array, count, wanted) \
    find_name((const char *)(array) + ((array)->name - (const char *)(array)), sizeof *(array), \
              count, wanted)

int settings_find_team(const settings *s, const char *name) {
    int index = FIND_NAME(s->match.teams, s->match.team_count, name);
    return index < 0 ? -1 : index + 1;
}

int settings_find_class(const settings *s, const char *name) {
    return FIND_NAME(s->classes, s->class_count, name);
}

int settings_find_weapon(const settings *s, const char *name) {
    return FIND_NAME(s->weapons, s->weapon_count, name);
}

const char *settings_team_name(const settings *s, uint32_t team) {
    return team >= 1 && team <= s->match.team_count ? s->match.teams[team - 1].name : "";
}

uint32_t settings_default_class(const settings *s) {
    for (uint32_t i = 0; i < s->class_count; i++) {
        if (s->classes[i].playable) return i;
    }
    return 0;
}

static uint32_t protections_of(const lockon_effect *effect) {
    bool cloaks = effect->flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED);
    bool shields = effect->shield > 0 || effect->damage_taken_scale < 1 ||
                   effect->flags & LOCKON_FLAG_INVULNERABLE;
    return (cloaks ? COUNTERMEASURE_CLOAK : 0) | (shields ? COUNTERMEASURE_SHIELD : 0);
}

static object_traits traits_of_object(const settings *s, uint32_t number) {
    return number ? *object_kind_traits(s->objects[number - 1].kind) : (object_traits){0};
}

uint32_t settings_countermeasures(const settings *s, const weapon_settings *weapon) {
    uint32_t found = weapon->use_effect ? protections_of(&s->effects[weapon->use_effect - 1]) : 0;
    if (weapon->hit_effect && s->effects[weapon->hit_effect - 1].flags & LOCKON_FLAG_JAMMED)
        found |= COUNTERMEASURE_JAM;
    object_traits dropped = traits_of_object(s, weapon->use_object);
    if (dropped.lures) found |= COUNTERMEASURE_DECOY;
    if (dropped.hides) found |= COUNTERMEASURE_SCREEN;
    if (weapon_kind_traits(weapon->kind)->launches && traits_of_object(s, weapon->end_object).hides)
        found |= COUNTERMEASURE_BLIND;
    return found;
}

uint32_t settings_seat_limit(const settings *s) {
    return settings_mode(s)->seats ? settings_mode(s)->seats : MAX_PLAYERS;
}

uint32_t settings_fill(const settings *s) {
    return s->match.fill < settings_seat_limit(s) ? s->match.fill : settings_seat_limit(s);
}

static bool devices_count(const settings *s) {
    return !settings_is_pvp(s) || s->rules.device_profiles_in_pvp;
}

static int32_t profile_or(int32_t profile, int32_t fallback) {
    return profile >= 0 ? profile : fallback;
}

uint32_t settings_profile_for(const settings *s, uint32_t class_index, uint32_t weapon,
                              lockon_device device) {
    int32_t profile = profile_or(s->classes[class_index].profile, profile_or(s->match.profile, 0));
    if (weapon < s->weapon_count) profile = profile_or(s->weapons[weapon].profile, profile);
    profile = profile_or(s->profiles[profile].by_mode[s->match.mode], profile);
    if (devices_count(s)) profile = profile_or(s->profiles[profile].by_device[device], profile);
    return (uint32_t)profile;
}

bool settings_devices_differ(const settings *s) {
    for (uint32_t c = 0; c < s->class_count; c++) {
        for (uint32_t weapon = 0; weapon <= s->weapon_count; weapon++) {
            uint32_t first = settings_profile_for(s, c, weapon, LOCKON_DEVICE_GAMEPAD);
            for (int device = 1; device < DEVICE_COUNT; device++) {
                if (settings_profile_for(s, c, weapon, (lockon_device)device) != first) return true;
            }
        }
    }
    return false;
}

int settings_find_enemy(const settings *s, const char *name) {
    for (uint32_t i = 0; i < s->npc_count; i++) {
        if (strcmp(s->npcs[i].name, name) == 0) return (int)i;
    }
    return -1;
}

int settings_find_effect(const settings *s, const char *name) {
    for (uint32_t i = 0; i < s->effect_count; i++) {
        if (strcmp(s->effects[i].name, name) == 0) return (int)i;
    }
    return -1;
}

int settings_find_object(const settings *s, const char *name) {
    for (uint32_t i = 0; i < s->object_count; i++) {
        if (strcmp(s->objects[i].name, name) == 0) return (int)i;
    }
    return -1;
}
