#include "wire/welcome.h"

#include <string.h>

#include "attack_row.h"
#include "schema/tables.h"

#define DESCRIBED arena_summary
static const schema_member rules_members[] = {
    {MEMBER(mode, "mode", ENUM(game_mode_names))},
    {MEMBER(friendly_fire, "friendlyFire", BOOL)},
    {MEMBER(devices_differ, "devicesDiffer", BOOL)},
    {MEMBER(max_rewind_ticks, "maxRewind", DURATION)},
    {MEMBER(max_interpolation_ticks, "maxInterpolation", DURATION)},
    {MEMBER(camera_height_m, "cameraHeight", FLOAT)},
};
static const schema rules_schema = {SCHEMA(rules_members), .on_wire = true};
#undef DESCRIBED

#define DESCRIBED class_summary
static const schema_member class_members[] = {
    {MEMBER(name, "name", TEXT)},           {MEMBER(playable, "playable", BOOL)},
    {MEMBER(health, "health", FLOAT)},      {MEMBER(body.radius, "radius", FLOAT)},
    {MEMBER(body.height, "height", FLOAT)}, {MEMBER(body.eye, "eye", FLOAT)},
};
static const schema class_schema = {SCHEMA(class_members), .on_wire = true};
#undef DESCRIBED

#define DESCRIBED movement_settings
#define MEMBER_float MEMBER_FLOAT
#define MEMBER_int32_t MEMBER_COUNT
#define MOVEMENT_MEMBER(type, name) {MEMBER(name, #name, type)},
static const schema_member movement_members[] = {MOVEMENT_SETTINGS(MOVEMENT_MEMBER)};
static const schema movement_schema = {SCHEMA(movement_members), .on_wire = true};
#undef DESCRIBED

#define DESCRIBED weak_point
static const schema_member weak_point_members[] = {
    {MEMBER(name, "name", TEXT)},        {MEMBER(offset_m.x, "ahead", FLOAT)},
    {MEMBER(offset_m.y, "up", FLOAT)},   {MEMBER(offset_m.z, "right", FLOAT)},
    {MEMBER(radius_m, "radius", FLOAT)}, {MEMBER(damage_scale, "damageScale", FLOAT)},
    {MEMBER(health, "health", FLOAT)},
};
static const schema weak_point_schema = {SCHEMA(weak_point_members), .on_wire = true};
#undef DESCRIBED

#define DESCRIBED weapon_summary
static const schema_member weapon_members[] = {WEAPON_TABLE(MESSAGE_MEMBER)};
static const schema weapon_schema = {SCHEMA(weapon_members), .on_wire = true, .required = 19};
#undef DESCRIBED

#define DESCRIBED lockon_effect
static const schema_member effect_members[] = {EFFECT_TABLE(MESSAGE_MEMBER)};
static const schema effect_schema = {SCHEMA(effect_members), .on_wire = true};
#undef DESCRIBED

#define DESCRIBED targeting_profile
static const schema_member profile_members[] = {
    {MEMBER(name, "name", TEXT)},
    {MEMBER(targets, "targets", ENUM(target_mask_names))},
    {MEMBER(range_min_m, "rangeMin", FLOAT)},
    {MEMBER(range_max_m, "rangeMax", LIMIT)},
    {MEMBER(flyer_range_m, "flyerRange", LIMIT)},
    {MEMBER(break_range_m, "breakRange", LIMIT)},
    {MEMBER(cone.horizontal_deg, "coneHorizontal", FLOAT)},
    {MEMBER(cone.vertical_deg, "coneVertical", FLOAT)},
    {MEMBER(precision_cone.horizontal_deg, "precisionConeHorizontal", FLOAT)},
    {MEMBER(precision_cone.vertical_deg, "precisionConeVertical", FLOAT)},
    {MEMBER(hold_cone.horizontal_deg, "holdConeHorizontal", FLOAT)},
    {MEMBER(hold_cone.vertical_deg, "holdConeVertical", FLOAT)},
    {MEMBER(sight, "sight", ENUM(sight_rule_names))},
    {MEMBER(viewpoint, "viewpoint", ENUM(viewpoint_names))},
    {MEMBER(camera_distance_m, "cameraDistance", FLOAT)},
    {MEMBER(soft, "soft", ENUM(soft_rule_names))},
    {MEMBER(hard_lock, "hardLock", BOOL)},
    {MEMBER(lock_ticks, "lockTime", DURATION)},
    {MEMBER(occlusion_grace_ticks, "occlusionGrace", DURATION)},
    {MEMBER(smoke_grace_ticks, "smokeGrace", DURATION)},
    {MEMBER(weights.distance, "distanceWeight", FLOAT)},
    {MEMBER(weights.facing, "facingWeight", FLOAT)},
    {MEMBER(weights.threat, "threatWeight", FLOAT)},
    {MEMBER(weights.damage, "damageWeight", FLOAT)},
    {MEMBER(near_distance_m, "nearDistance", FLOAT)},
    {MEMBER(look_override, "lookOverride", FLOAT)},
    {MEMBER(assist.turn_rate_deg_s, "turnRate", FLOAT)},
    {MEMBER(assist.attack_yaw_deg, "attackYaw", FLOAT)},
    {MEMBER(assist.soft_bias, "softBias", FLOAT)},
    {MEMBER(assist.soft_bias_max_deg, "softBiasMax", FLOAT)},
    {MEMBER(assist.strafe, "strafe", FLOAT)},
    {MEMBER(by_device[LOCKON_DEVICE_GAMEPAD], "gamepad", INDEX(MAX_PROFILES))},
    {MEMBER(by_device[LOCKON_DEVICE_MOUSE], "mouse", INDEX(MAX_PROFILES))},
    {MEMBER(by_device[LOCKON_DEVICE_TOUCH], "touch", INDEX(MAX_PROFILES))},
};
static const schema profile_schema = {SCHEMA(profile_members), .on_wire = true};
#undef DESCRIBED

static void write_class(pack_writer *w, const class_summary *c) {
    pack_array(w, 4);
    schema_pack_array(w, &class_schema, c);
    pack_array(w, c->loadout_count);
    for (uint32_t i = 0; i < c->loadout_count; i++) pack_int(w, c->loadout[i]);
    schema_pack_array(w, &movement_schema, &c->movement);
    pack_array(w, c->weak_point_count);
    for (uint32_t i = 0; i < c->weak_point_count; i++)
        schema_pack_array(w, &weak_point_schema, &c->weak_points[i]);
}

// Opens an array of at most `limit` values. A longer one fails, and counts as empty.
static pack_reader read_list(pack_reader *r, size_t limit, uint32_t *count) {
    pack_reader list = read_array(r);
    if (read_left(&list) > limit) read_fail(r);
    *count = read_ok(r) ? (uint32_t)read_left(&list) : 0;
    return list;
}

static void read_class(pack_reader *classes, class_summary *c) {
    pack_reader r = read_array(classes);
    schema_read_array(&r, &class_schema, c);
    pack_reader list = read_list(&r, MAX_LOADOUT, &c->loadout_count);
    for (uint32_t i = 0; i < c->loadout_count; i++)
        c->loadout[i] = (uint8_t)read_int(&list, 0, MAX_WEAPONS - 1);
    schema_read_array(&r, &movement_schema, &c->movement);
    list = read_list(&r, MAX_WEAK_POINTS, &c->weak_point_count);
    for (uint32_t i = 0; i < c->weak_point_count; i++)
        schema_read_array(&list, &weak_point_schema, &c->weak_points[i]);
}

static void read_profile(pack_reader *profiles, targeting_profile *p) {
    *p = (targeting_profile){.in_wind_up = -1, .in_precision = -1};
    for (int mode = 0; mode < GAME_MODE_COUNT; mode++) p->by_mode[mode] = -1;
    schema_read_array(profiles, &profile_schema, p);
}

static void write_effects_and_objects(pack_writer *w, const arena_summary *summary) {
    pack_array(w, summary->effect_count);
    for (uint32_t i = 0; i < summary->effect_count; i++)
        schema_pack_array(w, &effect_schema, &summary->effects[i]);
    pack_array(w, summary->object_count);
    for (uint32_t i = 0; i < summary->object_count; i++) pack_text(w, summary->objects[i]);
}

static void read_effects_and_objects(pack_reader *r, arena_summary *summary) {
    pack_reader list = read_list(r, MAX_EFFECTS, &summary->effect_count);
    for (uint32_t i = 0; i < summary->effect_count; i++)
        schema_read_array(&list, &effect_schema, &summary->effects[i]);
    list = read_list(r, MAX_OBJECT_DESIGNS, &summary->object_count);
    for (uint32_t i = 0; i < summary->object_count; i++)
        read_text(&list, summary->objects[i], sizeof summary->objects[i]);
}

void arena_summary_write(pack_writer *w, const arena_summary *summary) {
    bool goes_on = summary->effect_count || summary->object_count || summary->describes_attacks;
    pack_array(w, goes_on ? 7 + summary->describes_attacks : 5);
    schema_pack_array(w, &rules_schema, summary);
    pack_array(w, summary->team_count);
    for (uint32_t i = 0; i < summary->team_count; i++) pack_text(w, summary->teams[i]);
    pack_array(w, summary->class_count);
    for (uint32_t i = 0; i < summary->class_count; i++) write_class(w, &summary->classes[i]);
    pack_array(w, summary->weapon_count);
    for (uint32_t i = 0; i < summary->weapon_count; i++)
        schema_pack_array(w, &weapon_schema, &summary->weapons[i]);
    pack_array(w, summary->profile_count);
    for (uint32_t i = 0; i < summary->profile_count; i++)
        schema_pack_array(w, &profile_schema, &summary->profiles[i]);
    if (goes_on) write_effects_and_objects(w, summary);
    if (!summary->describes_attacks) return;
    pack_array(w, summary->weapon_count);
    for (uint32_t i = 0; i < summary->weapon_count; i++) attack_row_write(w, &summary->attacks[i]);
}

static void read_attacks(pack_reader *r, arena_summary *summary) {
    uint32_t count;
    pack_reader list = read_list(r, MAX_WEAPONS, &count);
    summary->describes_attacks = count && count == summary->weapon_count;
    for (uint32_t i = 0; i < summary->weapon_count; i++)
        attack_row_read(summary->describes_attacks ? &list : NULL, &summary->weapons[i],
                        &summary->attacks[i]);
}

static void read_summary(pack_reader *message, arena_summary *summary) {
    pack_reader r = read_array(message);
    schema_read_array(&r, &rules_schema, summary);
    pack_reader list = read_list(&r, MAX_TEAMS, &summary->team_count);
    for (uint32_t i = 0; i < summary->team_count; i++)
        read_text(&list, summary->teams[i], sizeof summary->teams[i]);
    list = read_list(&r, MAX_CLASSES, &summary->class_count);
    for (uint32_t i = 0; i < summary->class_count; i++) read_class(&list, &summary->classes[i]);
    list = read_list(&r, MAX_WEAPONS, &summary->weapon_count);
    for (uint32_t i = 0; i < summary->weapon_count; i++) {
        summary->weapons[i] = (weapon_summary){0};
        schema_read_array(&list, &weapon_schema, &summary->weapons[i]);
    }
    list = read_list(&r, MAX_PROFILES, &summary->profile_count);
    for (uint32_t i = 0; i < summary->profile_count; i++)
        read_profile(&list, &summary->profiles[i]);
    read_effects_and_objects(&r, summary);
    read_attacks(&r, summary);
}

void welcome_write(pack_writer *w, const welcome_message *welcome, byte_span packed_summary) {
    message_begin(w, MESSAGE_WELCOME, 6);
    pack_int(w, welcome->arena);
    pack_int(w, welcome->player_id);
    pack_int(w, welcome->tick_rate);
    pack_int(w, welcome->snapshot_ticks);
    pack_array(w, 3);
    pack_bytes(w, welcome->map.hash, sizeof welcome->map.hash);
    pack_int(w, welcome->map.file_bytes);
    pack_int(w, welcome->map.package_bytes);
    pack_raw(w, packed_summary.bytes, packed_summary.size);
}

bool welcome_read(pack_reader *r, welcome_message *welcome, arena_summary *summary) {
    welcome->arena = read_u32(r);
    welcome->player_id = read_u32(r);
    welcome->tick_rate = (uint32_t)read_int(r, MIN_TICK_RATE, MAX_TICK_RATE);
    welcome->snapshot_ticks = (uint32_t)read_int(r, 1, MAX_TICK_RATE);
    pack_reader offer = read_array(r);
    byte_span hash = read_bytes(&offer, MAP_HASH_BYTES);
    if (hash.size != MAP_HASH_BYTES) read_fail(r);
    memcpy(welcome->map.hash, hash.bytes, hash.size);
    welcome->map.file_bytes = (uint32_t)read_int(&offer, 0, MAX_MAP_BYTES);
    welcome->map.package_bytes = (uint32_t)read_int(&offer, 0, welcome->map.file_bytes);
    read_summary(r, summary);
    return read_ok(r);
}
