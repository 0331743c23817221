// Commands as a replay stores them: [type, playerId, fields...], with floats bit for bit.
#include <string.h>

#include "format.h"
#include "schema/record.h"

#define RECORD lockon_preferences
static const record_field preference_fields[] = {
    {FIELD("device", U32, device), .max = LOCKON_DEVICE_TOUCH},
    {FIELD("hardLockOff", BOOL, hard_lock_off)},
    {FIELD("holdToLock", BOOL, hold_to_lock)},
    {FIELD("assistReduction", FLOAT, assist_reduction)},
};
static const record_type preferences_type = RECORD_TYPE(preference_fields);
#undef RECORD

#define RECORD command
static const record_field join_fields[] = {
    {FIELD("name", TEXT, join.name)},
    {FIELD("team", I32, join.team)},
    {FIELD("class", I32, join.class_index)},
    {FIELD("preferences", RECORD, join.preferences), .type = &preferences_type},
    {FIELD("posed", BOOL, join.posed)},
};

static const record_field leave_fields[] = {
    {FIELD("holdSeat", BOOL, leave.hold_seat)},
};

static const record_field input_fields[] = {
    {FIELD("move", VEC3, input.input.move)},
    {FIELD("aim", VEC3, input.input.aim)},
    {FIELD("camera", VEC3, input.input.camera)},
    {FIELD("look", FLOAT, input.input.look)},
    {FIELD("held", U32, input.input.held)},
    {FIELD("pressed", U32, input.input.pressed)},
    {FIELD("weapon", U32, input.input.weapon)},
    {FIELD("lockTargetId", U32, input.claim.lock_target_id)},
    {FIELD("switchSeq", U32, input.claim.switch_seq)},
    {FIELD("lockTick", TICK, input.claim.lock_tick)},
    {FIELD("viewTick", TICK, input.claim.view_tick)},
    {FIELD("viewFraction", FLOAT, input.claim.view_fraction)},
    {FIELD("claimCurrent", BOOL, input.claim_current)},
    {FIELD("window", I32, input.window_ticks)},
};

static const record_field choose_fields[] = {
    {FIELD("preferences", RECORD, choose.preferences), .type = &preferences_type},
    {FIELD("class", I32, choose.class_index)},
};

static const record_field set_fields[] = {
    {FIELD("fields", U32, set.fields)},
    {FIELD("position", VEC3, set.position)},
    {FIELD("velocity", VEC3, set.velocity)},
    {FIELD("aim", VEC3, set.aim)},
    {FIELD("flags", U32, set.flags)},
    {FIELD("team", U32, set.team)},
    {FIELD("threat", FLOAT, set.threat)},
    {FIELD("health", FLOAT, set.health)},
    {FIELD("fullHealth", FLOAT, set.full_health)},
    {FIELD("radius", FLOAT, set.radius)},
    {FIELD("height", FLOAT, set.height)},
    {FIELD("eye", FLOAT, set.eye)},
    {FIELD("tier", U32, set.tier), .max = LOCKON_TIER_BOSS},
};

static const record_field match_fields[] = {
    {FIELD("match", U32, match)},
};

static const record_type command_types[] = {
    [COMMAND_JOIN] = RECORD_TYPE(join_fields),   [COMMAND_LEAVE] = RECORD_TYPE(leave_fields),
    [COMMAND_INPUT] = RECORD_TYPE(input_fields), [COMMAND_CHOOSE] = RECORD_TYPE(choose_fields),
    [COMMAND_SET] = RECORD_TYPE(set_fields),     [COMMAND_MATCH] = RECORD_TYPE(match_fields),
};

enum { COMMAND_TYPES = sizeof command_types / sizeof *command_types };

// A join's loadout comes before its other fields.
void command_pack(pack_writer *w, const command *c) {
    const record_type *type = &command_types[c->type];
    bool is_join = c->type == COMMAND_JOIN;
    pack_array(w, 2 + is_join + type->field_count);
    pack_int(w, c->type);
    pack_int(w, c->player_id);
    if (is_join) pack_bytes(w, c->join.loadout, c->join.loadout_count);
    record_pack(w, type, c);
}

void command_read(pack_reader *r, command *c) {
    memset(c, 0, sizeof *c);
    pack_reader values = read_array(r);
    c->type = read_int(&values, 0, COMMAND_TYPES - 1);
    c->player_id = read_u32(&values);
    if (c->type == COMMAND_JOIN) {
        byte_span loadout = read_bytes(&values, MAX_LOADOUT);
        memcpy(c->join.loadout, loadout.bytes, loadout.size);
        c->join.loadout_count = (uint32_t)loadout.size;
    }
    record_read(&values, &command_types[c->type], c);
}
