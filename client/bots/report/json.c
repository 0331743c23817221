#include "report/json.h"

#include <jansson.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "report/verdict.h"

enum { FORMAT_VERSION = 1, MAX_DOUBLINGS = 40 };

typedef struct field {
    const char *object, *key;
    size_t offset;
} field;

#define COUNT_ROW(name, object, key) {object, key, offsetof(report, counts.name)},
static const field integers[] = {
    REPORT_COUNTS(COUNT_ROW) //
    {NULL, "startedAtMs", offsetof(report, started_at_ms)},
    {NULL, "durationMs", offsetof(report, duration_ms)},
};

static const field reason_lists[] = {
    {NULL, "invalidReasons", offsetof(report, invalid)},
    {NULL, "refusalReasons", offsetof(report, refusals)},
    {NULL, "dropReasons", offsetof(report, drops)},
    {NULL, "ceilingReasons", offsetof(report, ceiling)},
    {"honestAttacks", "refused", offsetof(report, refused_attacks)},
};

static const field histograms[] = {
    {NULL, "inputLatencyMs", offsetof(report, input_latency)},
    {"generator", "lagMs", offsetof(report, lag)},
    {"portChanges", "outageMs", offsetof(report, outage)},
};

static const field series[] = {
    {"timeline", "players", offsetof(report_sample, players)},
    {"timeline", "snapshotsExpected", offsetof(report_sample, snapshots_expected)},
    {"timeline", "snapshotsReceived", offsetof(report_sample, snapshots_received)},
    {"timeline", "downBytes", offsetof(report_sample, down_bytes)},
    {"timeline", "damageEvents", offsetof(report_sample, damage_events)},
    {"timeline", "latencyP50Ms", offsetof(report_sample, latency_p50_ms)},
    {"timeline", "latencyP99Ms", offsetof(report_sample, latency_p99_ms)},
    {"timeline", "lagMaxMs", offsetof(report_sample, lag_max_ms)},
};

// The first release wrote none of these, and no thresholds, servers or spreads.
static const field later_series[] = {
    {"timeline", "dropped", offsetof(report_sample, dropped)},
    {"timeline", "honestAccepted", offsetof(report_sample, honest_accepted)},
    {"timeline", "honestRefused", offsetof(report_sample, honest_refused)},
};

static const field threshold_set = {NULL, "thresholds", 0}, server_names = {NULL, "servers", 0};
static const field spreads = {"timeline", "latencyHistogramsUs", 0};
static const field interval = {"timeline", "intervalSeconds", 0};
static const field failure_list = {NULL, "failures", 0}, part_list = {NULL, "parts", 0};

#define EACH(f, table) \
    for (const field *(f) = (table); (f) < (table) + sizeof(table) / sizeof *(f); (f)++)

static void *member(const void *base, const field *f) {
    return (char *)base + f->offset;
}

static void put(json_t *root, const field *f, json_t *value) {
    if (f->object && !json_object_get(root, f->object)) {
        json_object_set_new(root, f->object, json_object());
    }
    json_object_set_new(f->object ? json_object_get(root, f->object) : root, f->key, value);
}

static json_t *get(json_t *root, const field *f) {
    return json_object_get(f->object ? json_object_get(root, f->object) : root, f->key);
}

static json_t *number(double value) {
    value = round(value * 1000) / 1000;
    return value == floor(value) && value < 1e15 ? json_integer((json_int_t)value)
                                                 : json_real(value);
}

static json_t *reasons_to_json(const reason_list *list) {
    json_t *object = json_object();
    for (size_t i = 0; i < list->count; i++) {
        json_object_set_new(object, list->rows[i].text, json_integer(list->rows[i].count));
    }
    return object;
}

static json_t *histogram_to_json(const histogram *h) {
    json_t *buckets = json_array();
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        if (h->counts[i] == 0) continue;
        json_int_t top_us = histogram_bucket_top_us(i), count = h->counts[i];
        json_array_append_new(buckets,
                              json_pack("[II]", top_us < h->max_us ? top_us : h->max_us, count));
    }
    return json_pack("{sfsfsfsfso}", "p50", histogram_percentile_ms(h, 0.5), "p90",
                     histogram_percentile_ms(h, 0.9), "p99", histogram_percentile_ms(h, 0.99),
                     "max", (double)h->max_us / 1000, "histogramUs", buckets);
}

static json_t *spreads_to_json(const report *r) {
    json_t *list = json_array();
    for (const report_sample *s = r->samples; s < r->samples + r->sample_count; s++) {
        json_t *buckets = json_array();
        for (int i = 0; i < SPREAD_BUCKETS; i++) {
            if (s->latency.counts[i] == 0) continue;
            json_array_append_new(buckets, json_pack("[Io]", (json_int_t)spread_bucket_top_us(i),
                                                     number(s->latency.counts[i])));
        }
        json_array_append_new(list, buckets);
    }
    return list;
}

static json_t *series_to_json(const report *r, const field *f) {
    json_t *values = json_array();
    for (size_t i = 0; i < r->sample_count; i++)
        json_array_append_new(values, number(*(double *)member(&r->samples[i], f)));
    return values;
}

// A file's or a host's name need not be UTF-8.
static json_t *name_to_json(const char *name) {
    char shown[TEXT_PRINTABLE_BYTES(REPORT_NAME_BYTES)];
    return json_string(text_printable(shown, sizeof shown, name));
}

static json_t *servers_to_json(const server_list *servers) {
    json_t *list = json_array();
    for (size_t i = 0; i < servers->count; i++)
        json_array_append_new(list, name_to_json(servers->names[i]));
    return list;
}

static json_t *thresholds_to_json(const thresholds *t) {
    return json_pack("{sI sI sf sf sf}", "maxDrops", (json_int_t)t->max_drops, "maxDownBytes",
                     (json_int_t)t->max_down_bytes_per_player_s, "minSnapshots", t->min_snapshots,
                     "minAccepted", t->min_accepted, "maxLatencyMs", t->max_latency_p99_s * 1000);
}

static json_t *parts_to_json(const report *r) {
    json_t *list = json_array();
    for (const report_part *p = r->parts; p < r->parts + r->part_count; p++) {
        json_t *part = json_pack("{sIsIsI}", "id", (json_int_t)p->id, "fromMs",
                                 (json_int_t)p->from_ms, "untilMs", (json_int_t)p->until_ms);
        if (p->name[0]) {
            json_object_update_new(part,
                                   json_pack("{so sI sI sb}", "name", name_to_json(p->name),
                                             "players", (json_int_t)p->players, "latencyP99Us",
                                             (json_int_t)p->latency_p99_us, "failed", p->failed));
        }
        json_array_append_new(list, part);
    }
    return list;
}

void report_print_json(const report *r, FILE *out) {
    reason_list failures = report_failures(r);
    json_t *causes = json_array();
    for (size_t i = 0; i < failures.count; i++) {
        json_array_append_new(causes, json_string(failures.rows[i].text));
    }
    json_t *root = json_pack("{sisbso}", "version", FORMAT_VERSION, "valid", r->invalid.count == 0,
                             "failures", causes);
    put(root, &server_names, servers_to_json(&r->servers));
    put(root, &threshold_set, thresholds_to_json(&r->limits));
    EACH(f, integers) put(root, f, json_integer(*(int64_t *)member(r, f)));
    json_object_set_new(root, "downBytesPerPlayerSecond",
                        number(round(report_per_player_second(r, r->counts.down_bytes))));
    json_object_set_new(root, "upBytesPerPlayerSecond",
                        number(round(report_per_player_second(r, r->counts.up_bytes))));
    EACH(f, reason_lists) put(root, f, reasons_to_json(member(r, f)));
    EACH(f, histograms) put(root, f, histogram_to_json(member(r, f)));
    put(root, &interval, json_integer((json_int_t)1 << r->sample_doublings));
    EACH(f, series) put(root, f, series_to_json(r, f));
    EACH(f, later_series) put(root, f, series_to_json(r, f));
    put(root, &spreads, spreads_to_json(r));
    if (r->part_count > 0) put(root, &part_list, parts_to_json(r));
    json_dumpf(root, out, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(13));
    fputc('\n', out);
    json_decref(root);
}

static bool read_count(const json_t *json, int64_t *count) {
    *count = json_integer_value(json);
    return json_is_integer(json) && *count >= 0 && *count <= REPORT_MAX_COUNT;
}

static bool read_reasons(json_t *object, reason_list *list) {
    const char *text;
    json_t *value;
    if (!json_is_object(object) || json_object_size(object) > REPORT_REASONS) return false;
    json_object_foreach(object, text, value) {
        int64_t count;
        if (!read_count(value, &count)) return false;
        reason_add(list, text, count);
    }
    return true;
}

static bool read_histogram(const json_t *object, histogram *h) {
    const json_t *buckets = json_object_get(object, "histogramUs");
    for (size_t i = 0; i < json_array_size(buckets); i++) {
        const json_t *pair = json_array_get(buckets, i);
        int64_t top_us, count;
        if (!read_count(json_array_get(pair, 0), &top_us)) return false;
        if (!read_count(json_array_get(pair, 1), &count) || h->total > REPORT_MAX_COUNT)
            return false;
        histogram_add(h, top_us, count);
    }
    return json_is_array(buckets);
}

static bool read_amount(const json_t *json, double *amount) {
    *amount = json_number_value(json);
    return *amount >= 0 && *amount <= (double)REPORT_MAX_COUNT;
}

static bool read_series(const json_t *values, const field *f, report *r) {
    r->sample_count = json_array_size(values);
    if (!json_is_array(values) || r->sample_count > REPORT_SAMPLES) return false;
    for (size_t i = 0; i < r->sample_count; i++)
        if (!read_amount(json_array_get(values, i), member(&r->samples[i], f))) return false;
    return true;
}

// From the percentiles alone: half of an interval's inputs at its median, and the rest rising
// evenly to its p99. The run's inputs are shared out by the players in each interval.
static void estimate_spreads(report *r) {
    enum { STEPS = 10 };
    double players = 0;
    for (size_t i = 0; i < r->sample_count; i++) players += r->samples[i].players;
    for (report_sample *s = r->samples; s < r->samples + r->sample_count; s++) {
        if (s->latency_p99_ms == 0) continue;
        double half = fmax(1, (double)r->input_latency.total * s->players / fmax(players, 1)) / 2;
        for (int step = 0; step <= STEPS; step++) {
            double ms = s->latency_p50_ms + (s->latency_p99_ms - s->latency_p50_ms) * step / STEPS;
            spread_add(&s->latency, llround(1000 * ms), step ? half / STEPS : half);
        }
    }
}

static bool read_spreads(const json_t *list, report *r) {
    if (!list) {
        estimate_spreads(r);
        return true;
    }
    for (size_t i = 0; i < r->sample_count; i++) {
        const json_t *buckets = json_array_get(list, i);
        if (!json_is_array(buckets)) return false;
        for (size_t b = 0; b < json_array_size(buckets); b++) {
            const json_t *pair = json_array_get(buckets, b);
            int64_t top_us;
            double count;
            if (!read_count(json_array_get(pair, 0), &top_us) ||
                !read_amount(json_array_get(pair, 1), &count))
                return false;
            spread_add(&r->samples[i].latency, top_us, count);
        }
    }
    return true;
}

static bool read_servers(const json_t *list, server_list *servers) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        if (!name) return false;
        server_list_add(servers, name);
    }
    return !list || json_is_array(list);
}

static bool read_thresholds(const json_t *given, thresholds *t) {
    if (!given) return true;
    double latency_ms = 0;
    bool good =
        read_count(json_object_get(given, "maxDrops"), &t->max_drops) &&
        read_count(json_object_get(given, "maxDownBytes"), &t->max_down_bytes_per_player_s) &&
        read_amount(json_object_get(given, "minSnapshots"), &t->min_snapshots) &&
        read_amount(json_object_get(given, "minAccepted"), &t->min_accepted) &&
        read_amount(json_object_get(given, "maxLatencyMs"), &latency_ms);
    t->max_latency_p99_s = latency_ms / 1000;
    return good;
}

static bool read_failures(const json_t *causes, reason_list *list) {
    for (size_t i = 0; i < json_array_size(causes); i++) {
        const char *cause = json_string_value(json_array_get(causes, i));
        if (!cause) return false;
        reason_add(list, cause, 1);
    }
    return json_is_array(causes);
}

// Only a merged report has any.
static bool read_parts(const json_t *list, report *r) {
    if (!list) return true;
    if (!json_is_array(list) || json_array_size(list) > REPORT_PARTS) return false;
    for (; r->part_count < json_array_size(list); r->part_count++) {
        const json_t *given = json_array_get(list, r->part_count);
        report_part *p = &r->parts[r->part_count];
        if (!read_count(json_object_get(given, "id"), &p->id) ||
            !read_count(json_object_get(given, "fromMs"), &p->from_ms) ||
            !read_count(json_object_get(given, "untilMs"), &p->until_ms))
            return false;
        const char *name = json_string_value(json_object_get(given, "name"));
        if (!name) continue;
        text_copy(p->name, sizeof p->name, name);
        p->failed = json_is_true(json_object_get(given, "failed"));
        if (!read_count(json_object_get(given, "players"), &p->players) ||
            !read_count(json_object_get(given, "latencyP99Us"), &p->latency_p99_us))
            return false;
    }
    return true;
}

// Whether it is missing, and one that the first release did not write.
static bool is_excused(json_t *root, const field *f) {
    static const size_t later[] = {offsetof(report, counts.too_old),
                                   offsetof(report, counts.jammed),
                                   offsetof(report, counts.port_changes),
                                   offsetof(report, counts.threads), offsetof(report, outage)};
    for (size_t i = 0; i < sizeof later / sizeof *later; i++)
        if (f->offset == later[i]) return !get(root, f);
    return false;
}

// Returns the first field that is missing or wrong, or NULL.
static const field *read_fields(json_t *root, report *r) {
    r->counts.threads = 1;
    EACH(f, integers) if (!is_excused(root, f) && !read_count(get(root, f), member(r, f))) return f;
    EACH(f, reason_lists) if (!read_reasons(get(root, f), member(r, f))) return f;
    EACH(f, histograms)
    if (!is_excused(root, f) && !read_histogram(get(root, f), member(r, f))) return f;
    EACH(f, series) if (!read_series(get(root, f), f, r)) return f;
    EACH(f, later_series) if (get(root, f) && !read_series(get(root, f), f, r)) return f;
    if (!read_spreads(get(root, &spreads), r)) return &spreads;
    if (!read_servers(get(root, &server_names), &r->servers)) return &server_names;
    if (!read_thresholds(get(root, &threshold_set), &r->limits)) return &threshold_set;
    if (!read_failures(get(root, &failure_list), &r->failed_parts)) return &failure_list;
    if (!read_parts(get(root, &part_list), r)) return &part_list;
    json_int_t interval_s = json_integer_value(get(root, &interval));
    while (interval_s != (json_int_t)1 << r->sample_doublings) {
        if (++r->sample_doublings > MAX_DOUBLINGS) return &interval;
    }
    if (r->invalid.count == 0 && !json_is_true(json_object_get(root, "valid"))) {
        reason_add(&r->invalid, "a part is marked invalid", 1);
    }
    return NULL;
}

bool report_parse(report *r, const char *json, size_t size, lockon_error *error) {
    memset(r, 0, sizeof *r);
    size_t start;
    if (!text_find_start(json, size, &start, error)) return false;
    json_error_t cause;
    json_t *root = json_loadb(json + start, size - start, 0, &cause);
    if (!root) return error_fail(error, "line %d: not JSON: %s", cause.line, cause.text);
    long long version = json_integer_value(json_object_get(root, "version"));
    const field *wrong = version == FORMAT_VERSION ? read_fields(root, r) : NULL;
    json_decref(root);
    if (version < 1) return error_fail(error, "not a report of lockon bots --json");
    if (version > FORMAT_VERSION) {
        return error_fail(error, "a report of version %lld; this release reads up to %d", version,
                          FORMAT_VERSION);
    }
    if (!wrong) return true;
    return error_fail(error, "%s%s%s is missing or out of range",
                      wrong->object ? wrong->object : "", wrong->object ? "." : "", wrong->key);
}
