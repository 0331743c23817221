#include "match.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "arena/host.h"
#include "content/content.h"
#include "content/script.h"
#include "content/server.h"
#include "model.h"
#include "pilot.h"
#include "script/program.h"

enum {
    PLAYERS = 16,
    SEATS = 64, // the settings may fill the rest
    PACKET_LIMIT_BYTES = 1372,
    STEP_US = 1000,
    JOINING_US = 3000000,
    UNSTEADY_PERIOD = 4, // one player in this many aims with a wandering hand
    MOST_BAKE_WAITS = 20000,
};

typedef struct parcel {
    struct parcel *next;
    int64_t due_us;
    unsigned channel;
    size_t size;
    uint8_t bytes[];
} parcel;

// One direction of a connection, which keeps its order.
typedef struct queue {
    parcel *first, *last;
} queue;

typedef struct seat {
    struct match *match;
    lockon_client *client;
    pilot pilot;
    queue up, down;
    int64_t frame_due_us;
    bool has_class;
    vec3 sway, sway_rate;
} seat;

typedef struct match {
    const match_plan *plan;
    match_traffic *traffic;
    network_settings network;
    host *host;
    client_shared *shared;
    navigator navigator;
    rng rng;
    int64_t now_us, tick_rate;
    seat seats[PLAYERS];
} match;

static void post(match *m, queue *q, unsigned channel, const uint8_t *bytes, size_t size) {
    const link_plan *link = &m->plan->link;
    if (channel == CHANNEL_PLAY && rng_between(&m->rng, 0, 1) < link->loss) return;
    double delay_s = (link->round_trip_s + link->jitter_s * rng_between(&m->rng, -1, 1)) / 2;
    parcel *p = malloc(sizeof *p + size);
    if (!p) abort();
    *p = (parcel){NULL, m->now_us + (int64_t)(delay_s * 1e6), channel, size};
    memcpy(p->bytes, bytes, size);
    *(q->first ? &q->last->next : &q->first) = p;
    q->last = p;
}

static parcel *collect(queue *q, int64_t now_us) {
    parcel *p = q->first;
    if (!p || p->due_us > now_us) return NULL;
    q->first = p->next;
    return p;
}

static void host_sends(void *context, uint32_t number, uint8_t channel, const uint8_t *bytes,
                       size_t size) {
    match *m = context;
    post(m, &m->seats[number].down, channel, bytes, size);
}

static void host_closes(void *context, uint32_t number) {
    (void)context, (void)number;
}

static void client_sends(void *context, unsigned channel, const uint8_t *bytes, size_t size) {
    seat *s = context;
    post(s->match, &s->up, channel, bytes, size);
}

static setup *read_setup(match *m, document *d, lockon_error *error) {
    static settings rules;
    static server_settings server;
    script_settings script;
    map *level = NULL;
    if (!document_add_file(d, m->plan->settings_file, error) ||
        !content_server(d, &server, error) || !content_script(d, &script, error) ||
        !content_arena(d, &rules, &level, error))
        return NULL;
    m->network = server.network;
    m->tick_rate = rules.tick_rate;
    setup *made = setup_create(&rules, level, error);
    if (!made || !script.file[0]) return made;
    script.time_s = 60; // the clock that it is held to is the real one
    made->script = script_program_read(&script, error);
    if (made->script) return made;
    setup_release(made);
    return NULL;
}

static bool open_host(match *m, lockon_error *error) {
    document *d = document_create(DOCUMENT_ARENA, error);
    setup *first = d ? read_setup(m, d, error) : NULL;
    if (first) {
        m->host = host_create(
            &(host_plan){.network = {m, host_sends, host_closes},
                         .policy = {.network = &m->network},
                         .connection_capacity = PLAYERS,
                         .arenas = &(arena_plan){.size = SEATS, .rotation = {{first}, 1}},
                         .arena_count = 1,
                         .seed = m->plan->seed},
            error);
        setup_release(first);
    }
    if (d) document_destroy(d);
    return m->host;
}

static bool connect_seat(match *m, uint32_t number, lockon_error *error) {
    seat *s = &m->seats[number];
    char name[LOCKON_NAME_BYTES];
    snprintf(name, sizeof name, "bot-%u", number + 1);
    s->match = m;
    s->pilot = pilot_create(BEHAVIOUR_FIGHTER, &m->navigator, rng_next(&m->rng));
    s->frame_due_us = rng_below(&m->rng, (uint32_t)(1000000 / m->tick_rate));
    s->client = client_create(
        &(client_plan){
            .options.name = name,
            .send = client_sends,
            .context = s,
            .shared = m->shared,
            .no_prediction = true,
            .no_interpolation = true,
            .own_input_clock = true,
            .plain_snapshots = m->plan->coding == CODING_PLAIN,
        },
        0, error);
    if (!s->client) return false;
    host_connected(m->host, number, 0x7f000001, PACKET_LIMIT_BYTES, 0);
    client_connected(s->client, PACKET_LIMIT_BYTES, 0);
    return true;
}

// The players take the playable classes in turn. Each waits for its mesh, so that a run does not
// depend on how long that takes to bake.
static void choose_class(match *m, seat *s) {
    const arena_summary *arena = client_summary(s->client);
    const class_summary *class = NULL;
    for (uint32_t i = 0, left = (uint32_t)(s - m->seats) / 2 + 1; left; i++) {
        class = &arena->classes[i % arena->class_count];
        left -= class->playable;
    }
    lockon_client_choose(s->client, NULL, 0, class->name);
    nav_walker walker = nav_walker_of(class->body, &class->movement, (int32_t)m->tick_rate);
    for (int i = 0; i < MOST_BAKE_WAITS; i++) {
        if (navigator_find(&m->navigator, client_map(s->client), walker)) break;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    s->has_class = true;
}

// A bot aims more evenly than a person does.
static vec3 unsteady(match *m, seat *s, vec3 aim) {
    vec3 push = vec3_scale(rng_direction(&m->rng), 0.006f);
    s->sway_rate = vec3_add(vec3_scale(s->sway_rate, 0.8f), push);
    s->sway = vec3_add(vec3_scale(s->sway, 0.9f), s->sway_rate);
    return vec3_add(vec3_unit_or(aim, aim), s->sway);
}

static void run_frame(match *m, seat *s) {
    for (parcel *p; (p = collect(&s->down, m->now_us)); free(p)) {
        uint64_t before = lockon_client_get_status(s->client)->snapshots_received;
        client_received(s->client, p->channel, p->bytes, p->size, m->now_us);
        if (m->now_us < JOINING_US) continue;
        if (lockon_client_get_status(s->client)->snapshots_received == before) continue;
        m->traffic->snapshots++;
        m->traffic->bytes += p->size - SEAL_HEADER_BYTES;
    }
    float slack = float_clamp((float)client_snapshot_header(s->client)->input_slack, -4, 4);
    s->frame_due_us += (int64_t)(1e6f / (float)m->tick_rate * (1 + 0.008f * slack));
    lockon_client_state state = lockon_client_update(s->client, m->now_us);
    while (lockon_client_next_event(s->client)) continue;
    if (!s->has_class && client_map(s->client)) choose_class(m, s);
    if (state != LOCKON_CLIENT_ACTIVE) return;
    lockon_input input = pilot_step(&s->pilot, s->client);
    if ((s - m->seats) % UNSTEADY_PERIOD == 1) input.aim = unsteady(m, s, input.aim);
    client_send_input(s->client, &input, NULL);
}

static void run(match *m) {
    int64_t ticks = 0, end_us = JOINING_US + (int64_t)(m->plan->seconds * 1e6);
    for (; m->now_us < end_us; m->now_us += STEP_US) {
        tally_pause(m->now_us < JOINING_US);
        for (seat *s = m->seats; s < m->seats + PLAYERS; s++) {
            if (m->now_us >= s->frame_due_us) run_frame(m, s);
            for (parcel *p; (p = collect(&s->up, m->now_us)); free(p))
                host_received(m->host, (uint32_t)(s - m->seats), (uint8_t)p->channel, p->bytes,
                              p->size, m->now_us);
        }
        if (m->now_us < ticks * 1000000 / m->tick_rate) continue;
        ticks++;
        host_tick(m->host, m->now_us);
    }
}

static bool all_are_playing(const match *m, lockon_error *error) {
    for (const seat *s = m->seats; s < m->seats + PLAYERS; s++) {
        const lockon_client_status *status = lockon_client_get_status(s->client);
        if (status->state != LOCKON_CLIENT_ACTIVE)
            return error_fail(error, "a bot is not playing: %s", status->cause);
    }
    return true;
}

static void close_match(match *m) {
    for (seat *s = m->seats; s < m->seats + PLAYERS; s++) lockon_client_destroy(s->client);
    if (m->host) host_destroy(m->host);
    for (seat *s = m->seats; s < m->seats + PLAYERS; s++) {
        for (parcel *p; (p = collect(&s->up, INT64_MAX));) free(p);
        for (parcel *p; (p = collect(&s->down, INT64_MAX));) free(p);
    }
    navigator_free(&m->navigator);
    atlas_destroy(m->navigator.atlas);
    client_shared_destroy(m->shared);
}

bool match_play(const match_plan *wanted, match_traffic *traffic, lockon_error *error) {
    match m = {.plan = wanted,
               .traffic = traffic,
               .shared = client_shared_create(),
               .navigator.atlas = atlas_create(),
               .rng = {wanted->seed}};
    if (!m.shared || !m.navigator.atlas) abort();
    *traffic = (match_traffic){0};
    bool ready = open_host(&m, error);
    for (uint32_t i = 0; ready && i < PLAYERS; i++) ready = connect_seat(&m, i, error);
    if (ready) run(&m);
    bool played = ready && all_are_playing(&m, error);
    close_match(&m);
    return played;
}
