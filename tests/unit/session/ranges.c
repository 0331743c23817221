// Each key at each end of its range reaches players and spectators as the server has it.
#include <stdio.h>
#include <string.h>

#include "feed/narrator.h"
#include "fixture.h"
#include "keys/tables.h"
#include "sim/armoury.h"
#include "wire/welcome.h"

#define ARENA \
    FLOOR "classes: {only: {loadout: [gun], weakPoints: {head: {offset: [0, 1, 0]}},\n" \
          "                 meter: {start: 50}}}\n" \
          "weapons: {gun: {kind: projectile, speed: 30, damage: 7, magazine: 9, reserve: 20,\n" \
          "                reload: 1 s, guidance: {law: pursuit, turnRate: 90 deg/s}}}\n"

static rig_setup *setup;
static char subject[128];
static size_t tried;

// Half a step of the wire's grid, and the rounding of a float.
#define assert_true_to(got, truth, step) \
    do { \
        double got_ = (got), truth_ = (truth); \
        if (!(fabs(got_ - truth_) <= 0.51 * (step) + fabs(truth_) * 0x1p-22)) \
            cr_assert_fail("%s: " #got " is %.9g, not %.9g", subject, got_, truth_); \
    } while (0)

#define assert_same_vector(got, truth, step) \
    do { \
        assert_true_to((got).x, (truth).x, step); \
        assert_true_to((got).y, (truth).y, step); \
        assert_true_to((got).z, (truth).z, step); \
    } while (0)

static void check_actor(const lockon_actor *got, const lockon_actor *truth, double health_step) {
    assert_true_to(got->health, truth->health, health_step);
    assert_true_to(got->full_health, truth->full_health, health_step);
    assert_true_to(got->radius, truth->radius, 0.01);
    assert_true_to(got->height, truth->height, 0.01);
    assert_same_vector(got->position, truth->position, 0.01);
}

static void check_projectile(const world *w, const lockon_projectile *got) {
    lockon_projectile truth = {0};
    for (size_t i = 0; truth.id != got->id; i++) truth = world_projectile(w, i);
    assert_same_vector(got->position, truth.position, 0.01);
    assert_same_vector(got->velocity, truth.velocity, 1.0 / 16);
    assert_true_to(got->life_ticks, truth.life_ticks, 0);
}

static void check_own(const client *c, const lockon_actor *self) {
    const world *w = c->rig->world;
    own_state own;
    combat_status combat;
    cone narrowed;
    snapshot_own(c->decoder, &own);
    world_combat_status(w, self->id, &combat);
    world_profile(w, self->id, &narrowed);
    assert_true_to(own.combat.meter, combat.meter, 0.01);
    assert_true_to(own.combat.full_meter, combat.full_meter, 0.01);
    assert_true_to(own.combat.busy_ticks, combat.busy_ticks, 0);
    assert_true_to(own.cone.horizontal_deg, narrowed.horizontal_deg, 0.01);
    assert_true_to(own.cone.vertical_deg, narrowed.vertical_deg, 0.01);
    if (memcmp(own.combat.slots, combat.slots, sizeof combat.slots) != 0 ||
        movement_hash(0, &own.movement) != movement_hash(0, world_movement(w, self->id)))
        cr_assert_fail("%s: the loadout or the movement is wrong", subject);
}

static void check_snapshot(const client *c) {
    const lockon_actor *self = client_actor(c);
    lockon_actor got = actor_expand(client_row(c, c, NULL));
    // A hundredth, but no coarser than a tenth and no finer than 1e-8 of the whole.
    check_actor(&got, self, fmax(fmin(0.01, self->full_health / 10), self->full_health * 1e-8));
    assert_true_to(got.eye, self->eye, 0.001);
    assert_same_vector(got.velocity, self->velocity, 1.0 / 16);
    check_own(c, self);
    for (uint32_t slot = 0; slot < snapshot_slot_count(c->decoder, TABLE_PROJECTILES); slot++) {
        lockon_tick tick;
        const int32_t *row = snapshot_row(c->decoder, TABLE_PROJECTILES, slot, &tick);
        if (!row || tick != c->header.tick) continue;
        lockon_projectile projectile = projectile_expand(row);
        check_projectile(c->rig->world, &projectile);
    }
}

static void check_welcome(const client *c) {
    static arena_summary got;
    const settings *s = &setup->settings;
    welcome_message welcome;
    pack_reader r = client_latest(c, MESSAGE_WELCOME);
    cr_assert(welcome_read(&r, &welcome, &got), "%s", subject);
    assert_true_to(got.max_rewind_ticks, s->rules.max_rewind_ticks, 0);
    assert_true_to(got.classes[0].health, s->classes[0].health, 0);
    assert_true_to(got.classes[0].body.height, s->classes[0].body.height, 0);
    assert_true_to(got.classes[0].weak_points[0].health, s->classes[0].weak_points[0].health, 0);
#define SAME_MOVEMENT(type, name) \
    assert_true_to(got.classes[0].movement.name, s->classes[0].movement.name, 0);
    MOVEMENT_SETTINGS(SAME_MOVEMENT)
    const weapon_settings *gun = &s->weapons[s->classes[0].loadout[0]];
    const weapon_summary *told_gun = &got.weapons[s->classes[0].loadout[0]];
    assert_true_to(told_gun->damage, gun->damage, 0);
    assert_true_to(told_gun->range_m, weapon_range_m(gun, s->tick_rate), 0);
    assert_true_to(told_gun->magazine, gun->magazine, 0);
    assert_true_to(told_gun->lifetime_ticks, gun->lifetime_ticks, 0);
    assert_true_to(told_gun->reload_ticks, gun->reload_ticks, 0);
    assert_true_to(got.profiles[0].break_range_m, s->profiles[0].break_range_m, 0);
    assert_true_to(got.profiles[0].lock_ticks, s->profiles[0].lock_ticks, 0);
    assert_true_to(got.profiles[0].occlusion_grace_ticks, s->profiles[0].occlusion_grace_ticks, 0);
}

static void check_frame(void *context, const stream_frame *frame) {
    const world *w = context;
    const settings *s = world_settings(w);
    if (frame->kind == STREAM_ARENA) {
        const weapon_settings *gun = &s->weapons[s->classes[0].loadout[0]];
        const weapon_summary *got = &frame->arena.weapons[s->classes[0].loadout[0]];
        assert_true_to(got->damage, gun->damage, 0);
        assert_true_to(got->speed_m_s, gun->speed_m_s, 0);
        assert_true_to(got->cooldown_ticks, gun->cooldown_ticks, 0);
        assert_true_to(frame->arena.profiles[0].range_max_m, s->profiles[0].range_max_m, 0);
    }
    if (frame->kind != STREAM_STATE) return;
    const stream_state *state = &frame->state;
    for (size_t i = 0; i < state->actor_count; i++)
        check_actor(&state->actors[i].actor, world_find_actor(w, state->actors[i].actor.id), 0);
    for (size_t i = 0; i < state->projectile_count; i++)
        check_projectile(w, &state->projectiles[i].projectile);
    if (world_match(w)->ticks_left >= 0)
        assert_true_to(state->time_left_s * s->tick_rate, (double)world_match(w)->ticks_left, 0);
}

static void pack_frame(void *buffer, const stream_frame *frame) {
    stream_pack(buffer, frame);
}

static void check_stream(world *w) {
    narrator *n = narrator_create();
    byte_buffer packed = {0};
    narrator_set_scene(n, &(scene){.arena = 1, .settings = world_settings(w)});
    narrate(n, w, 1, NARRATE_ARENA | NARRATE_EVENTS | NARRATE_MATCH | NARRATE_STATE, pack_frame,
            &packed);
    if (!stream_unpack((stream_bytes){packed.data, packed.size}, check_frame, w, NULL))
        cr_assert_fail("%s: the stream cannot be read", subject);
    buffer_free(&packed);
    narrator_destroy(n);
}

static void play(void) {
    static const uint32_t presses[] = {LOCKON_BUTTON_LOCK, LOCKON_BUTTON_ATTACK, LOCKON_BUTTON_JUMP,
                                       LOCKON_BUTTON_RELOAD, LOCKON_BUTTON_DODGE};
    rig *r = rig_create(setup);
    for (int i = 0; i < 2; i++) {
        client *c = rig_connect(r, MAX_SNAPSHOT_BYTES);
        client_greet(c, NULL, 0);
        client_sit(c, r->client_count);
        client_spawn(c, RED + i, at(3.0f * (float)i, 0), false);
        c->input = (lockon_input){.aim.x = i ? -1 : 1, .held = LOCKON_BUTTON_BOOST};
    }
    check_welcome(r->clients);
    for (size_t tick = 0; tick < 4 * sizeof presses / sizeof *presses; tick++) {
        if (tick % 4 == 1) r->clients[0].input.pressed = presses[tick / 4];
        if (tick > 8) r->clients[0].input.move.z = 1;
        rig_run(r, 1);
        for (int i = 0; i < 2; i++) check_snapshot(&r->clients[i]);
        if (tick % 4 == 3) check_stream(r->world);
    }
    rig_destroy(r);
}

// Stored directly, so that no check between two keys keeps either from its end.
static void try_value(const key_row *row, void *member, double value) {
    snprintf(subject, sizeof subject, "%s: %g", row->name, value);
    if (row->field.storage != KEY_STORE_REAL && row->type == KEY_TYPE_DURATION)
        value = ceil(value * setup->settings.tick_rate);
    uint32_t before;
    cr_assert_eq(row->field.size, sizeof before, "%s", subject);
    memcpy(&before, member, sizeof before);
    if (row->field.storage == KEY_STORE_REAL)
        *(float *)member = (float)value;
    else
        *(int32_t *)member = (int32_t)value;
    play();
    memcpy(member, &before, sizeof before);
    tried++;
}

static void try_table(const key_table *table, char *owner) {
    const settings *s = &setup->settings;
    for (const key_row *row = table->rows; row->help; row++) {
        char *member = owner + row->field.offset;
        if (member == (const char *)s->weapons) member += s->classes[0].loadout[0] * row->stride;
        if (row->table) {
            try_table(row->table, member);
        } else if (row->type >= KEY_TYPE_INTEGER && row->type <= KEY_TYPE_TURN_RATE) {
            try_value(row, member, row->min);
            try_value(row, member, row->max);
        }
    }
}

static void load(const char *yaml) {
    setup = rig_setup_load(yaml);
    settings *s = &setup->settings;
    s->classes[0] = s->classes[settings_find_class(s, "only")];
}

static void unload(void) {
    rig_setup_free(setup);
}

TestSuite(ranges, .fini = unload);

Test(ranges, every_key_at_either_end_of_its_range_is_told_truly) {
    load(ARENA "tickRate: 128\n");
    try_table(&settings_keys, (char *)&setup->settings);
    cr_assert_gt(tried, 250, "%zu", tried);
}

Test(ranges, health_is_told_truly_at_every_size_between) {
    load(ARENA);
    for (int digits = -3; digits < 9; digits++) {
        for (int first = 1; first < 10; first += 4) {
            setup->settings.classes[0].health = (float)(first * pow(10, digits));
            snprintf(subject, sizeof subject, "health: %de%d", first, digits);
            play();
        }
    }
}

// No number that is packed takes more room than one whose bytes are all 'x'.
Test(ranges, the_longest_lists_and_names_fit_a_welcome) {
    static arena_summary most;
    static uint8_t packed[MAX_WELCOME_BYTES];
    load(ARENA);
    memset(&most, 'x', sizeof most);
    most.friendly_fire = most.devices_differ = most.describes_attacks = true;
    most.team_count = MAX_TEAMS;
    most.class_count = MAX_CLASSES;
    most.weapon_count = MAX_WEAPONS;
    most.effect_count = MAX_EFFECTS;
    most.object_count = MAX_OBJECT_DESIGNS;
    for (size_t i = 0; i < MAX_EFFECTS; i++) most.effects[i].name[LOCKON_NAME_BYTES - 1] = 0;
    for (size_t i = 0; i < MAX_OBJECT_DESIGNS; i++) most.objects[i][LOCKON_NAME_BYTES - 1] = 0;
    most.profile_count = MAX_PROFILES;
    enum { LAST = LOCKON_NAME_BYTES - 1 };
    for (int i = 0; i < MAX_TEAMS; i++) most.teams[i][LAST] = 0;
    for (int i = 0; i < MAX_WEAPONS; i++) {
        most.weapons[i].name[LAST] = 0;
        most.weapons[i].while_dodging = true;
        most.attacks[i].guidance.velocity_match.enabled = true;
    }
    for (targeting_profile *p = most.profiles; p < most.profiles + MAX_PROFILES; p++) {
        p->name[LAST] = 0;
        p->hard_lock = true;
    }
    for (class_summary *c = most.classes; c < most.classes + MAX_CLASSES; c++) {
        c->name[LAST] = 0;
        c->playable = true;
        c->loadout_count = MAX_LOADOUT;
        c->weak_point_count = MAX_WEAK_POINTS;
        for (int i = 0; i < MAX_WEAK_POINTS; i++) c->weak_points[i].name[LAST] = 0;
    }
    pack_writer w = pack_into(packed, sizeof packed);
    arena_summary_write(&w, &most);
    cr_assert_not(w.overflowed);
}
