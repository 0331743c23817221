#include <stddef.h>

#include "os/flags.h"
#include "verbs.h"

static const verb verbs[] = {
    {"bots", "load-test servers with bots", verb_bots},
    {"ctl", "see and steer a running server", verb_ctl},
    {"spectate", "watch an arena, as a log or as JSON", verb_spectate},
    {"ticket", "make a secret, or sign a ticket and print its pass", verb_ticket},
    {NULL, NULL, NULL},
};

int main(int argc, char **argv) {
    return verbs_run("lockon", "Load-test, watch and control a Lockon server.", verbs, argc, argv);
}
