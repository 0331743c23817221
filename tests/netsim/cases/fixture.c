#include "fixture.h"

netsim *net;

void finish(void) {
    if (net) netsim_destroy(net);
    net = NULL;
}

void start_with(netsim_plan plan) {
    finish();
    net = netsim_create(&plan);
}

void start(const char *yaml) {
    start_with((netsim_plan){.seed = 1, .settings = yaml});
}

void run(int64_t duration_us) {
    netsim_run(net, duration_us);
    if (net->failure.message[0]) cr_assert_fail("%s", net->failure.message);
}

player *enter(faults f, pilot flown_by) {
    player *p = netsim_join(net, f, flown_by);
    for (int wait = 0; wait < 1000 && !lockon_client_self(p->client); wait++) run(MS(10));
    cr_assert(lockon_client_self(p->client), "no body: %s", player_status(p)->cause);
    return p;
}

void tap(player *p, uint32_t buttons) {
    lockon_input input = {.pressed = buttons};
    lockon_client_set_input(p->client, &input, sizeof input);
}
