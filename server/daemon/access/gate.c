#include "access/gate.h"

#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "base/error.h"
#include "base/text.h"
#include "os/clock.h"

typedef struct gate_arena {
    char name[LOCKON_NAME_BYTES];
    char match_id[LOCKON_NAME_BYTES];
    airtime airtime;
} gate_arena;

// What a spectator was admitted on.
typedef struct visitor {
    LIST_ENTRY(visitor) link; // if it has a ticket
    uint32_t arena, peer_ip, forwarded_ip;
    unsigned policy_number; // of the last that it passed
    ticket_claims *claims;  // NULL without a ticket
    airing match;           // that its ticket is bound to, or all zero
    char kick_cause[MAX_CAUSE_BYTES];
} visitor;

// Only the tick thread writes the policy and the arenas, so it reads them without the lock.
struct gate {
    web *web;
    pthread_mutex_t mutex;
    LIST_HEAD(, visitor) ticket_holders;
    unsigned policy_number;
    secrets secrets;
    char name[LOCKON_NAME_BYTES], fleet[LOCKON_NAME_BYTES];
    bool private_feed;
    ban_list bans;
    uint32_t arena_count;
    gate_arena arenas[];
};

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
    for (uint32_t i = 0; i < g->arena_count; i++) airtime_free(&g->arenas[i].airtime);
    free(g);
}

// ---- The web thread's questions

static ticket_verifier verifier_of(const gate *g) {
    return (ticket_verifier){&g->secrets, g->name, g->fleet, clock_wall_us() / 1000000};
}

// A ticket alone crosses the game port in the clear, so the spectator must show its key too.
static bool verify_pass(const gate *g, const char *pass, ticket_claims *claims,
                        lockon_error *refusal) {
    char ticket[TICKET_BYTES];
    uint8_t shown_key[SEAL_KEY_BYTES], key[SEAL_KEY_BYTES];
    ticket_verifier verifier = verifier_of(g);
    if (!ticket_split(pass, ticket, shown_key, refusal) ||
        ticket_verify(&verifier, ticket, strlen(ticket), claims, key, refusal) != TICKET_OK) {
        return false;
    }
    if (sodium_memcmp(key, shown_key, sizeof key) != 0) {
        return error_fail(refusal, "the key does not belong to this ticket");
    }
    return claims->spectator || error_fail(refusal, "this is a player's ticket, not a spectator's");
}

// Anyone can claim to be a proxy, but to name a banned client only harms the one who does.
static bool is_banned(const gate *g, const visitor *v, int64_t now_s) {
    return bans_find(&g->bans, v->claims ? v->claims->player : "", v->peer_ip, now_s) ||
           (v->forwarded_ip && bans_find(&g->bans, "", v->forwarded_ip, now_s));
}

static bool passes_policy(const gate *g, visitor *v, lockon_error *refusal) {
    ticket_verifier verifier = verifier_of(g);
    if (!v->claims && g->private_feed) return error_fail(refusal, "this feed needs a ticket");
    if (v->claims && !ticket_stands(&verifier, v->claims, refusal)) return false;
    if (is_banned(g, v, verifier.now_s)) return error_fail(refusal, "banned from this server");
    v->policy_number = g->policy_number;
    return true;
}

static bool covers_arena(const gate *g, const visitor *v) {
    const gate_arena *a = &g->arenas[v->arena - 1];
    const ticket_claims *claims = v->claims;
    if (!claims) return true;
    if (claims->match[0])
        return v->match.number && airtime_lasts(&a->airtime, v->match.number, claims->live);
    if (claims->arena_name[0]) return strcmp(claims->arena_name, a->name) == 0;
    return claims->arena == 0 || claims->arena == v->arena;
}

// Whether it may watch anything here.
static bool identify(const gate *g, visitor *v, const char *pass, lockon_error *refusal) {
    if (pass && g->secrets.count > 0) {
        v->claims = malloc(sizeof *v->claims);
        if (!v->claims) return error_fail(refusal, "the server is out of memory");
        if (!verify_pass(g, pass, v->claims, refusal)) return false;
    }
    return passes_policy(g, v, refusal);
}

static web_sight look_at(const gate *g, visitor *v, uint32_t arena) {
    const gate_arena *a = &g->arenas[arena - 1];
    v->arena = arena;
    if (v->claims && v->claims->match[0])
        v->match = airtime_find(&a->airtime, a->match_id, v->claims->match, v->claims->live);
    return (web_sight){.allowed = covers_arena(g, v),
                       .view = v->claims && v->claims->live ? FEED_LIVE : FEED_DELAYED,
                       .from = v->match.from};
}

static bool survey(void *context, const web_request *request, web_sight *sights,
                   lockon_error *refusal) {
    gate *g = context;
    visitor v = {.peer_ip = request->peer_ip, .forwarded_ip = request->forwarded_ip};
    pthread_mutex_lock(&g->mutex);
    bool known = identify(g, &v, request->ticket, refusal);
    for (uint32_t i = 0; known && i < g->arena_count; i++) sights[i] = look_at(g, &v, i + 1);
    pthread_mutex_unlock(&g->mutex);
    free(v.claims);
    return known;
}

static void free_visitor(visitor *v) {
    free(v->claims);
    free(v);
}

static bool admit(void *context, const web_request *request, web_grant *grant,
                  lockon_error *refusal) {
    gate *g = context;
    visitor *v = malloc(sizeof *v);
    if (!v) return error_fail(refusal, "the server is out of memory");
    *v = (visitor){.peer_ip = request->peer_ip, .forwarded_ip = request->forwarded_ip};
    pthread_mutex_lock(&g->mutex);
    bool admitted = identify(g, v, request->ticket, refusal);
    web_sight sight = admitted ? look_at(g, v, request->arena) : (web_sight){0};
    if (admitted && !sight.allowed)
        admitted = error_fail(refusal, "this ticket is not for what arena %u is showing", v->arena);
    if (admitted && v->claims) LIST_INSERT_HEAD(&g->ticket_holders, v, link);
    pthread_mutex_unlock(&g->mutex);
    if (!admitted) {
        free_visitor(v);
        return false;
    }
    *grant = (web_grant){.view = sight.view,
                         .from = sight.from,
                         .rank = ticket_spectator_rank(v->claims),
                         .holder = v};
    return true;
}

static bool may_stay(const gate *g, visitor *v, lockon_error *refusal) {
    if (v->kick_cause[0]) return error_fail(refusal, "%s", v->kick_cause);
    if (v->policy_number != g->policy_number && !passes_policy(g, v, refusal)) return false;
    return covers_arena(g, v) || error_fail(refusal, "the match is over");
}

static bool review(void *context, void *holder, lockon_error *refusal) {
    gate *g = context;
    pthread_mutex_lock(&g->mutex);
    bool stays = may_stay(g, holder, refusal);
    pthread_mutex_unlock(&g->mutex);
    return stays;
}

static void release(void *context, void *holder) {
    gate *g = context;
    visitor *v = holder;
    pthread_mutex_lock(&g->mutex);
    if (v->claims) LIST_REMOVE(v, link);
    pthread_mutex_unlock(&g->mutex);
    free_visitor(v);
}

// ---- The tick thread

web *gate_open_port(gate *g, web_plan plan, lockon_error *error) {
    plan.context = g;
    plan.admit = admit;
    plan.survey = survey;
    plan.review = review;
    plan.release = release;
    g->web = web_start(&plan, error);
    return g->web;
}

void gate_set_policy(gate *g, const host_policy *policy) {
    ban_list bans;
    bool copied = bans_copy(&bans, policy->bans, NULL, 0);
    pthread_mutex_lock(&g->mutex);
    g->policy_number++;
    g->secrets = policy->secrets ? *policy->secrets : (secrets){0};
    text_copy(g->name, sizeof g->name, policy->name);
    text_copy(g->fleet, sizeof g->fleet, policy->fleet);
    g->private_feed = policy->private_feed;
    if (copied) {
        bans_free(&g->bans);
        g->bans = bans;
    }
    pthread_mutex_unlock(&g->mutex);
    if (g->web) web_review(g->web);
}

void gate_follow_matches(gate *g, const host *h) {
    bool changed = false;
    for (uint32_t i = 0; g->secrets.count > 0 && i < g->arena_count; i++) {
        arena_status now = host_arena_status(h, i + 1);
        gate_arena *a = &g->arenas[i];
        if (strcmp(a->match_id, now.match_id) == 0 && strcmp(a->name, now.name) == 0 &&
            !airtime_differs(&a->airtime, now.airtime)) {
            continue;
        }
        changed = true;
        pthread_mutex_lock(&g->mutex);
        text_copy(a->name, sizeof a->name, now.name);
        text_copy(a->match_id, sizeof a->match_id, now.match_id);
        airtime_copy(&a->airtime, now.airtime);
        pthread_mutex_unlock(&g->mutex);
    }
    if (changed) web_review(g->web);
}

// An id goes before a name, and a name must be one player's alone.
static admin_fault find_ticket_holder(const gate *g, const char *text, bool loose,
                                      player_choice *out) {
    const char *found = NULL;
    bool ambiguous = false;
    for (const visitor *v = LIST_FIRST(&g->ticket_holders); v; v = LIST_NEXT(v, link)) {
        if (strcmp(v->claims->player, text) == 0) {
            found = text;
            ambiguous = false;
            break;
        }
        if (!loose || strcmp(v->claims->name, text) != 0) continue;
        ambiguous |= found && strcmp(found, v->claims->player) != 0;
        found = v->claims->player;
    }
    if (!found) return ADMIN_UNKNOWN_PLAYER;
    *out = (player_choice){0};
    text_copy(out->identity, sizeof out->identity, found);
    return ambiguous ? ADMIN_AMBIGUOUS : ADMIN_OK;
}

admin_fault gate_find_player(gate *g, const host *h, const char *text, bool loose,
                             player_choice *out, lockon_error *error) {
    admin_fault fault = host_find_player(h, text, loose, out, error);
    if (fault != ADMIN_UNKNOWN_PLAYER) return fault;
    pthread_mutex_lock(&g->mutex);
    fault = find_ticket_holder(g, text, loose, out);
    pthread_mutex_unlock(&g->mutex);
    if (fault == ADMIN_AMBIGUOUS)
        error_set(error, "several spectators are called \"%s\": give an id", text);
    return fault;
}

bool gate_kick(gate *g, const player_choice *who, const char *cause) {
    if (who->player_id) return false; // which names one seat
    bool any = false;
    pthread_mutex_lock(&g->mutex);
    for (visitor *v = LIST_FIRST(&g->ticket_holders); v; v = LIST_NEXT(v, link)) {
        if (strcmp(v->claims->player, who->identity) != 0) continue;
        text_copy(v->kick_cause, sizeof v->kick_cause, cause);
        any = true;
    }
    pthread_mutex_unlock(&g->mutex);
    web_review(g->web);
    return any;
}
