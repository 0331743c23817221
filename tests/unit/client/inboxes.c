// What the library keeps for a game that does not read, at its limits and at ten times them.
#include "parts/inboxes.h"

#include <criterion/criterion.h>

enum { RATE = 60 };

static client_session session = {.welcome.tick_rate = RATE};
static inboxes all = {.session = &session};

static void stop(void) {
    inboxes_free(&all);
}

TestSuite(inboxes, .fini = stop);

// Events are numbered by their actor, from 0.
static void expect_newest(inbox *box, uint32_t kept, uint32_t sent) {
    uint32_t next = sent - kept;
    for (const lockon_event *e; (e = inbox_take(box)) && e->actor_id == next;) next++;
    cr_assert_eq(next, sent);
    cr_assert_null(inbox_take(box));
}

static void send_events(uint32_t count, lockon_tick ticks_apart) {
    bool kept = true;
    for (uint32_t i = 0; i < count; i++)
        kept &= inboxes_keep_event(&all, &(lockon_event){.tick = i * ticks_apart, .actor_id = i});
    cr_assert(kept);
}

Test(inboxes, the_newest_4096_events_are_kept_however_old) {
    send_events(40960, RATE);
    expect_newest(&all.events, 4096, 40960);
    cr_assert_eq(session.status.events_dropped, 40960 - 4096);
}

Test(inboxes, of_a_burst_the_newest_131072_are_kept) {
    send_events(1310720, 0);
    expect_newest(&all.events, 131072, 1310720);
    cr_assert_eq(session.status.events_dropped, 1310720 - 131072);
}

Test(inboxes, the_newest_1024_cues_are_kept) {
    for (uint32_t i = 0; i < 10240; i++) inboxes_keep_cue(&all, &(lockon_event){.actor_id = i});
    expect_newest(&all.cues, 1024, 10240);
}

Test(inboxes, the_newest_4096_messages_are_kept) {
    static const uint8_t longest[MAX_GAME_MESSAGE_BYTES];
    unpacker *u = unpacker_create();
    for (lockon_id sender = 1; sender <= 40960; sender++) {
        uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
        pack_writer w = pack_into(bytes, sizeof bytes);
        game_write(&w, MESSAGE_GAME, &(game_message){{longest, sizeof longest}, sender, false});
        pack_reader r = unpack(u, bytes, w.size);
        if (read_u32(&r) != MESSAGE_GAME || !inboxes_take_message(&all, &r)) cr_assert_fail();
    }
    unpacker_destroy(u);
    const lockon_message *oldest = inbox_take(&all.messages);
    cr_assert(oldest->player_id == 40960 - 4096 + 1 && oldest->size == sizeof longest);
    cr_assert_eq(all.messages.count, 4096 - 1);
    cr_assert_eq(session.status.messages_dropped, 40960 - 4096);
}
