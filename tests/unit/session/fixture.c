#include "fixture.h"

static rig_setup *setup;
static rig *current;

rig *fixture_open(const char *yaml) {
    fixture_close();
    setup = rig_setup_load(yaml);
    return current = rig_create(setup);
}

void fixture_close(void) {
    if (!current) return;
    rig_destroy(current);
    rig_setup_free(setup);
    current = NULL;
}

void tap(client *c, uint32_t button, int ticks) {
    c->input.pressed = button;
    rig_run(c->rig, ticks);
}

close_reason told(const client *c, message_type type) {
    close_message close;
    pack_reader r = client_latest(c, type);
    cr_assert(close_read(&r, &close) && close.cause[0] && session_is_closed(c->session));
    return close.reason;
}
