#include "gate.h"

#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "common/error.h"
#include "common/hash.h"
#include "common/text.h"
#include "program/clock.h"

typedef struct gate_arena {
    char name[LOCKON_NAME_BYTES];
    char match_id[LOCKON_NAME_BYTES], shown_match_id[LOCKON_NAME_BYTES];
} gate_arena;

// Only the tick thread writes, so it reads without the lock.
struct gate {
    pthread_mutex_t mutex;
    secrets secrets;
    char name[LOCKON_NAME_BYTES], fleet[LOCKON_NAME_BYTES];
    bool private_feed;
    ban_list bans;
    uint32_t arena_count;
    gate_arena arenas[];
};

// One half of a viewer's tag stands for its ticket's player, and the other for its match.
typedef enum tag_kind { TAG_PLAYER = 1, TAG_LIVE_MATCH, TAG_DELAYED_MATCH } tag_kind;

static uint64_t mask_of(tag_kind kind) {
    return kind == TAG_PLAYER ? UINT32_MAX : ~(uint64_t)UINT32_MAX;
}

static uint64_t tag_of(tag_kind kind, const char *text) {
    if (!*text) return 0;
    uint64_t hash = kind;
    for (; *text; text++) hash = hash_mix(hash << 8 ^ hash >> 56 ^ (uint8_t)*text);
    return (hash | 1 | UINT64_C(1) << 32) & mask_of(kind);
}

static void dismiss(web *w, tag_kind kind, const char *text, const char *cause) {
    web_dismiss(w, tag_of(kind, text), mask_of(kind), cause);
}

gate *gate_create(uint32_t arena_count) {
    gate *g = calloc(1, sizeof *g + arena_count * sizeof(gate_arena));
    if (!g) return NULL;
    pthread_mutex_init(&g->mutex, NULL);
    g->arena_count = arena_count;
    return g;
}

void gate_destroy(gate *g) {
    if (!g) return;
    pthread_mutex_destroy(&g->mutex);
    seal_wipe(&g->secrets, sizeof g->secrets);
    bans_free(&g->bans);
    free(g);
}

void gate_set_policy(gate *g, const host_policy *policy) {
    ban_list bans;
    bool copied = bans_copy(&bans, policy->bans, NULL, 0);
    pthread_mutex_lock(&g->mutex);
    g->secrets = policy->secrets ? *policy->secrets : (secrets){0};
    text_copy(g->name, sizeof g->name, policy->name);
    text_copy(g->fleet, sizeof g->fleet, policy->fleet);
    g->private_feed = policy->private_feed;
    if (copied) {
        bans_free(&g->bans);
        g->bans = bans;
    }
    pthread_mutex_unlock(&g->mutex);
}

static bool shows(const char *match_id, const char *running, const char *shown) {
    return strcmp(match_id, running) == 0 || strcmp(match_id, shown) == 0;
}

static void dismiss_unless_shown(web *w, tag_kind kind, const char *match_id, const char *running,
                                 const char *shown) {
    if (!shows(match_id, running, shown)) dismiss(w, kind, match_id, "the match is over");
}

void gate_follow_matches(gate *g, const host *h, web *w) {
    for (uint32_t i = 0; g->secrets.count > 0 && i < g->arena_count; i++) {
        arena_status now = host_arena_status(h, i + 1);
        gate_arena *a = &g->arenas[i];
        if (strcmp(a->match_id, now.match_id) == 0 && strcmp(a->name, now.name) == 0 &&
            strcmp(a->shown_match_id, now.shown_match_id) == 0) {
            continue;
        }
        gate_arena before = *a;
        pthread_mutex_lock(&g->mutex);
        text_copy(a->name, sizeof a->name, now.name);
        text_copy(a->match_id, sizeof a->match_id, now.match_id);
        text_copy(a->shown_match_id, sizeof a->shown_match_id, now.shown_match_id);
        pthread_mutex_unlock(&g->mutex);
        dismiss_unless_shown(w, TAG_LIVE_MATCH, before.match_id, a->match_id, "");
        dismiss_unless_shown(w, TAG_DELAYED_MATCH, before.match_id, a->match_id, a->shown_match_id);
        dismiss_unless_shown(w, TAG_DELAYED_MATCH, before.shown_match_id, a->match_id,
                             a->shown_match_id);
    }
}

void gate_expel(web *w, const ban_list *bans) {
    int64_t now_s = clock_wall_us() / 1000000;
    for (size_t i = 0; i < bans->count; i++) {
        const ban *b = &bans->items[i];
        if (!ban_expired(b, now_s)) dismiss(w, TAG_PLAYER, b->player, "banned from this server");
    }
}

// A ticket alone crosses the game port in the clear, so the viewer must show its key too.
static bool verify_pass(const gate *g, const char *pass, ticket_claims *claims,
                        lockon_error *refusal) {
    char ticket[TICKET_BYTES];
    uint8_t shown_key[SEAL_KEY_BYTES], key[SEAL_KEY_BYTES];
    ticket_verifier verifier = {&g->secrets, g->name, g->fleet, clock_wall_us() / 1000000};
    if (!ticket_split(pass, ticket, shown_key, refusal) ||
        ticket_verify(&verifier, ticket, strlen(ticket), claims, key, refusal) != TICKET_OK) {
        return false;
    }
    if (sodium_memcmp(key, shown_key, sizeof key) != 0) {
        return error_fail(refusal, "the key does not belong to this ticket");
    }
    for (size_t i = 0; i < g->bans.count; i++) {
        const ban *b = &g->bans.items[i];
        if (strcmp(b->player, claims->player) == 0 && !ban_expired(b, verifier.now_s)) {
            return error_fail(refusal, "banned from this server");
        }
    }
    return true;
}

static bool covers_arena(const gate *g, uint32_t number, const ticket_claims *claims) {
    if (number < 1 || number > g->arena_count) return false;
    const gate_arena *a = &g->arenas[number - 1];
    if (claims->match[0])
        return shows(claims->match, a->match_id, claims->live ? "" : a->shown_match_id);
    if (claims->arena_name[0]) return strcmp(claims->arena_name, a->name) == 0;
    return claims->arena == 0 || claims->arena == number;
}

static bool judge(const gate *g, uint32_t arena, const char *pass, feed_view *view, uint64_t *tag,
                  lockon_error *refusal) {
    if (g->secrets.count == 0) return true;
    if (!pass) return !g->private_feed || error_fail(refusal, "this feed needs a ticket");
    ticket_claims claims;
    if (!verify_pass(g, pass, &claims, refusal)) return false;
    if (!claims.spectator)
        return error_fail(refusal, "this is a player's ticket, not a spectator's");
    if (!covers_arena(g, arena, &claims)) {
        return error_fail(refusal, "this ticket is not for what arena %u is showing", arena);
    }
    if (claims.live) *view = FEED_LIVE;
    *tag = tag_of(TAG_PLAYER, claims.player) |
           tag_of(claims.live ? TAG_LIVE_MATCH : TAG_DELAYED_MATCH, claims.match);
    return true;
}

bool gate_admit(void *context, uint32_t arena, const char *pass, feed_view *view, uint64_t *tag,
                lockon_error *refusal) {
    gate *g = context;
    pthread_mutex_lock(&g->mutex);
    bool admitted = judge(g, arena, pass, view, tag, refusal);
    pthread_mutex_unlock(&g->mutex);
    return admitted;
}
