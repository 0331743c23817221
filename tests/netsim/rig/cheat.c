#include "cheat.h"

#include <stdlib.h>
#include <string.h>

#include "math/vec3.h"
#include "sim/world.h"
#include "wire/input.h"

enum { MEMORY = 64, MAX_HELD = 48 };

typedef struct message {
    size_t size;
    uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
} message;

typedef struct cheat {
    uint32_t tricks;
    unpacker *unpacker;
    message hello;
    bool sealed;
    seal from_client, to_server;

    // Each holds its newest at the remainder of its count.
    acknowledgement acks[MEMORY];
    lockon_claim claims[MEMORY];
    input_message inputs[MEMORY];
    uint32_t input_count, claim_count;

    message held[MAX_HELD];
    uint32_t held_count;
} cheat;

void cheat_begin(player *p, uint32_t tricks) {
    if (!p->cheat) {
        p->cheat = calloc(1, sizeof *p->cheat);
        if (!p->cheat || !(p->cheat->unpacker = unpacker_create())) abort();
    }
    p->cheat->tricks = tricks;
}

void cheat_end(player *p) {
    if (p->cheat) unpacker_destroy(p->cheat->unpacker);
    free(p->cheat);
    p->cheat = NULL;
}

static bool one_in(player *p, uint32_t count) {
    return rng_below(&p->rng, count) == 0;
}

static bool tries(player *p, trick t, uint32_t once_in) {
    return (p->cheat->tricks & t) && one_in(p, once_in);
}

static int32_t up_to(player *p, int32_t either_way) {
    return (int32_t)rng_below(&p->rng, 2 * (uint32_t)either_way + 1) - either_way;
}

// An index among the newest of a memory.
static uint32_t some_recent(player *p, uint32_t count) {
    return (count - 1 - rng_below(&p->rng, count < MEMORY ? count : MEMORY)) % MEMORY;
}

static const lockon_actor *any_actor(player *p) {
    const world *w = host_world(p->net->host, 1);
    size_t count = 0;
    const lockon_actor *actors = w ? world_actors(w, &count) : NULL;
    return count ? &actors[rng_below(&p->rng, (uint32_t)count)] : NULL;
}

// Most forgeries are right but for one value, since those are the hardest to catch.
static void forge(player *p, lockon_claim *claim) {
    const lockon_actor *other = any_actor(p), *self = player_actor(p);
    if (self && one_in(p, 3)) { // what it cannot know yet
        claim->lock_target_id = self->lock.target_id;
        claim->switch_seq = self->lock.switch_seq;
        claim->mark_seq = self->mark_seq;
    }
    if (other && one_in(p, 3)) claim->lock_target_id = other->id;
    if (one_in(p, 5)) claim->switch_seq += (uint32_t)up_to(p, 2);
    if (one_in(p, 5)) claim->mark_seq += (uint32_t)up_to(p, 2);
    if (one_in(p, 3)) claim->lock_tick += up_to(p, 60);
    if (one_in(p, 3)) claim->view_tick = claim->lock_tick - rng_below(&p->rng, 120) + 5;
    if (claim->lock_tick < 0 || claim->view_tick < 0) claim->lock_tick = claim->view_tick = 0;
}

static void look_from_afar(player *p, int32_t *fields) {
    const lockon_actor *other = any_actor(p), *self = player_actor(p);
    if (!other || !self) return;
    vec3 offset = vec3_sub(other->position, self->position);
    wire_input far = input_quantise(&(lockon_input){.aim = offset, .camera = offset}, NULL);
    memcpy(fields + INPUT_CAMERA_X, far.fields + INPUT_CAMERA_X, 3 * sizeof *fields);
    memcpy(fields + INPUT_YAW, far.fields + INPUT_YAW, 2 * sizeof *fields);
    if (one_in(p, 10)) fields[INPUT_PRESSED] |= LOCKON_BUTTON_LOCK | LOCKON_BUTTON_CYCLE_LEFT;
}

static void alter_input(player *p, wire_input *input) {
    cheat *c = p->cheat;
    int32_t *fields = input->fields;
    if (!(fields[INPUT_PRESSED] & LOCKON_BUTTON_ATTACK)) input->claim = client_claim(p->client);
    if (tries(p, TRICK_MASH, 1)) {
        const uint32_t calming = LOCKON_BUTTON_UNLOCK | LOCKON_BUTTON_FREE_AIM;
        fields[INPUT_PRESSED] |= LOCKON_BUTTON_ATTACK;
        if (one_in(p, 8))
            fields[INPUT_PRESSED] |= (int32_t)(rng_below(&p->rng, 1 << 15) & ~calming);
        if (one_in(p, 8)) fields[INPUT_HELD] |= (int32_t)(rng_below(&p->rng, 1 << 15) & ~calming);
        if (one_in(p, 2)) fields[INPUT_WEAPON] = (int32_t)rng_below(&p->rng, one_in(p, 4) ? 16 : 5);
    }
    if (tries(p, TRICK_SPEED, 1))
        for (const int *f = (const int[]){INPUT_MOVE_X, INPUT_MOVE_Y, INPUT_MOVE_Z, 0}; *f; f++)
            fields[*f] = fields[*f] < 0 ? -100 : 100;
    if (tries(p, TRICK_PERISCOPE, 2)) look_from_afar(p, fields);
    if (c->claim_count && tries(p, TRICK_RECALL, 6)) {
        input->claim = c->claims[some_recent(p, c->claim_count)];
        fields[INPUT_PRESSED] |= LOCKON_BUTTON_ATTACK;
    }
    if (tries(p, TRICK_FORGE, 6)) {
        forge(p, &input->claim);
        fields[INPUT_PRESSED] |= LOCKON_BUTTON_ATTACK;
    }
}

static void alter_acknowledgement(player *p, acknowledgement *ack) {
    cheat *c = p->cheat;
    if (tries(p, TRICK_FAKE_LAG, 1) && c->input_count >= MEMORY)
        *ack = c->acks[(c->input_count - MEMORY / 3) % MEMORY];
    if (!tries(p, TRICK_FALSE_ACK, 20)) return;
    if (one_in(p, 2)) ack->seen_tick += rng_below(&p->rng, 20);
    if (one_in(p, 2)) ack->kept |= (uint32_t)rng_next(&p->rng);
    if (one_in(p, 2)) ack->events += rng_below(&p->rng, 4);
}

static pack_writer body_of(message *m) {
    return pack_into(m->bytes + SEAL_HEADER_BYTES, sizeof m->bytes - SEAL_OVERHEAD_BYTES);
}

static void release_held(player *p) {
    cheat *c = p->cheat;
    for (uint32_t i = 0; i < c->held_count; i++)
        player_send(p, CHANNEL_PLAY, c->held[i].bytes, c->held[i].size);
    c->held_count = 0;
}

static void seal_and_send(player *p, unsigned channel, message *m, size_t body_size) {
    cheat *c = p->cheat;
    m->size = seal_close(&c->to_server, channel, m->bytes, body_size);
    if (channel == CHANNEL_CONTROL) {
        player_send(p, channel, m->bytes, m->size);
        return;
    }
    c->held[c->held_count++] = *m;
    if (tries(p, TRICK_REPLAY, 8) && c->held_count < MAX_HELD) c->held[c->held_count++] = *m;
    if (c->held_count == MAX_HELD || !(c->tricks & TRICK_LAG_SWITCH) || one_in(p, MAX_HELD / 2))
        release_held(p);
}

// Leaves out the oldest inputs until the rest fit a datagram.
static void send_inputs(player *p, input_message inputs) {
    message m;
    pack_writer w = body_of(&m);
    for (input_write(&w, &inputs); w.size + SEAL_OVERHEAD_BYTES > p->net->plan.packet_limit_bytes;
         input_write(&w, &inputs)) {
        memmove(inputs.inputs, inputs.inputs + 1, --inputs.count * sizeof *inputs.inputs);
        w = body_of(&m);
    }
    seal_and_send(p, CHANNEL_PLAY, &m, w.size);
}

static void pass_on_inputs(player *p, input_message *inputs) {
    cheat *c = p->cheat;
    c->acks[c->input_count % MEMORY] = inputs->ack;
    alter_acknowledgement(p, &inputs->ack);
    for (uint32_t i = 0; i < inputs->count; i++) alter_input(p, &inputs->inputs[i]);
    c->inputs[c->input_count++ % MEMORY] = *inputs;
    send_inputs(p, *inputs);
    if (tries(p, TRICK_REPLAY, 4)) send_inputs(p, c->inputs[some_recent(p, c->input_count)]);
}

void cheat_send(player *p, unsigned channel, const uint8_t *bytes, size_t size) {
    cheat *c = p->cheat;
    if (bytes[0]) { // a counter starts with 0, so this is a hello
        *c = (cheat){c->tricks, c->unpacker, .hello.size = size};
        memcpy(c->hello.bytes, bytes, size);
        player_send(p, channel, bytes, size);
        return;
    }
    message m;
    uint8_t *body = m.bytes + SEAL_HEADER_BYTES;
    size_t body_size;
    if (!c->sealed || seal_open(&c->from_client, channel, bytes, size, body, &body_size)) return;
    pack_reader r;
    input_message inputs;
    if (message_open(c->unpacker, body, body_size, &r) == MESSAGE_INPUT && input_read(&r, &inputs))
        pass_on_inputs(p, &inputs);
    else
        seal_and_send(p, channel, &m, body_size);
}

void cheat_overhear(player *p, const uint8_t *bytes, size_t size) {
    cheat *c = p->cheat;
    pack_reader r;
    challenge_message challenge;
    if (c->sealed || message_open(c->unpacker, bytes, size, &r) != MESSAGE_CHALLENGE ||
        !challenge_read(&r, &challenge))
        return;
    char ticket[TICKET_BYTES];
    uint8_t key[SEAL_KEY_BYTES];
    lockon_error error;
    if (!ticket_split(p->pass, ticket, key, &error)) abort();
    seal_handshake both = {c->hello.bytes, bytes, c->hello.size, size};
    seal_start(&c->from_client, challenge.suite, SEAL_SERVER, key, &both);
    seal_start(&c->to_server, challenge.suite, SEAL_CLIENT, key, &both);
    c->sealed = true;
}

void cheat_act(netsim *n, player *p) {
    cheat *c = p->cheat;
    lockon_claim honest = client_claim(p->client);
    if ((honest.lock_target_id || honest.mark_seq) && one_in(p, 2))
        c->claims[c->claim_count++ % MEMORY] = honest;
    for (int extra = 0; extra < 2 && tries(p, TRICK_SPEED, 1); extra++) {
        lockon_input input = pilot_hunt(n, p);
        client_send_input(p->client, &input, NULL);
    }
    if (tries(p, TRICK_CHOOSE, 20)) {
        message m;
        pack_writer w = body_of(&m);
        join_write(&w, &(choose_command){.preferences.device = rng_below(&p->rng, 3),
                                         .class_index = (int32_t)rng_below(&p->rng, 10)});
        seal_and_send(p, CHANNEL_CONTROL, &m, w.size);
    }
}
