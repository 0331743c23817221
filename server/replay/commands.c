// Commands as a replay stores them: [type, playerId, fields...], with floats bit for bit.
#include <string.h>

#include "format.h"
#include "schema/schema.h"

#define DESCRIBED lockon_preferences
static const schema_member preference_members[] = {
    {MEMBER(device, "device", UP_TO(LOCKON_DEVICE_TOUCH))},
    {MEMBER(hard_lock_off, "hardLockOff", BOOL)},
    {MEMBER(hold_to_lock, "holdToLock", BOOL)},
    {MEMBER(assist_reduction, "assistReduction", FLOAT)},
};
static const schema preferences_schema = {SCHEMA(preference_members)};
#undef DESCRIBED

#define DESCRIBED command
static const schema_member join_members[] = {
    {MEMBER(join.name, "name", TEXT)},
    {MEMBER(join.team, "team", I32)},
    {MEMBER(join.class_index, "class", I32)},
    {MEMBER(join.preferences, "preferences", NESTED(preferences_schema))},
    {MEMBER(join.posed, "posed", BOOL)},
};

static const schema_member leave_members[] = {
    {MEMBER(leave.hold_seat, "holdSeat", BOOL)},
};

static const schema_member input_members[] = {
    {MEMBER(input.input.move, "move", VEC3)},
    {MEMBER(input.input.aim, "aim", VEC3)},
    {MEMBER(input.input.camera, "camera", VEC3)},
    {MEMBER(input.input.look, "look", FLOAT)},
    {MEMBER(input.input.held, "held", U32)},
    {MEMBER(input.input.pressed, "pressed", U32)},
    {MEMBER(input.input.weapon, "weapon", U32)},
    {MEMBER(input.claim.lock_target_id, "lockTargetId", U32)},
    {MEMBER(input.claim.switch_seq, "switchSeq", U32)},
    {MEMBER(input.claim.lock_tick, "lockTick", TICK)},
    {MEMBER(input.claim.view_tick, "viewTick", TICK)},
    {MEMBER(input.claim.view_fraction, "viewFraction", FLOAT)},
    {MEMBER(input.claim_current, "claimCurrent", BOOL)},
    {MEMBER(input.window_ticks, "window", I32)},
    {MEMBER(input.claim.mark_seq, "markSeq", U32)},
};

static const schema_member choose_members[] = {
    {MEMBER(choose.preferences, "preferences", NESTED(preferences_schema))},
    {MEMBER(choose.class_index, "class", I32)},
};

static const schema_member set_members[] = {
    {MEMBER(set.fields, "fields", U32)},
    {MEMBER(set.position, "position", VEC3)},
    {MEMBER(set.velocity, "velocity", VEC3)},
    {MEMBER(set.aim, "aim", VEC3)},
    {MEMBER(set.flags, "flags", U32)},
    {MEMBER(set.team, "team", U32)},
    {MEMBER(set.threat, "threat", FLOAT)},
    {MEMBER(set.health, "health", FLOAT)},
    {MEMBER(set.full_health, "fullHealth", FLOAT)},
    {MEMBER(set.radius, "radius", FLOAT)},
    {MEMBER(set.height, "height", FLOAT)},
    {MEMBER(set.eye, "eye", FLOAT)},
    {MEMBER(set.tier, "tier", UP_TO(LOCKON_TIER_BOSS))},
    {MEMBER(set.solid, "solid", BOOL)},
};

static const schema_member match_members[] = {
    {MEMBER(match, "match", U32)},
};

static const schema command_schemas[] = {
    [COMMAND_JOIN] = {SCHEMA(join_members)},   [COMMAND_LEAVE] = {SCHEMA(leave_members)},
    [COMMAND_INPUT] = {SCHEMA(input_members)}, [COMMAND_CHOOSE] = {SCHEMA(choose_members)},
    [COMMAND_SET] = {SCHEMA(set_members)},     [COMMAND_MATCH] = {SCHEMA(match_members)},
};

enum { COMMAND_TYPES = sizeof command_schemas / sizeof *command_schemas };

// A join's loadout comes before its other fields.
void command_pack(pack_writer *w, const command *c) {
    const schema *type = &command_schemas[c->type];
    bool is_join = c->type == COMMAND_JOIN;
    pack_array(w, 2 + is_join + schema_width(type));
    pack_int(w, c->type);
    pack_int(w, c->player_id);
    if (is_join) pack_bytes(w, c->join.loadout, c->join.loadout_count);
    schema_pack(w, type, c);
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
    schema_read(&values, &command_schemas[c->type], c);
}
