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
    {MEMBER(set.class_index, "class", U32)},
    {MEMBER(set.ammo, "ammo", I32)},
    {MEMBER(set.actor_id, "actorId", U32)},
    {MEMBER(set.solid, "solid", BOOL)},
};

static const schema_member match_members[] = {
    {MEMBER(match, "match", U32)},
};

static const schema_member score_members[] = {
    {MEMBER(score.team, "team", U32)},
    {MEMBER(score.points, "points", I32)},
};

static const schema_member end_round_members[] = {
    {MEMBER(end_round.team, "team", U32)},
};

static const schema_member hurt_members[] = {
    {MEMBER(hurt.actor_id, "actorId", U32)},
    {MEMBER(hurt.source_id, "sourceId", U32)},
    {MEMBER(hurt.amount, "amount", FLOAT)},
};

static const schema_member publish_members[] = {
    {MEMBER(publish.key, "key", TEXT)},
    {MEMBER(publish.value, "value", VALUE)},
};

static const schema_member spawn_members[] = {
    {MEMBER(spawn.id, "id", U32)},
    {MEMBER(spawn.index, "index", U32)},
    {MEMBER(spawn.owner_id, "ownerId", U32)},
    {MEMBER(spawn.placed, "placed", BOOL)},
    {MEMBER(spawn.position, "position", VEC3)},
};

static const schema_member remove_members[] = {
    {MEMBER(remove_id, "id", U32)},
};

static const schema_member goal_members[] = {
    {MEMBER(goal.team, "team", U32)},          {MEMBER(goal.actor_id, "actorId", U32)},
    {MEMBER(goal.target_id, "targetId", U32)}, {MEMBER(goal.position, "position", VEC3)},
    {MEMBER(goal.radius_m, "radius", FLOAT)},
};

static const schema_member apply_members[] = {
    {MEMBER(apply.actor_id, "actorId", U32)},
    {MEMBER(apply.source_id, "sourceId", U32)},
    {MEMBER(apply.effect, "effect", U32)},
};

static const schema command_schemas[] = {
    [COMMAND_JOIN] = {SCHEMA(join_members)},
    [COMMAND_LEAVE] = {SCHEMA(leave_members)},
    [COMMAND_INPUT] = {SCHEMA(input_members)},
    [COMMAND_CHOOSE] = {SCHEMA(choose_members)},
    [COMMAND_SET] = {SCHEMA(set_members)},
    [COMMAND_MATCH] = {SCHEMA(match_members)},
    [COMMAND_SCORE] = {SCHEMA(score_members)},
    [COMMAND_END_ROUND] = {SCHEMA(end_round_members)},
    [COMMAND_HURT] = {SCHEMA(hurt_members)},
    [COMMAND_PUBLISH] = {SCHEMA(publish_members)},
    [COMMAND_SPAWN_ENEMY] = {SCHEMA(spawn_members)},
    [COMMAND_REMOVE] = {SCHEMA(remove_members)},
    [COMMAND_GOAL] = {SCHEMA(goal_members)},
    [COMMAND_SPAWN_OBJECT] = {SCHEMA(spawn_members)},
    [COMMAND_APPLY] = {SCHEMA(apply_members)},
    [COMMAND_END_EFFECT] = {SCHEMA(apply_members)},
};

enum { COMMAND_TYPES = sizeof command_schemas / sizeof *command_schemas };

// A join's loadout comes before its other fields, and a set's after them.
void command_pack(pack_writer *w, const command *c) {
    const schema *type = &command_schemas[c->type];
    bool is_join = c->type == COMMAND_JOIN, is_set = c->type == COMMAND_SET;
    pack_array(w, 2 + is_join + is_set + schema_width(type));
    pack_int(w, c->type);
    pack_int(w, c->player_id);
    if (is_join) pack_bytes(w, c->join.loadout, c->join.loadout_count);
    schema_pack(w, type, c);
    if (is_set) pack_bytes(w, c->set.loadout, c->set.loadout_count);
}

static uint32_t read_loadout(pack_reader *r, uint8_t out[MAX_LOADOUT]) {
    byte_span loadout = read_bytes(r, MAX_LOADOUT);
    memcpy(out, loadout.bytes, loadout.size);
    return (uint32_t)loadout.size;
}

void command_read(pack_reader *r, command *c) {
    memset(c, 0, sizeof *c);
    pack_reader values = read_array(r);
    c->type = read_int(&values, 0, COMMAND_TYPES - 1);
    c->player_id = read_u32(&values);
    if (c->type == COMMAND_JOIN) c->join.loadout_count = read_loadout(&values, c->join.loadout);
    schema_read(&values, &command_schemas[c->type], c);
    if (c->type == COMMAND_SET) c->set.loadout_count = read_loadout(&values, c->set.loadout);
}
