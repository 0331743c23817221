// The readable log: a line for each event, in plain words, with the stream's own terms in brackets.
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "base/text.h"
#include "math/hash.h"
#include "stream_printer.h"

enum { PHRASE_BYTES = 512, SHOWN_TEAMS = 8 };

static const char *const break_words[] = {
    [LOCKON_BREAK_OWNER_DIED] = "died",
    [LOCKON_BREAK_TARGET_LEFT] = "the target left",
    [LOCKON_BREAK_TARGET_DIED] = "the target died",
    [LOCKON_BREAK_TARGET_CLOAKED] = "the target cloaked",
    [LOCKON_BREAK_RULES_CHANGED] = "the rules changed",
    [LOCKON_BREAK_CANCELLED] = "let go",
    [LOCKON_BREAK_DODGED] = "dodged",
    [LOCKON_BREAK_HITSTUN] = "stunned by a heavy hit",
    [LOCKON_BREAK_OUT_OF_RANGE] = "out of range",
    [LOCKON_BREAK_OUT_OF_CONE] = "out of the cone",
    [LOCKON_BREAK_OCCLUDED] = "out of sight",
    [LOCKON_BREAK_SMOKE] = "hidden by smoke",
    [LOCKON_BREAK_AIM_OVERRIDE] = "looked away",
    [LOCKON_BREAK_FREE_AIM] = "aimed down sights",
    [LOCKON_BREAK_SWITCHED] = "switched",
    [LOCKON_BREAK_JAMMED] = "jammed",
};

static const char *const verdict_words[] = {
    [LOCKON_VERDICT_BUSY] = "not ready",
    [LOCKON_VERDICT_NO_AMMO] = "out of ammunition",
    [LOCKON_VERDICT_FUTURE_TICK] = "the claim is from the future",
    [LOCKON_VERDICT_TOO_OLD] = "the claim is too old",
    [LOCKON_VERDICT_NO_LOCK] = "there was no lock",
    [LOCKON_VERDICT_WRONG_TARGET] = "the lock was on another",
    [LOCKON_VERDICT_WRONG_SEQ] = "the claim names another lock",
    [LOCKON_VERDICT_STILL_ACQUIRING] = "the lock was not complete",
    [LOCKON_VERDICT_TARGET_GONE] = "the target was gone",
    [LOCKON_VERDICT_POOL_FULL] = "the arena has no room for it",
    [LOCKON_VERDICT_OUT_OF_REACH] = "out of reach",
    [LOCKON_VERDICT_OCCLUDED] = "something was in the way",
    [LOCKON_VERDICT_INVULNERABLE] = "invulnerable",
    [LOCKON_VERDICT_PARRIED] = "parried",
    [LOCKON_VERDICT_UNFIT_LOCK] = "the lock did not outlast the change of weapon",
};

static const char *const end_words[] = {
    [LOCKON_END_HIT] = "lands",          [LOCKON_END_WALL] = "hits a wall",
    [LOCKON_END_EXPIRED] = "expires",    [LOCKON_END_RANGE] = "runs out of range",
    [LOCKON_END_CLASH] = "is shot down",
};

#define WORDS(table, value) words(table, sizeof(table) / sizeof *(table), value)

static const char *words(const char *const *table, size_t count, size_t value) {
    return value < count && table[value] ? table[value] : "unknown";
}

static PRINTF_LIKE(2, 3) void say(stream_printer *p, const char *format, ...) {
    char phrase[PHRASE_BYTES], safe[TEXT_PRINTABLE_BYTES(PHRASE_BYTES)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase, sizeof phrase, format, arguments);
    va_end(arguments);
    put(p, text_printable(safe, sizeof safe, phrase));
}

static const char *or_else(const char *name, const char *otherwise) {
    return name ? name : otherwise;
}

static const char *actor(const stream_printer *p, lockon_id id) {
    return or_else(stream_actor_name(&p->names, id), id ? "someone" : "nobody");
}

static const char *weapon(const stream_printer *p, const lockon_event *e) {
    return or_else(stream_weapon_name(&p->names, e->weapon), "the arena");
}

// A hazard, a script's order and leaving under fire all hurt with no weapon.
static bool has_weapon(const stream_printer *p, const lockon_event *e) {
    return stream_weapon_name(&p->names, e->weapon) != NULL;
}

static const char *effect(const stream_printer *p, const lockon_event *e) {
    return or_else(stream_effect_name(&p->names, e->effect), "an effect");
}

static const char *object(const stream_printer *p, const lockon_event *e) {
    return or_else(stream_object_name(&p->names, e->object), "object");
}

static void say_time(stream_printer *p, lockon_tick tick) {
    int64_t rate = p->names.tick_rate ? p->names.tick_rate : 60;
    int64_t centi_s = (tick > p->origin ? tick - p->origin : 0) * 100 / rate;
    say(p, "%3" PRId64 ":%02d.%02d %7" PRId64 "  ", centi_s / 6000, (int)(centi_s / 100 % 60),
        (int)(centi_s % 100), tick);
}

static void say_measurement(stream_printer *p, const stream_event *e) {
    char text[EVIDENCE_TEXT_BYTES];
    if (e->has_evidence && *measurement_describe(&e->evidence.decisive, text, sizeof text))
        say(p, " (%s)", text);
}

static void say_lock(stream_printer *p, const stream_event *event) {
    const lockon_lock *lock = &event->event.lock;
    const char *reason = WORDS(break_words, lock->break_reason);
    // Only a change of target has evidence; other lock events repeat the last reason.
    bool broke = event->has_evidence && lock->break_reason != LOCKON_BREAK_NONE;
    if (lock->target_id == 0) {
        say(p, "%s loses the lock: %s", actor(p, event->event.actor_id), reason);
    } else {
        say(p, "%s %s a %s lock on %s", actor(p, event->event.actor_id),
            lock->phase == LOCKON_PHASE_ACQUIRING ? "starts" : "has",
            name_of(&lock_mode_names, lock->mode), actor(p, lock->target_id));
        if (broke) say(p, ", and ends the last: %s", reason);
    }
    say_measurement(p, event);
    say(p, " [seq %" PRIu32, lock->switch_seq);
    if (broke || !lock->target_id) say(p, ", %s", lockon_break_reason_name(lock->break_reason));
    say(p, "]");
}

static void say_mark(stream_printer *p, const stream_event *event) {
    const lockon_event *e = &event->event;
    const char *who = actor(p, e->actor_id), *target = actor(p, e->other_id);
    bool ended = e->lock.phase == LOCKON_PHASE_NONE;
    if (ended) {
        bool spent = e->lock.break_reason == LOCKON_BREAK_CANCELLED;
        say(p, "%s's mark on %s ends: %s", who, target,
            spent ? "fired or put away" : WORDS(break_words, e->lock.break_reason));
    } else {
        say(p, "%s %s a mark on %s", who,
            e->lock.phase == LOCKON_PHASE_ACQUIRING ? "starts" : "has", target);
    }
    say_measurement(p, event);
    say(p, " [markSeq %" PRIu32, e->mark_seq);
    if (ended) say(p, ", %s", lockon_break_reason_name(e->lock.break_reason));
    say(p, "]");
}

static void say_verdict(stream_printer *p, const stream_event *event) {
    const lockon_event *e = &event->event;
    if (e->verdict != LOCKON_VERDICT_OK) say(p, ": %s", WORDS(verdict_words, e->verdict));
    say_measurement(p, event);
    say(p, " [");
    if (e->mark_seq)
        say(p, "claims markSeq %" PRIu32 ", ", e->mark_seq);
    else if (e->lock.target_id)
        say(p, "claims %s, seq %" PRIu32 ", ", actor(p, e->lock.target_id), e->lock.switch_seq);
    say(p, "%s]", lockon_verdict_name(e->verdict));
}

static void say_absorbed(stream_printer *p, const lockon_event *e) {
    if (e->absorbed > 0) say(p, ", and a shield absorbs %g", e->absorbed);
}

static void say_damage(stream_printer *p, const stream_event *event) {
    const lockon_event *e = &event->event;
    const char *by = actor(p, e->actor_id), *victim = actor(p, e->other_id);
    if (e->actor_id == 0) {
        say(p, "%s takes %g from %s", victim, e->amount, e->effect ? effect(p, e) : weapon(p, e));
        say_absorbed(p, e);
        return;
    }
    if (e->verdict != LOCKON_VERDICT_OK) {
        say(p, "%s", by);
        if (has_weapon(p, e)) say(p, "'s %s", weapon(p, e));
        say(p, " does nothing to %s", victim);
    } else {
        say(p, "%s %s %s for %g", by, e->amount < 0 ? "heals" : "hits", victim, fabsf(e->amount));
        if (has_weapon(p, e)) say(p, " with %s", weapon(p, e));
    }
    if (e->effect) say(p, ", by its %s", effect(p, e));
    say_absorbed(p, e);
    if (e->blocked) say(p, ", through a block");
    if (e->weak_point) say(p, ", on a weak point");
    say_verdict(p, event);
}

static void say_effect(stream_printer *p, const lockon_event *e) {
    say(p, e->active ? "%s gets %s" : "%s's %s ends", actor(p, e->actor_id), effect(p, e));
    if (e->active && e->other_id && e->other_id != e->actor_id)
        say(p, " from %s", actor(p, e->other_id));
}

static void say_object(stream_printer *p, const lockon_event *e) {
    static const char *const deeds[] = {[LOCKON_OBJECT_TAKEN] = "takes",
                                        [LOCKON_OBJECT_ENTERED] = "enters",
                                        [LOCKON_OBJECT_LEFT] = "leaves",
                                        [LOCKON_OBJECT_BROKEN] = "breaks"};
    if ((size_t)e->change < sizeof deeds / sizeof *deeds && deeds[e->change]) {
        say(p, "%s %s %s #%" PRIu32, actor(p, e->actor_id), deeds[e->change], object(p, e),
            e->object_id);
        return;
    }
    if (e->actor_id) say(p, "%s's ", actor(p, e->actor_id));
    say(p, "%s #%" PRIu32 " has %s at (%.2f, %.2f, %.2f)", object(p, e), e->object_id,
        name_of(&object_change_names, e->change), e->position.x, e->position.y, e->position.z);
}

static void say_diverted(stream_printer *p, const stream_event *event) {
    const lockon_event *e = &event->event;
    say(p, "%s's %s #%" PRIu32 " is diverted from %s by %s #%" PRIu32, actor(p, e->actor_id),
        weapon(p, e), e->projectile_id, actor(p, e->other_id), object(p, e), e->object_id);
    say_measurement(p, event);
}

static void say_death(stream_printer *p, const lockon_event *e) {
    const char *victim = actor(p, e->actor_id), *killer = actor(p, e->other_id);
    if (!e->other_id)
        say(p, "%s dies", victim);
    else if (has_weapon(p, e))
        say(p, "%s kills %s with %s", killer, victim, weapon(p, e));
    else
        say(p, "%s dies, and %s gets the kill", victim, killer);
}

static void say_event(stream_printer *p, const stream_event *event) {
    const lockon_event *e = &event->event;
    const char *who = actor(p, e->actor_id), *other = actor(p, e->other_id);
    const char *team = stream_team_name(&p->names, e->team);
    switch (e->type) {
    case LOCKON_EVENT_JOINED: say(p, "%s joins %s", e->name, or_else(team, "the match")); break;
    case LOCKON_EVENT_LEFT: say(p, "%s leaves", e->name); break;
    case LOCKON_EVENT_SPAWNED: say(p, "%s spawns [actor %" PRIu32 "]", e->name, e->actor_id); break;
    case LOCKON_EVENT_LOCK: say_lock(p, event); break;
    case LOCKON_EVENT_MARK: say_mark(p, event); break;
    case LOCKON_EVENT_LOCK_FAILED:
        say(p, "%s finds nothing to lock", who);
        say_measurement(p, event);
        break;
    case LOCKON_EVENT_ATTACK:
        say(p, e->verdict == LOCKON_VERDICT_OK ? "%s attacks with %s" : "%s's %s is refused", who,
            weapon(p, e));
        say_verdict(p, event);
        break;
    case LOCKON_EVENT_LAUNCHED:
    case LOCKON_EVENT_REFLECTED:
        say(p, "%s %s %s #%" PRIu32, who,
            e->type == LOCKON_EVENT_LAUNCHED ? "launches" : "reflects", weapon(p, e),
            e->projectile_id);
        if (e->other_id) say(p, " at %s", other);
        break;
    case LOCKON_EVENT_PROJECTILE_ENDED:
        say(p, "%s's %s #%" PRIu32 " %s at (%.2f, %.2f, %.2f)", who, weapon(p, e), e->projectile_id,
            WORDS(end_words, e->cause), e->position.x, e->position.y, e->position.z);
        say_measurement(p, event);
        break;
    case LOCKON_EVENT_RAY_ENDED:
        say(p, "%s's %s misses, and %s at (%.2f, %.2f, %.2f)", who, weapon(p, e),
            WORDS(end_words, e->cause), e->position.x, e->position.y, e->position.z);
        break;
    case LOCKON_EVENT_DAMAGE: say_damage(p, event); break;
    case LOCKON_EVENT_EFFECT: say_effect(p, e); break;
    case LOCKON_EVENT_OBJECT: say_object(p, e); break;
    case LOCKON_EVENT_DIVERTED: say_diverted(p, event); break;
    case LOCKON_EVENT_DIED: say_death(p, e); break;
    case LOCKON_EVENT_VALUE:
        say(p, "%s is now ", e->name);
        print_scalar(p, &e->value);
        break;
    default: say(p, "%s: %s", who, name_of(&event_type_names, e->type));
    }
}

static void say_match(stream_printer *p, const stream_match *m) {
    const lockon_match *match = &m->match;
    if (match->id[0]) say(p, "match %s, round %" PRIu32 ": ", match->id, match->round);
    say(p, "%s", name_of(&match_phase_names, match->phase));
    for (size_t i = 0; i < m->team_count && i < SHOWN_TEAMS; i++)
        say(p, ", %s %" PRId32, m->teams[i].name, m->teams[i].score);

    const lockon_player *leader = NULL;
    for (size_t i = 0; m->team_count == 0 && i < m->player_count; i++)
        if (m->players[i].score > (leader ? leader->score : 0)) leader = &m->players[i];
    if (leader) say(p, ", %s leads with %" PRId32, leader->name, leader->score);

    if (match->end == LOCKON_ENDED_NOT) return;
    const char *winner = or_else(stream_team_name(&p->names, match->winner_team),
                                 stream_player_name(&p->names, match->winner_player_id));
    say(p, "; %s wins [%s]", or_else(winner, "nobody"), name_of(&match_end_names, match->end));
}

// A match frame also comes with every join and leave, which have their own lines.
static void say_match_if_changed(stream_printer *p, const stream_frame *frame) {
    say_time(p, frame->tick);
    size_t start = p->line.size;
    say_match(p, &frame->match);
    if (p->line.failed) return;
    uint64_t summary = hash_bytes(HASH_START, p->line.data + start, p->line.size - start);
    if (summary == p->match_summary) p->line.size = 0;
    p->match_summary = summary;
}

void print_text(stream_printer *p, const stream_frame *frame) {
    if (frame->kind == STREAM_MATCH) {
        say_match_if_changed(p, frame);
    } else if (frame->kind == STREAM_EVENT) {
        say_time(p, frame->tick);
        say_event(p, &frame->event);
    } else if (frame->kind == STREAM_ARENA) {
        const stream_arena *arena = &frame->arena;
        say_time(p, frame->tick);
        say(p, "arena %" PRIu32 "%s%s: %s, %" PRIu32 " ticks a second", arena->number,
            arena->name[0] ? " " : "", arena->name, name_of(&game_mode_names, arena->mode),
            arena->tick_rate);
    }
}
