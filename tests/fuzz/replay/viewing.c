#include "viewing.h"

#include <jansson.h>
#include <string.h>

#include "fuzz.h"
#include "steering.h"
#include "viewer.h"

static const char *value_of(void *query, const char *name) {
    static char value[256];
    size_t length = strlen(name);
    for (const char *at = query; *at; at += strcspn(at, "&"), at += *at == '&') {
        if (strncmp(at, name, length) != 0 || at[length] != '=') continue;
        snprintf(value, sizeof value, "%.*s", (int)strcspn(at + length + 1, "&"), at + length + 1);
        return value;
    }
    return NULL;
}

// Takes the text.
static json_t *parse(char *text) {
    REQUIRE(text);
    json_t *answer = json_loads(text, 0, NULL);
    free(text);
    REQUIRE(answer);
    return answer;
}

void view_replay(replay *r, const char *query) {
    catalogue *c = catalogue_create(r);
    REQUIRE(c);
    const replay_header *h = replay_get_header(r);
    if (catalogue_contents(c)->last_tick >= h->first_tick) { // or `serve` refuses it
        json_decref(parse(viewer_match(c, h)));
        event_query q = viewer_read_query(value_of, (void *)query);
        json_t *page = parse(viewer_events(c, h, &q)), *rows;
        json_int_t total, first, anchor;
        REQUIRE(!json_unpack(page, "{sI sI sI so}", "total", &total, "first", &first, "anchor",
                             &anchor, "rows", &rows));
        json_int_t end = first + (json_int_t)json_array_size(rows);
        REQUIRE(first >= 0 && first <= anchor && end <= total && (anchor < end || total == 0));
        json_decref(page);
    }
    catalogue_destroy(c);
}

void steer_replay(const char *text, size_t size) {
    enum { FIRST_TICK = 100, LAST_TICK = 200 };
    steering s;
    steering_init(&s, FIRST_TICK, LAST_TICK, (course){.speed = 1});
    for (int turn = 0; turn < 2; turn++) {
        steering_obey(&s, text, size);
        course c = steering_read(&s, true);
        REQUIRE(c.tick >= FIRST_TICK && c.tick <= LAST_TICK);
        REQUIRE(c.speed >= (float)STEERING_MIN_SPEED && c.speed <= STEERING_MAX_SPEED);
        steering_arrive(&s, LAST_TICK);
    }
}
