// A spectator and a player agree on every member that both may know. The tables drive each check.
#include <string.h>

#include "fixture.h"
#include "stream/stream_frame.h"
#include "wire/snapshot.h"

TestSuite(agreement, .fini = finish);

typedef struct row {
    schema_member member;
    known_to who;
    float wire_step, stream_step; // 0 where the form is exact, and -1 where it is withheld
} row;

// clang-format off
#define STEP_NEVER (-1)
#define STEP_ELSEWHERE 0
#define STEP_AT(place) 0
#define STEP_STEPS(place, steps) (1.0f / (steps))
#define STEP_WHOLE(name, bit) 0
#define STEP_SCALED(name, bit, steps) (1.0f / (steps))
#define STEP_FINE(name, bit, steps) (1.0f / (steps))
#define STEP_VECTOR(name, x, y, z, steps) (1.0f / (steps))
#define STEP_DIRECTION(name, yaw, pitch, steps) (2 * 6.2832f / (steps)) // two angles are rounded
#define STEP_HEALTH(name, bit, exponent, steps) (1.0f / (steps))
#define STEP_FULL_HEALTH(name, bit, steps) (1.0f / (steps))
#define STEP_DEADLINE(name, bit) 0
#define ROW(m, key, kind, who, wire, stream) \
    {{MEMBER(m, key, kind)}, WHO_##who, STEP_##wire, STEP_##stream},
#define EVENT_ROW(m, key, kind, who, part) {{MEMBER(m, key, kind)}, WHO_##who, 0, 0},

#define DESCRIBED lockon_actor
static const row actor_rows[] = {ACTOR_TABLE(ROW){.who = WHO_NOBODY}};
#undef DESCRIBED
#define DESCRIBED lockon_projectile
static const row projectile_rows[] = {PROJECTILE_TABLE(ROW){.who = WHO_NOBODY}};
#undef DESCRIBED
#define DESCRIBED lockon_object
static const row object_rows[] = {OBJECT_TABLE(ROW){.who = WHO_NOBODY}};
#undef DESCRIBED
#define DESCRIBED lockon_team
static const row team_rows[] = {TEAM_TABLE(ROW){.who = WHO_NOBODY}};
#undef DESCRIBED
#define DESCRIBED lockon_player
static const row player_rows[] = {PLAYER_TABLE(ROW){.who = WHO_NOBODY}};
#undef DESCRIBED
#define DESCRIBED lockon_event
static const row event_rows[] = {EVENT_TABLE(EVENT_ROW){.who = WHO_NOBODY}};
// clang-format on

static bool is_real(const schema_member *m) {
    return m->kind == MEMBER_FLOAT || m->kind == MEMBER_VEC3;
}

// `played` is what the owner's client has, so it has the owner's members too.
static void expect_agreement(const row *rows, const void *played, const void *watched) {
    cr_assert(played && watched);
    for (const row *r = rows; r->member.key; r++) {
        const schema_member *m = &r->member;
        const void *a = (const char *)played + m->offset, *b = (const char *)watched + m->offset;
        if (r->wire_step < 0 || r->stream_step < 0) continue;
        if (m->kind == MEMBER_TEXT) cr_assert_str_eq(a, b, "%s", m->key);
        if (m->kind != MEMBER_TEXT && !is_real(m)) cr_assert_arr_eq(a, b, m->size, "%s", m->key);
        for (size_t i = 0; is_real(m) && i < m->size / sizeof(float); i++)
            cr_assert_leq(fabsf(((const float *)a)[i] - ((const float *)b)[i]),
                          float_max(r->wire_step, r->stream_step), "%s", m->key);
    }
}

// Gives each member a value of its own that is not zero. A vector is of unit length.
static void fill(const row *rows, void *value) {
    for (const row *r = rows; r->member.key; r++) {
        void *at = (char *)value + r->member.offset;
        uint32_t n = (uint32_t)(r - rows) + 1;
        switch (r->member.kind) {
        case MEMBER_BOOL: *(bool *)at = true; break;
        case MEMBER_TEXT: strcpy(at, "text"); break;
        case MEMBER_TICK: *(lockon_tick *)at = n; break;
        case MEMBER_FLOAT: *(float *)at = (float)n * 0.377f; break;
        case MEMBER_VEC3: *(vec3 *)at = vec3_unit_or((vec3){(float)n, -7, 11}, (vec3){0}); break;
        case MEMBER_VALUE:
            ((lockon_value *)at)->kind = LOCKON_VALUE_NUMBER;
            ((lockon_value *)at)->number = n * 0.377;
            break;
        default: cr_assert_eq(r->member.size, sizeof n); *(uint32_t *)at = n;
        }
    }
}

static void through_the_stream(const stream_frame *frame, stream_visitor visit,
                               const void *played) {
    byte_buffer packed = {0};
    stream_pack(&packed, frame);
    cr_assert(packed.size > 0);
    cr_assert(stream_unpack((stream_bytes){packed.data, packed.size}, visit, (void *)played, NULL));
    buffer_free(&packed);
}

static void see_actor(void *played, const stream_frame *frame) {
    expect_agreement(actor_rows, played, frame->state.actors);
}

static void see_projectile(void *played, const stream_frame *frame) {
    expect_agreement(projectile_rows, played, frame->state.projectiles);
}

static void see_event(void *played, const stream_frame *frame) {
    expect_agreement(event_rows, played, &frame->event.event);
}

Test(agreement, an_actor_with_every_member_set_is_the_same_in_both_forms) {
    lockon_actor truth = {0};
    fill(actor_rows, &truth);
    int32_t shared[ACTOR_FIELDS], private[OWN_FIELDS];
    own_state sent = {0}, got = {0};
    actor_quantise(&truth, shared);
    own_take_from_actor(&sent, &truth);
    own_quantise(&sent, private);
    own_expand(private, &got);
    lockon_actor played = actor_expand(shared);
    own_give_to_actor(&got, &played);
    expect_agreement(actor_rows, &played, &truth);
    through_the_stream(
        &(stream_frame){.kind = STREAM_STATE,
                        .state = {.actors = &(stream_actor){.actor = truth}, .actor_count = 1}},
        see_actor, &played);
}

Test(agreement, a_projectile_with_every_member_set_is_the_same_in_both_forms) {
    stream_projectile truth = {0};
    fill(projectile_rows, &truth);
    int32_t shared[PROJECTILE_FIELDS];
    projectile_quantise(&truth.projectile, shared);
    lockon_projectile played = projectile_expand(shared);
    expect_agreement(projectile_rows, &played, &truth);
    through_the_stream(&(stream_frame){.kind = STREAM_STATE,
                                       .state = {.projectiles = &truth, .projectile_count = 1}},
                       see_projectile, &played);
}

static void see_object(void *played, const stream_frame *frame) {
    expect_agreement(object_rows, played, frame->state.objects);
}

Test(agreement, an_object_with_every_member_set_is_the_same_in_both_forms) {
    lockon_object truth = {0};
    fill(object_rows, &truth);
    const lockon_tick tick = (INT64_C(1) << 40) - 3; // so that its end is past a wrap
    int32_t shared[OBJECT_FIELDS];
    object_quantise(&truth, tick, shared);
    lockon_object played = object_expand(shared, tick);
    expect_agreement(object_rows, &played, &truth);
    through_the_stream(
        &(stream_frame){.kind = STREAM_STATE, .state = {.objects = &truth, .object_count = 1}},
        see_object, &played);
}

Test(agreement, an_event_of_every_type_is_the_same_in_both_forms) {
    lockon_event truth = {0}, played;
    fill(event_rows, &truth);
    truth.lock.phase = LOCKON_PHASE_LOCKED;
    unpacker *u = unpacker_create();
    for (truth.type = LOCKON_EVENT_MATCH + 1; truth.type < event_type_names.count; truth.type++) {
        uint8_t bytes[MAX_EVENT_BYTES];
        pack_writer w = pack_into(bytes, sizeof bytes);
        pack_array(&w, 1);
        size_t start = pack_array_open(&w);
        pack_int(&w, 0);
        pack_array_close(&w, start, 1 + event_write_body(&w, &truth));
        pack_reader r = unpack(u, bytes, w.size);
        cr_assert(event_read(&r, truth.tick, &played));
        through_the_stream(
            &(stream_frame){.kind = STREAM_EVENT, .tick = truth.tick, .event.event = truth},
            see_event, &played);
    }
    unpacker_destroy(u);
}

static const lockon_event *next_lock(lockon_client *c, lockon_id actor_id) {
    const lockon_event *e;
    do e = lockon_client_next_event(c);
    while (e && (e->type != LOCKON_EVENT_LOCK || e->actor_id != actor_id));
    return e;
}

static void lock_the_other(player *p) {
    lockon_input input = {.aim = vec3_scale(vec3_horizontal(player_actor(p)->position), -1),
                          .pressed = LOCKON_BUTTON_LOCK};
    lockon_client_set_input(p->client, &input, sizeof input);
}

Test(agreement, a_spectators_client_shows_what_a_players_does) {
    start(PLAIN);
    ticket_claims claims = netsim_claims(net);
    claims.spectator = true;
    player *spectator = netsim_add(net, &claims);
    netsim_connect(net, spectator, &(client_plan){.options.spectator = true});
    player *p = netsim_join(net, clean_link, NULL), *other = netsim_join(net, clean_link, NULL);
    p->keeps_events = true;
    run(SECONDS(2));
    lock_the_other(p);
    lock_the_other(other);
    run(SECONDS(3));

    lockon_client *playing = p->client, *watching = spectator->client;
    const lockon_actor *self = lockon_client_self(playing);
    cr_assert(self->lock.phase == LOCKON_PHASE_LOCKED && self->locked_by == 1 && self->eye > 0);
    expect_agreement(actor_rows, self, lockon_client_find_actor(watching, self->id));
    for (size_t i = 0; i < 2; i++) {
        const lockon_player *listed = lockon_client_player(playing, i);
        expect_agreement(player_rows, listed, lockon_client_find_player(watching, listed->id));
        expect_agreement(team_rows, lockon_client_team(playing, i),
                         lockon_client_team(watching, i));
    }
    size_t locks = 0;
    for (const lockon_event *e; (e = next_lock(playing, player_actor(p)->id)); locks++)
        expect_agreement(event_rows, e, next_lock(watching, e->actor_id));
    cr_assert_gt(locks, 0);
}
