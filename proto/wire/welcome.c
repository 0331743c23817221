#include "wire/welcome.h"

#include <float.h>
#include <string.h>

// Each struct of the summary travels as an array of these, in order. One list serves both ways.
typedef enum field_type { FIELD_END, FIELD_TEXT, FIELD_BOOL, FIELD_INT, FIELD_FLOAT } field_type;

typedef struct field {
    field_type type;
    size_t offset;
    int32_t min, max; // of an integer, which is an int32_t or an enum
} field;

// Prediction adds durations together, so a server's are cut to what cannot overflow: some weeks.
enum { MOST_COUNT = INT32_MAX / 8 };

_Static_assert(sizeof(weapon_kind) == sizeof(int32_t), "enums are stored as int32_t");

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXT(member) {FIELD_TEXT, offsetof(OWNER, member), 0, 0},
#define BOOL(member) {FIELD_BOOL, offsetof(OWNER, member), 0, 0},
#define FLOAT(member) {FIELD_FLOAT, offsetof(OWNER, member), 0, 0},
#define INT(member, min, max) {FIELD_INT, offsetof(OWNER, member), min, max},
#define COUNT(member) INT(member, -1, INT32_MAX)
#define ENUM(member) INT(member, 0, UINT8_MAX)
#define END \
    { FIELD_END, 0, 0, 0 }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
#define OWNER arena_summary
static const field rule_fields[] = {
    ENUM(mode) BOOL(friendly_fire) BOOL(devices_differ) COUNT(max_rewind_ticks)
    COUNT(max_interpolation_ticks) FLOAT(camera_height_m) END};
#undef OWNER

#define OWNER class_summary
static const field class_fields[] = {
    TEXT(name) BOOL(playable) FLOAT(health) FLOAT(body.radius) FLOAT(body.height) FLOAT(body.eye)
    END};
#undef OWNER

#define OWNER movement_settings
#define MOVEMENT_float(name) FLOAT(name)
#define MOVEMENT_int32_t(name) COUNT(name)
#define MOVEMENT_FIELD(type, name) MOVEMENT_##type(name)
static const field movement_fields[] = {MOVEMENT_SETTINGS(MOVEMENT_FIELD) END};
#undef OWNER

#define OWNER weak_point
static const field weak_point_fields[] = {
    TEXT(name) FLOAT(offset_m.x) FLOAT(offset_m.y) FLOAT(offset_m.z) FLOAT(radius_m)
    FLOAT(damage_scale) FLOAT(health) END};
#undef OWNER

#define OWNER weapon_summary
static const field weapon_fields[] = {
    TEXT(name) ENUM(kind) ENUM(needs_lock) INT(profile, -1, MAX_PROFILES - 1) FLOAT(damage)
    FLOAT(range_m) FLOAT(speed_m_s) FLOAT(radius_m) COUNT(lifetime_ticks) COUNT(startup_ticks)
    COUNT(recovery_ticks) COUNT(cooldown_ticks) COUNT(reload_ticks) COUNT(magazine)
    FLOAT(meter_cost) FLOAT(gravity_m_s2) COUNT(snapshot_ticks) END};
#undef OWNER

#define OWNER targeting_profile
static const field profile_fields[] = {
    TEXT(name) ENUM(targets) FLOAT(range_min_m) FLOAT(range_max_m) FLOAT(flyer_range_m)
    FLOAT(break_range_m) FLOAT(cone.horizontal_deg) FLOAT(cone.vertical_deg)
    FLOAT(precision_cone.horizontal_deg) FLOAT(precision_cone.vertical_deg)
    FLOAT(hold_cone.horizontal_deg) FLOAT(hold_cone.vertical_deg) ENUM(sight) ENUM(viewpoint)
    FLOAT(camera_distance_m) ENUM(soft) BOOL(hard_lock) COUNT(lock_ticks)
    COUNT(occlusion_grace_ticks) COUNT(smoke_grace_ticks) FLOAT(weights.distance)
    FLOAT(weights.facing) FLOAT(weights.threat) FLOAT(weights.damage) FLOAT(near_distance_m)
    FLOAT(look_override) FLOAT(assist.turn_rate_deg_s) FLOAT(assist.attack_yaw_deg)
    FLOAT(assist.soft_bias) FLOAT(assist.soft_bias_max_deg) FLOAT(assist.strafe)
    INT(by_device[LOCKON_DEVICE_GAMEPAD], -1, MAX_PROFILES - 1)
    INT(by_device[LOCKON_DEVICE_MOUSE], -1, MAX_PROFILES - 1)
    INT(by_device[LOCKON_DEVICE_TOUCH], -1, MAX_PROFILES - 1) END};
#undef OWNER
// clang-format on

static void write_struct(pack_writer *w, const field *fields, const void *from) {
    size_t count = 0;
    while (fields[count].type != FIELD_END) count++;
    pack_array(w, count);
    for (const field *f = fields; f->type != FIELD_END; f++) {
        const void *member = (const char *)from + f->offset;
        int32_t integer;
        switch (f->type) {
        case FIELD_TEXT: pack_text(w, member); break;
        case FIELD_BOOL: pack_bool(w, *(const bool *)member); break;
        case FIELD_FLOAT: // "unlimited" is infinite in the settings, and the wire is finite
            pack_float(w, float_clamp(*(const float *)member, -FLT_MAX, FLT_MAX));
            break;
        default: memcpy(&integer, member, sizeof integer); pack_int(w, integer);
        }
    }
}

static void read_struct(pack_reader *outer, const field *fields, void *to) {
    pack_reader r = read_array(outer);
    for (const field *f = fields; f->type != FIELD_END; f++) {
        void *member = (char *)to + f->offset;
        int32_t integer;
        switch (f->type) {
        case FIELD_TEXT: read_text(&r, member, LOCKON_NAME_BYTES); break;
        case FIELD_BOOL: *(bool *)member = read_bool(&r); break;
        case FIELD_FLOAT: *(float *)member = read_float(&r); break;
        default:
            integer = (int32_t)read_int(&r, f->min, f->max);
            if (integer > MOST_COUNT) integer = MOST_COUNT;
            memcpy(member, &integer, sizeof integer);
        }
    }
}

static void write_class(pack_writer *w, const class_summary *c) {
    pack_array(w, 4);
    write_struct(w, class_fields, c);
    pack_array(w, c->loadout_count);
    for (uint32_t i = 0; i < c->loadout_count; i++) pack_int(w, c->loadout[i]);
    write_struct(w, movement_fields, &c->movement);
    pack_array(w, c->weak_point_count);
    for (uint32_t i = 0; i < c->weak_point_count; i++)
        write_struct(w, weak_point_fields, &c->weak_points[i]);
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
    read_struct(&r, class_fields, c);
    pack_reader list = read_list(&r, MAX_LOADOUT, &c->loadout_count);
    for (uint32_t i = 0; i < c->loadout_count; i++)
        c->loadout[i] = (uint8_t)read_int(&list, 0, MAX_WEAPONS - 1);
    read_struct(&r, movement_fields, &c->movement);
    list = read_list(&r, MAX_WEAK_POINTS, &c->weak_point_count);
    for (uint32_t i = 0; i < c->weak_point_count; i++)
        read_struct(&list, weak_point_fields, &c->weak_points[i]);
}

static void read_profile(pack_reader *profiles, targeting_profile *p) {
    *p = (targeting_profile){.in_wind_up = -1, .in_precision = -1};
    for (int mode = 0; mode < GAME_MODE_COUNT; mode++) p->by_mode[mode] = -1;
    read_struct(profiles, profile_fields, p);
}

void arena_summary_write(pack_writer *w, const arena_summary *summary) {
    pack_array(w, 5);
    write_struct(w, rule_fields, summary);
    pack_array(w, summary->team_count);
    for (uint32_t i = 0; i < summary->team_count; i++) pack_text(w, summary->teams[i]);
    pack_array(w, summary->class_count);
    for (uint32_t i = 0; i < summary->class_count; i++) write_class(w, &summary->classes[i]);
    pack_array(w, summary->weapon_count);
    for (uint32_t i = 0; i < summary->weapon_count; i++)
        write_struct(w, weapon_fields, &summary->weapons[i]);
    pack_array(w, summary->profile_count);
    for (uint32_t i = 0; i < summary->profile_count; i++)
        write_struct(w, profile_fields, &summary->profiles[i]);
}

static void read_summary(pack_reader *message, arena_summary *summary) {
    pack_reader r = read_array(message);
    read_struct(&r, rule_fields, summary);
    pack_reader list = read_list(&r, MAX_TEAMS, &summary->team_count);
    for (uint32_t i = 0; i < summary->team_count; i++)
        read_text(&list, summary->teams[i], sizeof summary->teams[i]);
    list = read_list(&r, MAX_CLASSES, &summary->class_count);
    for (uint32_t i = 0; i < summary->class_count; i++) read_class(&list, &summary->classes[i]);
    list = read_list(&r, MAX_WEAPONS, &summary->weapon_count);
    for (uint32_t i = 0; i < summary->weapon_count; i++)
        read_struct(&list, weapon_fields, &summary->weapons[i]);
    list = read_list(&r, MAX_PROFILES, &summary->profile_count);
    for (uint32_t i = 0; i < summary->profile_count; i++)
        read_profile(&list, &summary->profiles[i]);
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
