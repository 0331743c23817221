#include <stddef.h>

#include "program/flags.h"
#include "verbs.h"

static const verb verbs[] = {
    {NULL, NULL, NULL},
};

int main(int argc, char **argv) {
    return verbs_run("lockon", "Load-test, watch and control a Lockon server.", verbs, argc, argv);
}
