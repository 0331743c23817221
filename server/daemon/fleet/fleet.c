// The daemon's life in an Agones fleet: ready, allocated, in use, empty again, shut down.
#include <stdlib.h>

#include "service.h"

enum { DEFAULT_SIDECAR_PORT = 9358 };

bool fleet_start(service *s, lockon_error *error) {
    const char *stated = getenv("AGONES_SDK_HTTP_PORT");
    switch_rule rule = s->config->server.agones;
    if (rule == SWITCH_OFF || (rule == SWITCH_AUTO && !stated)) return true;
    char *end = "";
    long port = stated ? strtol(stated, &end, 10) : DEFAULT_SIDECAR_PORT;
    if (*end || port < 1 || port > UINT16_MAX) {
        return error_fail(error, "AGONES_SDK_HTTP_PORT is \"%s\", which is no port", stated);
    }
    s->agones = agones_start(&(agones_plan){(uint16_t)port, s, ticking_is_healthy}, error);
    return s->agones != NULL;
}

void fleet_note_booking(service *s, const char *match_id, admin_fault fault, const char *cause) {
    if (fault) {
        s->figures.refused_allocations++;
        log_write(LOG_ERROR, "bookingRefused", "the allocation's booking was refused (%s): %s",
                  name_of(&admin_fault_names, fault), cause);
    }
    json_t *answer = control_outcome(fault, cause);
    if (*match_id) json_object_set_new(answer, "matchId", json_string(match_id));
    char *text = json_dumps(answer, JSON_COMPACT);
    if (text) agones_answer_booking(s->agones, text);
    free(text);
    json_decref(answer);
}

static void book_from_annotation(service *s, const char *text) {
    json_error_t fault;
    json_t *request = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (json_is_object(request)) {
        book_begin(s, NULL, request);
    } else {
        lockon_error error;
        error_set(&error, "the annotation " AGONES_BOOKING_KEY " is no JSON object: %s",
                  request ? "it is an array" : fault.text);
        fleet_note_booking(s, "", ADMIN_MALFORMED, error.message);
    }
    json_decref(request);
}

// Such as a booking whose map is still being built.
static bool has_work(const service *s) {
    const chore_queue *q = &s->chores;
    return q->waiting || (q->current && q->current != &s->secret_watch.chore);
}

void fleet_keep_up(service *s, int64_t now_us) {
    if (!s->agones) return;
    const host_census *census = &s->figures.census;
    bool in_use = census->used_seats > 0 || census->matches > 0;
    // The pod's disk goes with it, so results that are still to be posted hold the shutdown up.
    spool_counts results = spool_count(s->spool);
    bool finished = s->drained && results.unwritten + results.undelivered == 0;
    agones_news news = agones_exchange(
        s->agones, &(agones_facts){census->players, census->seats, in_use, finished});
    s->figures.failed_agones_calls = news.failed_calls;
    if (news.booking) book_from_annotation(s, news.booking);
    if (!news.allocated || in_use || news.booking || has_work(s)) {
        s->agones_idle_since_us = now_us;
    } else if ((double)(now_us - s->agones_idle_since_us) > s->config->server.agones_idle_s * 1e6) {
        service_drain(s, -1);
    }
    free(news.booking);
    secret_watch_keep_up(&s->secret_watch, s, now_us);
}
