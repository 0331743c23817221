#include "world/effects.h"

#include <assert.h>
#include <stdlib.h>

#include "world/output.h"

// One effect on one actor.
typedef struct carried {
    lockon_active_effect pub;
    uint32_t attack; // which it holds, so that its damage has a weapon and a claim; or 0
    source by;
    int32_t hit_in_ticks;
} carried;

// An effect that waits for the end of the tick.
typedef struct application {
    uint32_t effect, attack;
    source by;
} application;

// One actor's effects and applications, each oldest first. Between steps none is waiting.
typedef struct bearer {
    uint32_t count, waiting_count;
    carried carried[MAX_CARRIED_EFFECTS];
    application waiting[MAX_EFFECTS];
} bearer;

struct effects {
    uint32_t slot_capacity;
    bearer bearers[];
};

bool effects_create(effects **all, uint32_t slot_capacity, const settings *s) {
    *all = s->effect_count ? calloc(1, sizeof **all + slot_capacity * sizeof(bearer)) : NULL;
    if (*all) (*all)->slot_capacity = slot_capacity;
    return *all || !s->effect_count;
}

void effects_copy(world *to, const world *from) {
    for (uint32_t slot = 0; from->effects && slot < from->effects->slot_capacity; slot++) {
        const bearer *b = &from->effects->bearers[slot];
        memcpy(&to->effects->bearers[slot], b,
               offsetof(bearer, carried) + b->count * sizeof(carried));
    }
}

// An actor can apply an effect to itself with the attack that it ends in a tick, and with the next.
uint32_t effects_attacks_a_slot(const settings *s) {
    return s->effect_count ? MAX_CARRIED_EFFECTS + 2 : 0;
}

// Each that it carries can hit and end, and each that is applied can begin and push one out.
uint32_t effects_events_a_slot(const settings *s) {
    return s->effect_count ? 2 * (MAX_CARRIED_EFFECTS + s->effect_count) : 0;
}

static bearer *bearer_of(const world *w, const actor *a) {
    assert(w->effects && a->slot < w->effects->slot_capacity);
    return &w->effects->bearers[a->slot];
}

static const lockon_effect *design_of(const world *w, const carried *c) {
    return &w->settings.effects[c->pub.effect - 1];
}

uint64_t effects_hash(uint64_t h, const world *w, const actor *a) {
    if (!a->pub.effects) return h;
    const bearer *b = bearer_of(w, a);
    for (const carried *c = b->carried; c < b->carried + b->count; c++) {
        h = HASH_INTEGERS(source_hash(h, c->by), c->pub.effect, c->pub.ticks_left, c->hit_in_ticks);
        h = hash_float(h, c->pub.shield);
        if (c->attack) h = attack_hash(h, ledger_entry(w, c->attack));
    }
    return h;
}

uint32_t effect_attack(const world *w, const actor *a, uint32_t index) {
    if (!a->pub.effects || index >= bearer_of(w, a)->count) return 0;
    return bearer_of(w, a)->carried[index].attack;
}

// What an actor's effects come to.
typedef struct total {
    uint32_t set, flags;
    float shield;
} total;

static total total_of(const world *w, const bearer *b) {
    total sum = {0};
    for (const carried *c = b->carried; c < b->carried + b->count; c++) {
        sum.set |= effect_bit(c->pub.effect);
        sum.flags |= design_of(w, c)->flags;
        sum.shield += c->pub.shield;
    }
    return sum;
}

static void refresh(const world *w, actor *a) {
    total sum = total_of(w, bearer_of(w, a));
    a->pub.effects = sum.set;
    a->pub.shield = sum.shield;
    a->effect_flags = sum.flags;
    actor_refresh_flags(a);
}

static void announce(world *w, const actor *a, const carried *c, bool active) {
    lockon_event *event = event_add(w, LOCKON_EVENT_EFFECT, a);
    event->effect = c->pub.effect;
    event->active = active;
    event->other_id = c->by.actor_id;
}

static void let_go(world *w, uint32_t attack_number) {
    if (attack_number) ledger_release(w, attack_number);
}

static void drop(world *w, bearer *b, carried *c) {
    let_go(w, c->attack);
    b->count--;
    memmove(c, c + 1, (size_t)(b->carried + b->count - c) * sizeof *c);
}

// The next effect takes its place in the list.
static void end(world *w, actor *a, carried *c) {
    announce(w, a, c, false);
    drop(w, bearer_of(w, a), c);
    refresh(w, a);
}

static application *find_waiting(bearer *b, uint32_t effect) {
    for (application *it = b->waiting; it < b->waiting + b->waiting_count; it++) {
        if (it->effect == effect) return it;
    }
    return NULL;
}

void effect_apply(world *w, actor *a, uint32_t effect, uint32_t attack_number, source by) {
    if (effect == NO_EFFECT || !a->alive) return;
    assert(effect <= w->settings.effect_count);
    bearer *b = bearer_of(w, a);
    if (attack_number) ledger_hold(w, attack_number);
    application *it = find_waiting(b, effect);
    if (it)
        let_go(w, it->attack);
    else
        it = &b->waiting[b->waiting_count++];
    *it = (application){effect, attack_number, by};
}

void effect_end(world *w, actor *a, uint32_t effect) {
    if (!w->effects) return;
    bearer *b = bearer_of(w, a);
    application *it = find_waiting(b, effect);
    if (it) {
        let_go(w, it->attack);
        b->waiting_count--;
        memmove(it, it + 1, (size_t)(b->waiting + b->waiting_count - it) * sizeof *it);
    }
    carried *c = b->carried;
    while (c < b->carried + b->count && c->pub.effect != effect) c++;
    if (c < b->carried + b->count) end(w, a, c);
}

void effects_end_on(world *w, actor *a, uint32_t ending) {
    if (!a->pub.effects) return;
    bearer *b = bearer_of(w, a);
    for (carried *c = b->carried; c < b->carried + b->count;) {
        if (design_of(w, c)->ends_on & ending)
            end(w, a, c);
        else
            c++;
    }
}

void effects_retire(world *w, actor *a) {
    if (!w->effects || !a->pub.id) return;
    bearer *b = bearer_of(w, a);
    while (b->count) end(w, a, b->carried);
    while (b->waiting_count) let_go(w, b->waiting[--b->waiting_count].attack);
}

float effects_soften(world *w, actor *victim, float amount, float *absorbed) {
    if (!victim->pub.effects || amount <= 0) return amount;
    bearer *b = bearer_of(w, victim);
    for (const carried *c = b->carried; c < b->carried + b->count; c++)
        amount *= design_of(w, c)->damage_taken_scale;
    for (carried *c = b->carried; c < b->carried + b->count;) {
        float taken = float_min(amount, c->pub.shield);
        amount -= taken;
        *absorbed += taken;
        c->pub.shield -= taken;
        if (taken > 0 && c->pub.shield == 0)
            end(w, victim, c);
        else
            c++;
    }
    refresh(w, victim);
    return amount;
}

uint32_t effects_take_hits(world *w, const actor *a, hit due[MAX_CARRIED_EFFECTS]) {
    bearer *b = bearer_of(w, a);
    uint32_t count = 0;
    for (carried *c = b->carried; c < b->carried + b->count; c++) {
        const lockon_effect *design = design_of(w, c);
        if (design->damage == 0 || --c->hit_in_ticks > 0) continue;
        c->hit_in_ticks = design->interval_ticks;
        if (c->attack) ledger_hold(w, c->attack);
        due[count++] = (hit){HIT_EFFECT, c->attack, c->by, a->pub.id, .effect = c->pub.effect};
    }
    return count;
}

// One that is about to start afresh does not end in between.
static void age(world *w, actor *a) {
    bearer *b = bearer_of(w, a);
    for (carried *c = b->carried; c < b->carried + b->count;) {
        if (--c->pub.ticks_left == 0 && !find_waiting(b, c->pub.effect))
            end(w, a, c);
        else
            c++;
    }
}

// It takes over the application's hold on the attack. One that starts afresh becomes the newest.
static void begin(world *w, actor *a, const application *applied) {
    bearer *b = bearer_of(w, a);
    const lockon_effect *design = &w->settings.effects[applied->effect - 1];
    carried fresh = {
        .pub = {applied->effect, applied->by.actor_id, design->duration_ticks, design->shield},
        .attack = applied->attack,
        .by = applied->by,
        .hit_in_ticks = design->interval_ticks,
    };
    for (carried *c = b->carried; c < b->carried + b->count; c++) {
        if (c->pub.effect != applied->effect) continue;
        fresh.hit_in_ticks = c->hit_in_ticks;
        drop(w, b, c);
        break;
    }
    if (b->count == MAX_CARRIED_EFFECTS) end(w, a, b->carried);
    b->carried[b->count++] = fresh;
    refresh(w, a);
    announce(w, a, &fresh, true);
}

void effects_stage(world *w) {
    if (!w->effects) return;
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->alive) continue;
        if (a->pub.effects && !match_is_paused(w)) age(w, a);
        bearer *b = bearer_of(w, a);
        for (uint32_t i = 0; i < b->waiting_count; i++) begin(w, a, &b->waiting[i]);
        b->waiting_count = 0;
    }
}

void effects_retune(world *w) {
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (a->pub.effects) refresh(w, a);
    }
}

const char *effects_fault(const world *w, const actor *a) {
    if (!w->effects) return a->pub.effects ? "it has an effect in a world with none" : NULL;
    const bearer *b = &w->effects->bearers[a - w->actors];
    if (b->waiting_count) return "an effect has not begun in the tick that applied it";
    if (b->count > (a->alive ? MAX_CARRIED_EFFECTS : 0u)) return "it carries too many effects";
    uint32_t seen = 0;
    for (const carried *c = b->carried; c < b->carried + b->count; c++) {
        if (c->pub.effect == NO_EFFECT || c->pub.effect > w->settings.effect_count ||
            seen & effect_bit(c->pub.effect))
            return "one of its effects is unknown, or is there twice";
        seen |= effect_bit(c->pub.effect);
        if (c->pub.ticks_left <= 0 || !(c->pub.shield >= 0)) return "one of its effects is spent";
    }
    total sum = total_of(w, b);
    bool shown = sum.set == a->pub.effects && sum.shield == a->pub.shield &&
                 sum.flags == a->effect_flags && (a->pub.flags & sum.flags) == sum.flags;
    return shown ? NULL : "it shows other effects than it carries";
}

const lockon_active_effect *world_active_effect(const world *w, lockon_id actor_id, size_t index) {
    const actor *a = actor_find(w, actor_id);
    if (!a || !a->pub.effects || index >= bearer_of(w, a)->count) return NULL;
    return &bearer_of(w, a)->carried[index].pub;
}
