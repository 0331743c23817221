#include "warning.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "rules/missile.h"

void warning_free(warning *w) {
    free(w->located);
}

static bool is_harmful(const newest *n, const lockon_projectile *p) {
    const arena_summary *summary = n->session->summary;
    return p->weapon < summary->weapon_count && summary->weapons[p->weapon].damage >= 0;
}

static void locate(warning *w, const newest *n, vec3 aim) {
    lockon_actor self = n->self;
    self.aim = aim;
    w->current = true;
    w->count = 0;
    uint32_t slots = snapshot_slot_count(n->decoder, TABLE_PROJECTILES);
    for (uint32_t slot = 0; slot < slots; slot++) {
        lockon_projectile p = newest_projectile(n, slot);
        if (p.target_id != self.id || !is_harmful(n, &p)) continue;
        p.id = aliases_rename(w->aliases, p.id);
        if (ARRAY_RESERVE(w->located, w->capacity, w->count + 1))
            w->located[w->count++] = missile_towards(&p, &self);
    }
    missiles_sort(w->located, w->count);
}

const lockon_missile *warning_missile(warning *w, const newest *snapshot, vec3 aim, size_t index) {
    static const lockon_missile unseen = {0};
    if (!snapshot->self.id) return NULL;
    if (!w->current) locate(w, snapshot, aim);
    if (index < w->count) return &w->located[index];
    return index < snapshot->own.incoming && index < MAX_PROJECTILES ? &unseen : NULL;
}
