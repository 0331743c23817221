// The input as what one client does to a running arena. Its first byte chooses a scene, and its
// second limits the ticks. Each step is then a byte that says what to do, and for some a message
// after it. An honest player beside it must get every snapshot, and the rig checks all that either
// is sent.
#include "checkpoint.h"
#include "fuzz.h"
#include "rig.h"

enum { PACKET_BYTES = 548, BYTES_AN_ALLOWANCE = 64 };

// The rig's clients. The last has been challenged, and has yet to answer.
enum { HONEST, CHEAT, STRANGER, NEWCOMER };

// A scene is a suite, a coding, and how far things have come.
typedef enum progress { JUST_SEATED, FIGHTING, RATIONED, PROGRESS_COUNT } progress;
enum { SUITES = NAME_LIST_COUNT(SEAL_SUITES), SCENES = SUITES * CODING_COUNT * PROGRESS_COUNT };

#define RULES "network: {eventBacklogBytes: 4096}\nrules: {maxObjects: 8}\n"
// More than a ration has room for, and of every kind.
#define CROWD \
    "effects: {haste: {duration: 9 s, speedScale: 1.2}}\n" \
    "objects: {hill: {kind: zone, radius: 2, posts: [[0, 0, 0], [4, 0, 0]]}}\n" \
    "weapons: {hornet: {count: 12, spread: 60, speed: 6, damage: 1, onUse: {effect: haste}}}\n"
static const rig_setup *calm, *crowded;

static struct scene {
    rig *rig;
    checkpoint *heap;
} scenes[SCENES];

typedef enum step {
    STEP_SEALED,
    STEP_RAW, // as a stranger who has not greeted, or a forger
    STEP_TICKS,
    STEP_LINK,
    STEP_PRESS,
    STEP_INPUT, // well formed, with numbers that are near the true ones
    STEP_COUNT,
} step;

// ---- The scenes

static void greet(client *c, seal_suite suite, uint32_t features) {
    if (suite == SEAL_AES && !seal_has_aes()) suite = SEAL_CHACHA;
    ticket_claims claims = {.audience = "lockon", .expires_s = 2000, .player = "p"};
    claims.suite = suite == SEAL_AES ? SEAL_CHACHA : suite;
    REQUIRE(client_greet(c, suite == SEAL_OPEN ? NULL : &claims,
                         features | (suite == SEAL_AES ? FEATURE_AES : 0)));
    REQUIRE(c->seal.suite == suite);
}

static void start_fight(rig *r) {
    const uint32_t buttons[] = {LOCKON_BUTTON_LOCK, LOCKON_BUTTON_ATTACK};
    for (size_t i = 0; i < 2; i++) {
        rig_run(r, i ? 60 : 30);
        r->clients[HONEST].input.pressed = r->clients[CHEAT].input.pressed = buttons[i];
    }
    rig_run(r, 20);
    REQUIRE(client_count_rows(&r->clients[CHEAT], TABLE_PROJECTILES) > 0);
}

// Acknowledgements that come ever later look like a queue that fills.
static void narrow_link(client *c) {
    for (int i = 0; !c->rig->hub.counters.snapshots_skipped; i++) {
        REQUIRE(i / 2 < RIG_LAG_TICKS);
        c->lag_ticks = i / 2;
        rig_run(c->rig, 1);
    }
}

static rig *stage(unsigned number) {
    seal_suite suite = number % SUITES;
    bool plain = number / SUITES % CODING_COUNT == CODING_PLAIN;
    uint32_t features = FEATURE_ALL & ~(plain ? FEATURE_COMPACT | FEATURE_ZSTD : 0u);
    progress until = number / SUITES / CODING_COUNT;

    rig *r = rig_create(until == RATIONED ? crowded : calm);
    rig_join(r, 1, (vec3){-10, 1, 5});
    for (int i = CHEAT; i <= NEWCOMER; i++) rig_connect(r, PACKET_BYTES);
    if (suite != SEAL_OPEN) rig_require_tickets(r);
    client *c = &r->clients[CHEAT];
    greet(c, suite, features);
    greet(&r->clients[NEWCOMER], suite, features);
    client_sit(c, 2);
    client_spawn(c, 2, (vec3){10, 1, 5}, false);
    c->input.aim.x = -1;
    if (until >= FIGHTING) start_fight(r);
    if (until >= RATIONED) narrow_link(c);
    r->clients[HONEST].received[MESSAGE_SNAPSHOT] = 0;
    return r;
}

// An unpacker has memory of msgpack's own, which a checkpoint cannot hold.
static void replace_unpackers(rig *r, bool with_new) {
    unpacker_destroy(r->unpacker);
    unpacker_destroy(r->hub.unpacker);
    r->unpacker = with_new ? unpacker_create() : NULL;
    r->hub.unpacker = with_new ? unpacker_create() : NULL;
}

static void stage_all(void) {
    calm = rig_setup_load(RULES);
    crowded = rig_setup_load(RULES CROWD);
    rig_destroy(stage(SCENES - 1)); // so that what is made once is not in a checkpoint
    for (unsigned i = 0; i < SCENES; i++) {
        checkpoint_begin();
        scenes[i].rig = stage(i);
        replace_unpackers(scenes[i].rig, false);
        scenes[i].heap = checkpoint_end();
    }
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    fuzz_note_comparisons(false);
    stage_all();
    return 0;
}

// ---- The steps

static void send_message(rig *r, step how, unsigned detail, fuzz_input *in) {
    size_t most = in->left > MAX_CLIENT_MESSAGE_BYTES ? MAX_CLIENT_MESSAGE_BYTES + 1 : in->left;
    size_t size = pack_measure(in->bytes, most);
    fuzz_input m = fuzz_take(in, size ? size : most);
    if (how == STEP_RAW) {
        int sender = detail & 4 ? CHEAT : detail & 8 ? NEWCOMER : STRANGER;
        client_send_raw(&r->clients[sender], detail & 3, m.bytes, m.left, r->now_us);
    } else if (m.left) {
        client_send(&r->clients[detail & 8 ? NEWCOMER : CHEAT], detail & 1,
                    &(pack_writer){.bytes = (uint8_t *)m.bytes, .size = m.left});
    }
}

static int64_t near_to(int64_t truth, fuzz_input *in) {
    int64_t number = truth + (int8_t)fuzz_byte(in);
    return number > 0 ? number : 0;
}

static void send_inputs(client *c, unsigned detail, fuzz_input *in) {
    input_message m = {snapshot_acknowledgement(c->decoder), .count = detail % 9};
    lockon_tick last_tick = world_next_tick(c->rig->world) - 1;
    m.ack.seen_tick = near_to(last_tick, in);
    m.ack.kept ^= fuzz_byte(in) * 0x01010101u;
    m.ack.events = near_to(m.ack.events, in);
    m.newest = near_to(c->input_number + m.count, in);
    if (detail & 32) c->input_number = m.newest;
    for (uint32_t i = 0; i < m.count; i++) {
        lockon_input input = {.aim = c->input.aim, .pressed = 1u << fuzz_byte(in) % 16};
        uint8_t choice = fuzz_byte(in);
        input.weapon = choice / 64;
        lockon_claim claim = {choice % 4, choice / 4 % 16, .lock_tick = near_to(last_tick, in)};
        claim.view_tick = near_to(claim.lock_tick, in);
        m.inputs[i] = input_quantise(&input, &claim);
    }
    client_send_inputs(c, &m);
}

static void send_as_cheat(rig *r, step how, unsigned detail, fuzz_input *in) {
    client *c = &r->clients[CHEAT];
    c->deaf = true; // after a false acknowledgement it could not decode what it asked for
    fuzz_note_comparisons(true);
    if (how == STEP_INPUT)
        send_inputs(c, detail, in);
    else
        send_message(r, how, detail, in);
    fuzz_note_comparisons(false);
}

// Returns how many ticks ran. The last comes after all steps, so that each has its effect.
static uint32_t take_steps(rig *r, fuzz_input *in, uint32_t most_ticks) {
    client *c = &r->clients[CHEAT];
    uint32_t ticks = 0;
    while (in->left) {
        unsigned byte = fuzz_byte(in), detail = byte / STEP_COUNT;
        step how = byte % STEP_COUNT;
        if (how == STEP_TICKS) {
            if (detail > most_ticks - ticks) detail = most_ticks - ticks;
            rig_run(r, (int)detail);
            ticks += detail;
        } else if (how == STEP_LINK) {
            c->silent = detail & 1;
            c->loss = detail & 2 ? (detail & 4 ? 0.6f : 1) : 0;
            c->lag_ticks = (int32_t)detail;
        } else if (how == STEP_PRESS) {
            r->clients[detail & 16 ? HONEST : CHEAT].input.pressed |= 1u << detail % 16;
        } else {
            send_as_cheat(r, how, detail, in);
        }
    }
    rig_run(r, 1);
    return ticks + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input in = {bytes, size};
    const struct scene *s = &scenes[fuzz_byte(&in) % SCENES];
    checkpoint_restore(s->heap);
    replace_unpackers(s->rig, true);
    uint32_t most_ticks = fuzz_byte(&in), ticks = take_steps(s->rig, &in, most_ticks);
    const client *honest = &s->rig->clients[HONEST];
    REQUIRE(!session_is_closed(honest->session) && honest->received[MESSAGE_SNAPSHOT] == ticks);
    rig_destroy(s->rig);
    checkpoint_require_freed();
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    uint8_t allowance = fuzz_draw_allowance(&(rng){seed}, 3);
    size_t most = BYTES_AN_ALLOWANCE * (allowance + (size_t)1);
    if (max_size > most) max_size = most;
    size = LLVMFuzzerMutate(bytes, size < max_size ? size : max_size, max_size);
    if (size >= 2) bytes[1] = allowance;
    return size;
}
