// A test bench for the weapon `w` of a settings text.
#ifndef TESTS_LAB_BENCH_H
#define TESTS_LAB_BENCH_H

#include <criterion/criterion.h>

#include "fairness/duel.h"

duel *bench_for(const char *settings_text, float range_m);

// A projectile with these keys besides.
#define PROJECTILE(keys) "weapons: {w: {kind: projectile, damage: 10, " keys "}}\n"

#endif
