#include "base/names.h"
#include "wire/snapshot.h"

typedef enum part {
    PART_END,
    PART_PLAYER,
    PART_ACTOR,
    PART_OTHER,
    PART_PROJECTILE,
    PART_TARGET,
    PART_SEQ,
    PART_REASON,
    PART_MODE,
    PART_PHASE,
    PART_SOCKET,
    PART_WEAPON,
    PART_TEAM,
    PART_VERDICT,
    PART_CAUSE,
    PART_AMOUNT,
    PART_POSITION,
    PART_NAME,
} part;

enum { MAX_PARTS = 10 };

// What follows the type of each event, in order.
static const uint8_t layouts[NAME_LIST_COUNT(LOCKON_EVENT_TYPES)][MAX_PARTS + 1] = {
    [LOCKON_EVENT_JOINED] = {PART_PLAYER, PART_TEAM, PART_NAME},
    [LOCKON_EVENT_LEFT] = {PART_PLAYER, PART_TEAM, PART_NAME},
    [LOCKON_EVENT_SPAWNED] = {PART_PLAYER, PART_ACTOR, PART_TEAM, PART_NAME},
    [LOCKON_EVENT_LOCK] = {PART_PLAYER, PART_ACTOR, PART_TARGET, PART_SEQ, PART_REASON, PART_MODE,
                           PART_PHASE, PART_SOCKET},
    [LOCKON_EVENT_LOCK_FAILED] = {PART_PLAYER, PART_ACTOR},
    [LOCKON_EVENT_ATTACK] = {PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_TARGET, PART_SEQ,
                             PART_VERDICT},
    [LOCKON_EVENT_LAUNCHED] = {PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_PROJECTILE, PART_OTHER},
    [LOCKON_EVENT_REFLECTED] = {PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_PROJECTILE, PART_OTHER},
    [LOCKON_EVENT_PROJECTILE_ENDED] = {PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_PROJECTILE,
                                       PART_CAUSE, PART_POSITION},
    [LOCKON_EVENT_DAMAGE] = {PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_TARGET, PART_SEQ,
                             PART_VERDICT, PART_OTHER, PART_AMOUNT, PART_PROJECTILE},
    [LOCKON_EVENT_DIED] = {PART_PLAYER, PART_ACTOR, PART_WEAPON, PART_OTHER},
};

static void write_part(pack_writer *w, part which, const lockon_event *e) {
    switch (which) {
    case PART_PLAYER: pack_int(w, e->player_id); break;
    case PART_ACTOR: pack_int(w, e->actor_id); break;
    case PART_OTHER: pack_int(w, e->other_id); break;
    case PART_PROJECTILE: pack_int(w, e->projectile_id); break;
    case PART_TARGET: pack_int(w, e->lock.target_id); break;
    case PART_SEQ: pack_int(w, e->lock.switch_seq); break;
    case PART_REASON: pack_int(w, e->lock.break_reason); break;
    case PART_MODE: pack_int(w, e->lock.mode); break;
    case PART_PHASE: pack_int(w, e->lock.phase); break;
    case PART_SOCKET: pack_int(w, e->lock.socket); break;
    case PART_WEAPON: pack_int(w, e->weapon); break;
    case PART_TEAM: pack_int(w, e->team); break;
    case PART_VERDICT: pack_int(w, e->verdict); break;
    case PART_CAUSE: pack_int(w, e->cause); break;
    case PART_AMOUNT: pack_float(w, e->amount); break;
    case PART_POSITION: pack_vec3(w, e->position); break;
    case PART_NAME: pack_text(w, e->name); break;
    case PART_END: break;
    }
}

static void read_part(pack_reader *r, part which, lockon_event *e) {
    switch (which) {
    case PART_PLAYER: e->player_id = read_u32(r); break;
    case PART_ACTOR: e->actor_id = read_u32(r); break;
    case PART_OTHER: e->other_id = read_u32(r); break;
    case PART_PROJECTILE: e->projectile_id = read_u32(r); break;
    case PART_TARGET: e->lock.target_id = read_u32(r); break;
    case PART_SEQ: e->lock.switch_seq = read_u32(r); break;
    case PART_REASON: e->lock.break_reason = (lockon_break_reason)read_u32(r); break;
    case PART_MODE: e->lock.mode = (lockon_lock_mode)read_u32(r); break;
    case PART_PHASE: e->lock.phase = (lockon_lock_phase)read_u32(r); break;
    case PART_SOCKET: e->lock.socket = read_u32(r); break;
    case PART_WEAPON: e->weapon = read_u32(r); break;
    case PART_TEAM: e->team = read_u32(r); break;
    case PART_VERDICT: e->verdict = (lockon_verdict)read_u32(r); break;
    case PART_CAUSE: e->cause = (lockon_end_cause)read_u32(r); break;
    case PART_AMOUNT: e->amount = read_float(r); break;
    case PART_POSITION: e->position = read_vec3(r); break;
    case PART_NAME: read_text(r, e->name, sizeof e->name); break;
    case PART_END: break;
    }
}

uint32_t event_write_body(pack_writer *w, const lockon_event *event) {
    const uint8_t *parts = layouts[event->type];
    uint32_t count = 0;
    pack_int(w, event->type);
    while (parts[count] != PART_END) write_part(w, parts[count++], event);
    return 1 + count;
}

bool event_read(pack_reader *events, lockon_tick snapshot_tick, lockon_event *event) {
    pack_reader r = read_array(events);
    *event = (lockon_event){.tick = snapshot_tick - read_int(&r, 0, snapshot_tick)};
    uint32_t type = read_u32(&r);
    if (type >= sizeof layouts / sizeof *layouts) return false;
    event->type = (lockon_event_type)type;
    for (const uint8_t *which = layouts[type]; *which != PART_END; which++)
        read_part(&r, *which, event);
    if (event->lock.phase == LOCKON_PHASE_LOCKED) event->lock.progress = 1;
    return read_ok(&r);
}
