#include "listing.h"

#include <assert.h>
#include <jansson.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "stream/stream_frame.h"

enum { REFRESH_TICKS = 32, LISTED_SIDES = 4 };

// One view of one arena.
typedef struct headline {
    byte_buffer frames; // its latest arena and match
    lockon_tick position;
    char *json; // of those frames, made when it is first wanted
} headline;

typedef struct entry {
    feed *feed; // NULL if it is not listed
    bool has_any_name;
    char name[LOCKON_NAME_BYTES];
    double delay_s;
    headline views[FEED_VIEWS];
} entry;

struct listing {
    uint32_t turn; // the feeds' thread's own
    // Held from a survey to the end of its answer, so that no frame is newer than the permission.
    pthread_mutex_t lock;
    web_sight *sights;
    uint32_t count;
    entry entries[];
};

listing *listing_create(uint32_t arena_count) {
    listing *l = calloc(1, sizeof *l + arena_count * sizeof(entry));
    if (!l || !(l->sights = calloc(arena_count, sizeof *l->sights))) {
        free(l);
        return NULL;
    }
    l->count = arena_count;
    pthread_mutex_init(&l->lock, NULL);
    return l;
}

void listing_destroy(listing *l) {
    if (!l) return;
    for (entry *e = l->entries; e < l->entries + l->count; e++) {
        for (headline *h = e->views; h < e->views + FEED_VIEWS; h++) {
            buffer_free(&h->frames);
            free(h->json);
        }
    }
    pthread_mutex_destroy(&l->lock);
    free(l->sights);
    free(l);
}

void listing_add(listing *l, uint32_t arena, feed *f, const char *name) {
    assert(arena >= 1 && arena <= l->count);
    entry *e = &l->entries[arena - 1];
    pthread_mutex_lock(&l->lock);
    e->feed = f;
    e->has_any_name = !name;
    text_copy(e->name, sizeof e->name, name ? name : "");
    e->delay_s = feed_delay_s(f);
    pthread_mutex_unlock(&l->lock);
}

static void copy_headline(headline *h, const feed *f, feed_view view) {
    buffer_free(&h->frames);
    free(h->json);
    *h = (headline){.position = feed_position(f, view)};
    feed_headline(f, view, &h->frames);
}

// An arena is asked in one tick and read in the next.
void listing_refresh(listing *l) {
    if (pthread_mutex_trylock(&l->lock) != 0) return;
    for (uint32_t i = l->turn; i < l->count; i += REFRESH_TICKS) {
        entry *e = &l->entries[i];
        for (feed_view view = 0; e->feed && view < FEED_VIEWS; view++)
            copy_headline(&e->views[view], e->feed, view);
    }
    pthread_mutex_unlock(&l->lock);
    l->turn = (l->turn + 1) % REFRESH_TICKS;
    for (uint32_t i = l->turn; i < l->count; i += REFRESH_TICKS)
        if (l->entries[i].feed) feed_want_headline(l->entries[i].feed);
}

// ---- An arena as JSON

// A team or, where there are none, a player.
typedef struct side {
    const char *name;
    int32_t score;
    uint32_t rounds_won;
    bool won;
} side;

typedef struct leaders {
    side best[LISTED_SIDES];
    size_t count; // of all sides
} leaders;

static bool is_ahead(side a, side b) {
    if (a.won != b.won) return a.won;
    return a.rounds_won != b.rounds_won ? a.rounds_won > b.rounds_won : a.score > b.score;
}

static void rank_side(leaders *l, side next) {
    size_t at = l->count < LISTED_SIDES ? l->count : LISTED_SIDES;
    for (; at > 0 && is_ahead(next, l->best[at - 1]); at--)
        if (at < LISTED_SIDES) l->best[at] = l->best[at - 1];
    if (at < LISTED_SIDES) l->best[at] = next;
    l->count++;
}

static json_t *match_json(const stream_match *m) {
    leaders l = {0};
    int connected = 0;
    for (size_t i = 0; i < m->team_count; i++) {
        const lockon_team *t = &m->teams[i];
        rank_side(&l, (side){t->name, t->score, t->rounds_won, m->match.winner_team == i + 1});
    }
    for (size_t i = 0; i < m->player_count; i++) {
        const lockon_player *p = &m->players[i];
        connected += p->present && !p->npc;
        if (p->npc || m->team_count > 0) continue;
        rank_side(&l, (side){p->name, p->score, p->rounds_won, m->match.winner_player_id == p->id});
    }
    json_t *sides = json_array();
    for (const side *s = l.best; s < l.best + LISTED_SIDES && s->name; s++) {
        json_array_append_new(sides, json_pack("{ss si si sb}", "name", s->name, "score", s->score,
                                               "roundsWon", (int)s->rounds_won, "won", s->won));
    }
    return json_pack("{ss ss si si si so}", "matchId", m->match.id, "phase",
                     name_of(&match_phase_names, m->match.phase), "round", (int)m->match.round,
                     "players", connected, "sides", (int)l.count, "leaders", sides);
}

static void describe_frame(void *object, const stream_frame *frame) {
    if (frame->kind == STREAM_MATCH) {
        json_object_set_new(object, "match", match_json(&frame->match));
    } else if (frame->kind == STREAM_ARENA) {
        const stream_arena *a = &frame->arena;
        json_object_update_new(object,
                               json_pack("{ss ss si}", "name", a->name, "mode",
                                         name_of(&game_mode_names, a->mode), "rounds", a->rounds));
    }
}

// For the caller to free; NULL without memory.
static char *entry_json(const listing *l, const entry *e, feed_view view, stream_bytes frames) {
    json_t *object = json_pack("{si ss sf}", "arena", (int)(e - l->entries) + 1, "name", e->name,
                               "delay", view == FEED_LIVE ? 0 : e->delay_s);
    lockon_error ignored; // the feed packed these frames itself
    if (object && frames.size > 0) stream_unpack(frames, describe_frame, object, &ignored);
    char *text = json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(object);
    return text;
}

static void append_text(byte_buffer *out, const char *text) {
    if (text)
        buffer_append(out, text, strlen(text));
    else
        out->failed = true;
}

static void append_entry(const listing *l, entry *e, web_sight sight, byte_buffer *out) {
    headline *h = &e->views[sight.view];
    if (h->position < sight.from) {
        char *bare = entry_json(l, e, sight.view, (stream_bytes){0});
        append_text(out, bare);
        free(bare);
        return;
    }
    if (!h->json)
        h->json = entry_json(l, e, sight.view, (stream_bytes){h->frames.data, h->frames.size});
    append_text(out, h->json);
}

// ---- Requests

static bool survey(listing *l, const web_plan *plan, const web_request *request,
                   lockon_error *refusal) {
    for (uint32_t i = 0; i < l->count; i++) l->sights[i] = (web_sight){.allowed = !plan->admit};
    return !plan->survey || plan->survey(plan->context, request, l->sights, refusal);
}

bool listing_find(listing *l, const web_plan *plan, const web_request *request, const char *name,
                  uint32_t *arena, lockon_error *refusal) {
    pthread_mutex_lock(&l->lock);
    bool admitted = survey(l, plan, request, refusal);
    *arena = 0;
    for (uint32_t i = 0; admitted && *arena == 0 && i < l->count; i++) {
        const entry *e = &l->entries[i];
        bool is_named = !name || e->has_any_name || strcmp(e->name, name) == 0;
        if (e->feed && l->sights[i].allowed && is_named) *arena = i + 1;
    }
    pthread_mutex_unlock(&l->lock);
    return admitted;
}

bool listing_write(listing *l, const web_plan *plan, const web_request *request, byte_buffer *out,
                   lockon_error *refusal) {
    pthread_mutex_lock(&l->lock);
    bool admitted = survey(l, plan, request, refusal);
    append_text(out, "{\"arenas\":[");
    const char *separator = "";
    for (uint32_t i = 0; admitted && i < l->count; i++) {
        if (!l->entries[i].feed || !l->sights[i].allowed) continue;
        append_text(out, separator);
        append_entry(l, &l->entries[i], l->sights[i], out);
        separator = ",";
    }
    append_text(out, "]}\n");
    pthread_mutex_unlock(&l->lock);
    return admitted;
}
