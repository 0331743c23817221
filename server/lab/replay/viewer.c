#include "viewer.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "evidence.h"
#include "stream/stream_print.h"

enum { PAGE_ROWS = 50, TIMELINE_BINS = 240, MAX_LISTED_PLAYERS = 4096 };
enum { VERDICTS = NAME_LIST_COUNT(LOCKON_VERDICTS), PINNED_KINDS = ENTRY_KILL + 1 };

static const name_list kind_names = NAME_LIST(ENTRY_KINDS);

static char *dump(json_t *root) {
    char *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

// As `explain` would print it.
static json_t *name_json(const char *name) {
    char shown[TEXT_PRINTABLE_BYTES(LOCKON_NAME_BYTES)];
    return json_string(text_printable(shown, sizeof shown, name));
}

// ---- The match

// Waves of enemies must not crowd out the people.
static json_t *players_json(const contents *all) {
    json_t *list = json_array();
    for (int npc = 0; npc <= 1; npc++) {
        for (size_t i = 0; i < all->player_count; i++) {
            const participant *p = &all->players[i];
            if (p->npc != npc || json_array_size(list) == MAX_LISTED_PLAYERS) continue;
            json_array_append_new(list, json_pack("{sI so sb sI}", "id", (json_int_t)p->id, "name",
                                                  name_json(p->name), "npc", p->npc, "refusals",
                                                  (json_int_t)p->refusals));
        }
    }
    return list;
}

static json_t *rounds_json(const contents *all) {
    json_t *list = json_array();
    for (size_t i = 0; i < all->round_count; i++) {
        json_array_append_new(list, json_pack("{sI sI}", "round", (json_int_t)all->rounds[i].round,
                                              "tick", (json_int_t)all->rounds[i].tick));
    }
    return list;
}

char *viewer_match(const catalogue *c, const replay_header *h) {
    const contents *all = catalogue_contents(c);
    bool ended = all->match.phase == LOCKON_MATCH_ENDED;
    return dump(json_pack(
        "{so sI so ss sI sI sI sI ss ss? so sI so so}",                                        //
        "matchId", name_json(h->match_id), "arena", (json_int_t)h->arena,                      //
        "arenaName", name_json(all->arena_name), "mode", name_of(&game_mode_names, all->mode), //
        "startedAt", (json_int_t)h->started_unix_s, "tickRate", (json_int_t)h->tick_rate,      //
        "firstTick", (json_int_t)h->first_tick, "lastTick", (json_int_t)all->last_tick,        //
        "recording", name_of(&recording_state_names, all->recording),                          //
        "end", ended ? name_of(&match_end_names, all->match.end) : NULL,                       //
        "winner", name_json(all->winner), "omitted", (json_int_t)all->omitted,                 //
        "rounds", rounds_json(all), "players", players_json(all)));
}

// ---- The events

static uint32_t read_kinds(const char *text) {
    uint32_t kinds = 0;
    for (size_t length; *text; text += length + (text[length] == ',')) {
        length = strcspn(text, ",");
        for (uint32_t kind = 0; kind < kind_names.count; kind++) {
            const char *name = kind_names.names[kind];
            if (strlen(name) == length && memcmp(name, text, length) == 0) kinds |= 1u << kind;
        }
    }
    return kinds;
}

static int64_t read_number(const char *text, int64_t otherwise) {
    if (!text || !*text) return otherwise;
    return (int64_t)fmin(fmax(strtod(text, NULL), -1), (double)PACK_MAX_INTEGER);
}

event_query viewer_read_query(query_reader *value_of, void *request) {
    event_query q = {.player_id = (lockon_id)read_number(value_of(request, "player"), 0)};
    q.tick = read_number(value_of(request, "tick"), INT64_MAX);
    q.id = read_number(value_of(request, "id"), INT64_MAX);
    q.position = read_number(value_of(request, "position"), INT64_MAX);
    q.step = read_number(value_of(request, "step"), 0);
    const char *text = value_of(request, "kinds");
    q.kinds = read_kinds(text ? text : "");
    text = value_of(request, "verdict");
    int verdict = name_find(&verdict_names, text ? text : "");
    q.verdict = verdict < 0 ? LOCKON_VERDICT_OK : (lockon_verdict)verdict;
    return q;
}

// The match's own events concern every player.
static bool concerns(const event_query *q, const entry *e) {
    return q->player_id == 0 || e->player_id == q->player_id || e->victim_id == q->player_id ||
           e->kind == ENTRY_MATCH;
}

static bool has_verdict(const event_query *q, const entry *e) {
    return e->kind != ENTRY_REFUSAL || q->verdict == LOCKON_VERDICT_OK || e->verdict == q->verdict;
}

static bool matches(const event_query *q, const entry *e) {
    return q->kinds >> e->kind & 1 && concerns(q, e) && has_verdict(q, e);
}

typedef struct bin {
    int64_t count, first_id;
} bin;

typedef struct survey {
    int64_t total, anchor; // of the matches; the anchor is -1 before the first
    int64_t kinds[ENTRY_KIND_COUNT], verdicts[VERDICTS];
    bin bins[PINNED_KINDS][TIMELINE_BINS];
} survey;

static void take_survey(const contents *all, lockon_tick first_tick, const event_query *q,
                        survey *s) {
    int64_t last_ticks = all->last_tick - first_tick;
    *s = (survey){.anchor = -1};
    for (int64_t id = 0; id < (int64_t)all->entry_count; id++) {
        const entry *e = &all->entries[id];
        if (!concerns(q, e)) continue;
        if (e->kind == ENTRY_REFUSAL && e->verdict < VERDICTS) s->verdicts[e->verdict]++;
        if (!has_verdict(q, e)) continue;
        s->kinds[e->kind]++;
        if (e->kind < PINNED_KINDS && e->ticks <= last_ticks) {
            bin *b = &s->bins[e->kind][(int64_t)e->ticks * TIMELINE_BINS / (last_ticks + 1)];
            if (b->count++ == 0) b->first_id = id;
        }
        if (!matches(q, e)) continue;
        if (first_tick + e->ticks <= q->tick && id <= q->id && s->total <= q->position)
            s->anchor = s->total;
        s->total++;
    }
}

static json_t *counts_json(const int64_t *counts, const name_list *names) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < names->count; i++)
        if (counts[i]) json_object_set_new(object, names->names[i], json_integer(counts[i]));
    return object;
}

// Each has the time and id of the first event in its stretch of the replay, and their number.
static json_t *pins_json(const contents *all, lockon_tick first_tick, const survey *s) {
    json_t *list = json_array();
    for (uint32_t kind = 0; kind < PINNED_KINDS; kind++) {
        for (const bin *b = s->bins[kind]; b < s->bins[kind] + TIMELINE_BINS; b++) {
            if (b->count == 0) continue;
            json_array_append_new(
                list, json_pack("{ss sI sI sI}", "kind", kind_names.names[kind], "id",
                                (json_int_t)b->first_id, "tick",
                                (json_int_t)first_tick + all->entries[b->first_id].ticks, "count",
                                (json_int_t)b->count));
        }
    }
    return list;
}

typedef struct wording {
    stream_printer *printer;
    json_t *row;
} wording;

static void learn(void *context, const stream_frame *frame) {
    stream_print(((wording *)context)->printer, frame);
}

static void add_line(void *lines, const char *text) {
    json_array_append_new(lines, json_string(text));
}

static void word(void *context, const stream_frame *frame) {
    wording *w = context;
    const char *line = stream_print(w->printer, frame);
    int start = 0; // past the line's time and tick, which a row has as a number
    if (!line || sscanf(line, "%*s %*s %n", &start) < 0) return;
    json_object_set_new(w->row, "text", json_string(line + start));
    if (frame->kind == STREAM_EVENT) {
        evidence_lines(stream_printer_names(w->printer), &frame->event, add_line,
                       json_object_get(w->row, "evidence"));
    }
}

static json_t *row_json(catalogue *c, lockon_tick first_tick, const entry *e,
                        stream_printer *printer) {
    wording w = {
        printer,
        json_pack("{sI sI ss sI ss s[]}", "id", (json_int_t)(e - catalogue_contents(c)->entries), //
                  "tick", (json_int_t)first_tick + e->ticks, "kind", kind_names.names[e->kind],   //
                  "playerId", (json_int_t)(e->player_id ? e->player_id : e->victim_id),           //
                  "text", "the file has changed, and no longer has this event", "evidence")};
    catalogue_recall(c, e, learn, word, &w);
    return w.row;
}

static json_t *rows_json(catalogue *c, lockon_tick first_tick, const event_query *q,
                         int64_t first) {
    stream_printer *printer = stream_printer_create(STREAM_TEXT);
    if (!printer) return NULL;
    const contents *all = catalogue_contents(c);
    json_t *rows = json_array();
    int64_t position = 0;
    for (size_t i = 0; i < all->entry_count && position < first + PAGE_ROWS; i++) {
        if (matches(q, &all->entries[i]) && position++ >= first)
            json_array_append_new(rows, row_json(c, first_tick, &all->entries[i], printer));
    }
    stream_printer_destroy(printer);
    return rows;
}

char *viewer_events(catalogue *c, const replay_header *h, const event_query *q) {
    const contents *all = catalogue_contents(c);
    survey s;
    take_survey(all, h->first_tick, q, &s);
    int64_t anchor = s.anchor + q->step;
    if (anchor >= s.total) anchor = s.total - 1;
    if (anchor < 0) anchor = 0;
    int64_t first = anchor - anchor % PAGE_ROWS;
    return dump(json_pack("{sI sI sI so so so so}", "total", (json_int_t)s.total,   //
                          "first", (json_int_t)first, "anchor", (json_int_t)anchor, //
                          "kinds", counts_json(s.kinds, &kind_names), "verdicts",
                          counts_json(s.verdicts, &verdict_names), //
                          "pins", pins_json(all, h->first_tick, &s), "rows",
                          rows_json(c, h->first_tick, q, first)));
}
