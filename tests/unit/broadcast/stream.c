#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "rules/combat.h"
#include "schema/pack.h"
#include "stream/stream_print.h"
#include "studio.h"

typedef struct page {
    stream_printer *printer;
    char text[4096];
} page;

static void print_onto(void *context, const stream_frame *frame) {
    page *p = context;
    const char *line = stream_print(p->printer, frame);
    if (line) snprintf(p->text + strlen(p->text), sizeof p->text - strlen(p->text), "%s", line);
}

static const char *printed(stream_style style, const void *bytes, size_t size) {
    static page p;
    p = (page){.printer = stream_printer_create(style)};
    cr_assert(stream_unpack((stream_bytes){bytes, size}, print_onto, &p, NULL));
    stream_printer_destroy(p.printer);
    return p.text;
}

static const char *after_a_round_trip(stream_style style, const stream_frame *frame) {
    byte_buffer packed = {0};
    stream_pack(&packed, frame);
    const char *text = printed(style, packed.data, packed.size);
    buffer_free(&packed);
    return text;
}

Test(stream, numbers_print_short_and_exact) {
    stream_frame frame = {.kind = STREAM_CAMERA, .tick = PACK_MAX_INTEGER};
    frame.camera = (stream_camera){
        {0.1f, -0.005f, 1999.99f}, {1e-7f, -0.0f, 16777216}, {0, 1, -1e18f}, 72.5f, UINT32_MAX};
    cr_assert_str_eq(after_a_round_trip(STREAM_JSON, &frame),
                     "{\"type\":\"camera\",\"tick\":9007199254740991,"
                     "\"position\":[0.1,-0.005,1999.99],\"forward\":[0.0000001,0,16777216],"
                     "\"up\":[0,1,-999999984306749440],\"fov\":72.5,\"playerId\":4294967295}");
}

Test(stream, a_name_cannot_leave_its_string_or_steer_a_terminal) {
    stream_frame frame = {.kind = STREAM_EVENT};
    frame.event.event = (lockon_event){
        .type = LOCKON_EVENT_JOINED, .player_id = 7, .name = "\"\\\n\x1b[0m\xc2\x9b\xc3\xa9"};
    cr_assert_str_eq(after_a_round_trip(STREAM_JSON, &frame),
                     "{\"type\":\"joined\",\"tick\":0,\"playerId\":7,"
                     "\"name\":\"\\\"\\\\\\u000a\\u001b[0m\\u009b\xc3\xa9\",\"team\":null}");
    const char *line = after_a_round_trip(STREAM_TEXT, &frame);
    cr_assert(strstr(line, "\xc3\xa9 joins") && !strpbrk(line, "\n\x1b\x9b"), "%s", line);
}

Test(stream, what_a_later_release_adds_is_skipped) {
    const uint8_t frames[] = {
        0x93, 99,
        1,    0xa1,
        'x', // a new kind
        0x94, STREAM_EVENT,
        2,    99,
        0x90, // a new event
        0x99, STREAM_PLAYBACK,
        3,    1,
        9,    2,
        0xc3, RECORDING_CUT,
        0x91, 0x00,
        0xa1,
        'y', // new fields
    };
    cr_assert_str_eq(printed(STREAM_JSON, frames, sizeof frames),
                     "{\"type\":\"playback\",\"tick\":3,\"firstTick\":1,\"lastTick\":9,"
                     "\"speed\":2,\"paused\":true,\"recording\":\"cut\"}");
}

Test(stream, a_reason_that_a_later_release_adds_is_unknown) {
    const uint8_t frame[] = {0x97, STREAM_EVENT, 2, LOCKON_EVENT_LOCK, 1, 0, 99, 4};
    cr_assert(strstr(printed(STREAM_JSON, frame, sizeof frame), "\"lockBreakReason\":\"unknown\""));
    cr_assert(strstr(printed(STREAM_TEXT, frame, sizeof frame), "loses the lock: unknown"));
}

Test(stream, every_reason_and_verdict_has_plain_words) {
    stream_frame frame = {.kind = STREAM_EVENT, .event.event.type = LOCKON_EVENT_LOCK};
    for (uint32_t i = 1; i < break_reason_names.count; i++) {
        frame.event.event.lock.break_reason = i;
        cr_assert_null(strstr(after_a_round_trip(STREAM_TEXT, &frame), "unknown"), "reason %u", i);
    }
    frame.event.event.type = LOCKON_EVENT_ATTACK;
    for (uint32_t i = 1; i < verdict_names.count; i++) {
        frame.event.event.verdict = i;
        cr_assert_null(strstr(after_a_round_trip(STREAM_TEXT, &frame), "unknown"), "verdict %u", i);
    }
}

static void expect_words(lockon_event event, const char *words) {
    stream_frame frame = {.kind = STREAM_EVENT, .event.event = event};
    const char *line = after_a_round_trip(STREAM_TEXT, &frame);
    cr_assert(strstr(line, words), "%s", line);
}

Test(stream, a_hit_or_a_kill_with_no_weapon_names_none) {
    lockon_event e = {
        .type = LOCKON_EVENT_DIED, .actor_id = 1, .other_id = 2, .weapon = NO_WEAPON, .amount = 5};
    expect_words(e, "someone dies, and someone gets the kill");
    e.type = LOCKON_EVENT_DAMAGE;
    expect_words(e, "someone hits someone for 5 [");
    e.verdict = LOCKON_VERDICT_INVULNERABLE;
    expect_words(e, "someone does nothing to someone");
}

static void count_frame(void *count, const stream_frame *frame) {
    (void)frame;
    ++*(size_t *)count;
}

Test(stream, a_frame_that_is_cut_anywhere_is_refused) {
    lockon_actor actor = {.id = 1, .position = {1, 2, 3}, .health = 50.5f};
    byte_buffer packed = {0};
    stream_pack(&packed, &(stream_frame){.kind = STREAM_STATE,
                                         .state = {.actors = &(stream_actor){.actor = actor},
                                                   .actor_count = 1}});
    size_t visits = 0;
    for (size_t size = 1; size <= packed.size; size++) {
        bool ok = stream_unpack((stream_bytes){packed.data, size}, count_frame, &visits, NULL);
        cr_assert_eq(ok, size == packed.size);
    }
    cr_assert_eq(visits, 1);
    buffer_free(&packed);
}
