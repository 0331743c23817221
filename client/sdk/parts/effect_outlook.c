#include "effect_outlook.h"

// A new welcome can take effects away before the snapshots follow it.
static const lockon_effect *design_of(const arena_summary *summary, uint32_t effect) {
    return effect - 1 < summary->effect_count ? &summary->effects[effect - 1] : NULL;
}

static void drop(effect_outlook *o, uint32_t index) {
    for (o->count--; index < o->count; index++) o->carried[index] = o->carried[index + 1];
}

static void begin(effect_outlook *o, uint32_t effect, int32_t ticks) {
    for (uint32_t i = o->count; i-- > 0;)
        if (o->carried[i].effect == effect) drop(o, i);
    if (o->count == MAX_CARRIED_EFFECTS) drop(o, 0);
    o->carried[o->count].effect = effect;
    o->carried[o->count++].ticks_left = ticks;
}

effect_outlook effect_outlook_from(const newest *n) {
    effect_outlook o = {0};
    if (!n->self.id) return o;
    const lockon_active_effect *sent;
    for (size_t i = 0; (sent = snapshot_effect(n->decoder, i)); i++)
        begin(&o, sent->effect, sent->ticks_left);

    const arena_summary *summary = n->session->summary;
    uint32_t used = summary->describes_attacks ? n->own.attack.weapon : n->self.weapon;
    if (n->self.action != LOCKON_ACTION_STARTUP || used >= summary->weapon_count) return o;
    const weapon_summary *weapon = &summary->weapons[used];
    uint32_t done_ticks = (uint32_t)n->header.tick - n->self.action_tick;
    if (done_ticks >= (uint32_t)weapon->startup_ticks) return o;
    o.awaited = weapon->use_effect;
    o.awaited_in_ticks = (int32_t)((uint32_t)weapon->startup_ticks - done_ticks);
    return o;
}

float effect_outlook_speed_scale(const effect_outlook *o, const arena_summary *summary) {
    uint32_t set = 0;
    for (uint32_t i = 0; i < o->count; i++)
        if (design_of(summary, o->carried[i].effect)) set |= effect_bit(o->carried[i].effect);
    return set ? effects_speed_scale(summary->effects, summary->effect_count, set) : 1;
}

void effect_outlook_attack(effect_outlook *o, const arena_summary *summary,
                           const weapon_summary *weapon) {
    for (uint32_t i = o->count; i-- > 0;) {
        const lockon_effect *design = design_of(summary, o->carried[i].effect);
        if (design && design->ends_on & LOCKON_ENDS_ON_ATTACK) drop(o, i);
    }
    if (!weapon->use_effect) return;
    o->awaited = weapon->use_effect;
    o->awaited_in_ticks = weapon->startup_ticks + 1;
}

void effect_outlook_end_tick(effect_outlook *o, const arena_summary *summary) {
    for (uint32_t i = o->count; i-- > 0;)
        if (--o->carried[i].ticks_left <= 0) drop(o, i);
    if (!o->awaited || --o->awaited_in_ticks > 0) return;
    const lockon_effect *design = design_of(summary, o->awaited);
    if (design) begin(o, o->awaited, design->duration_ticks);
    o->awaited = NO_EFFECT;
}
