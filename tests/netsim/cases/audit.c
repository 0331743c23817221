// The audit would be worthless if it passed everything. Here the server is more lenient than the
// rules that it is audited by, as a faulty one would be, and a cheat has to be seen to gain.
#include <stdio.h>
#include <string.h>

#include "audit.h"
#include "cheat.h"
#include "fixture.h"

TestSuite(audit, .fini = finish);

typedef struct leniency {
    const char *format; // of settings, with one value to fill in
    const char *audited, *served;
    const char *breach;
} leniency;

static const leniency leniencies[] = {
    {"rules: {maxRewind: %s}\nclasses: {" PRISONER "}", "50 ms", "350 ms", "had not had lately"},
    {"weapons: {hornet: {needsLock: %s}}\nclasses: {" PRISONER "}", "atLaunch", "never",
     "without the lock"},
    {"weapons: {hornet: {cooldown: %s}}\nclasses: {" PRISONER "}", "0.6 s", "0.5 s",
     "within a cooldown"},
    {"weapons: {pulseRifle: {magazine: %s}}\nclasses: {" PRISONER "}", "4", "18", "a magazine"},
    {"weapons: {pulseRifle: {reach: %s}}\nclasses: {" PRISONER "}", "1", "60", "out of reach"},
    {"weapons: {hornet: {damage: %s}}\nclasses: {" PRISONER "}", "16", "17", "dealt more"},
    {"weapons: {hornet: {count: %s}}\nclasses: {" PRISONER "}", "1", "2", "more than it paid for"},
    {"classes: {ranger: {movement: {speed: %s}}, " PRISONER "}", "6", "6.2", "moved faster"},
    {"classes: {ranger: {movement: {dodge: {cooldown: %s}}}, " PRISONER "}", "2 s", "0 s",
     "dodged within"},
    {"classes: {mech: {playable: %s}, " PRISONER "}", "false", "true", "not playable"},
    {"targeting: {default: {sight: %s}}\nclasses: {" PRISONER "}", "hard", "none", "closed cell"},
};

static void compose(char *out, size_t size, const char *format, const char *value) {
    const char *gap = strstr(format, "%s");
    snprintf(out, size,
             YARD_WITH_A_CELL "match: {mode: freeForAll, respawn: 0.5 s, spawnProtection: 0 s, "
                              "scoreLimit: 1000}\n%.*s%s%s\n",
             (int)(gap - format), format, value, gap + 2);
}

Test(audit, it_notices_each_rule_that_the_server_is_made_to_bend) {
    for (const leniency *l = leniencies; l < leniencies + sizeof leniencies / sizeof *l; l++) {
        char audited[2048], served[2048];
        compose(audited, sizeof audited, l->format, l->audited);
        compose(served, sizeof served, l->format, l->served);
        start_with((netsim_plan){.seed = 1, .settings = served, .audited_by = audited});
        for (int i = 0; i < 4; i++) {
            player *p = netsim_add(net, NULL);
            p->faults.round_trip_us = MS(150);
            p->pilot = pilot_mech;
            cheat_begin(p, i % 2 ? TRICK_MASH | TRICK_CHOOSE : TRICK_RECALL | TRICK_FAKE_LAG);
            netsim_connect(net, p, NULL);
        }
        for (int s = 0; s < 120 && !net->failure.message[0]; s++) netsim_run(net, SECONDS(1));
        cr_assert(strstr(net->failure.message, l->breach), "wanted '%s', and got '%s'", l->breach,
                  net->failure.message);
        net->failure.message[0] = 0;
    }
}
