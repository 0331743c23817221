#include "common/claim.h"

bool claim_advance(lockon_claim *floor, const lockon_claim *claim, lockon_tick now) {
    if (claim->lock_tick < floor->lock_tick || claim->view_tick < floor->view_tick ||
        (claim->view_tick == floor->view_tick && claim->view_fraction < floor->view_fraction))
        return false;
    // The rules refuse a claim on the future; it must not also block the honest ones after it.
    if (claim->lock_tick <= now && claim->view_tick <= claim->lock_tick) *floor = *claim;
    return true;
}
