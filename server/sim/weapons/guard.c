// Parrying and blocking. A dodge is part of movement, since a client predicts it.
#include "weapons/attack.h"

void guard_drop(const world *w, actor *a) {
    a->fighter.blocking = false;
    if (a->fighter.parry_until_clock > w->clock) a->fighter.parry_until_clock = w->clock;
}

void guard_update(const world *w, actor *a) {
    fighter *f = &a->fighter;
    if (f->phase != ATTACK_NONE || movement_is_dodging(&a->movement)) {
        guard_drop(w, a);
        return;
    }
    const defence_settings *defence = &actor_class(w, a)->defence;
    bool stunned = movement_is_stunned(&a->movement);
    bool wants_block = a->input.input.held & LOCKON_BUTTON_BLOCK && defence->block_arc_deg > 0;
    // Hitstun has dropped the block, so one that is still up is in blockstun, and may stay.
    f->blocking = wants_block && (!stunned || f->blocking);
    if (a->input.input.pressed & LOCKON_BUTTON_PARRY && !stunned &&
        w->clock >= f->parry_ready_clock) {
        f->parry_until_clock = w->clock + defence->parry_ticks;
        f->parry_ready_clock = f->parry_until_clock + defence->parry_cooldown_ticks;
    }
}

bool guard_blocks(const world *w, const actor *a, vec3 towards_hit) {
    return a->fighter.blocking &&
           arc_contains(a->pub.facing, actor_class(w, a)->defence.block_arc_deg, towards_hit);
}
