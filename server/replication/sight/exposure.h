// Whether one actor could lock another, or hit it with a straight shot, as the two stand now.
#ifndef REPLICATION_EXPOSURE_H
#define REPLICATION_EXPOSURE_H

#include "sim/settings.h"
#include "vantage.h"

// It goes by the weapon and the profile in hand, and takes the aim to be free.
bool exposed_to(const sight_test *test, const settings *rules, const lockon_actor *target,
                const vantage *attacker);

#endif
