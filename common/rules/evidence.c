#include "rules/evidence.h"

#include <stdio.h>

const name_list exclusion_names = NAME_LIST(EXCLUSIONS);
const name_list measure_names = NAME_LIST(MEASURES);

// Each takes the value and then the limit.
static const char *const phrases[NAME_LIST_COUNT(MEASURES)] = {
    [MEASURE_NONE] = "",
    [MEASURE_DISTANCE] = "%.2f m away, limit %.2f m",
    [MEASURE_HORIZONTAL_ANGLE] = "%.1f deg to the side, limit %.1f deg",
    [MEASURE_VERTICAL_ANGLE] = "%.1f deg above or below, limit %.1f deg",
    [MEASURE_HIDDEN_FOR] = "hidden for %.3f s, grace %.3f s",
    [MEASURE_HITSTUN] = "hitstun of %.3f s, heavy from %.3f s",
    [MEASURE_LOOK] = "look input of %.2f, limit %.2f",
    [MEASURE_SCORE_LEAD] = "ahead by %.3f, margin %.3f",
    [MEASURE_TIE_GAP] = "drawn from a tie: %.4f apart, tieEpsilon %.4f",
    [MEASURE_HARD_LOCK_FORBIDDEN] = "the profile or the player has hard lock off",
    [MEASURE_CLAIM_AGE] = "claim %.3f s old, window %.3f s",
    [MEASURE_CLAIMED_TICK] = "claimed tick %.2f, latest possible %.0f",
    [MEASURE_CLAIMED_TARGET] = "claimed target %.0f, the server had %.0f",
    [MEASURE_CLAIMED_SEQ] = "claimed switchSeq %.0f, the server had %.0f",
    [MEASURE_LOCK_PROGRESS] = "lock progress %.2f of %.0f",
    [MEASURE_BUSY_FOR] = "busy for another %.3f s",
    [MEASURE_AMMO] = "%.0f rounds, needs %.0f",
    [MEASURE_METER] = "meter at %.1f, needs %.1f",
    [MEASURE_FREE_PROJECTILES] = "room for %.0f projectiles, needs %.0f",
    [MEASURE_WALL_DISTANCE] = "blocked after %.2f m of %.2f m",
    [MEASURE_MARKS_ON_TARGET] = "mark %.0f on this target, of at most %.0f",
    [MEASURE_MARKS] = "the server had %.0f marks left to fire, needs %.0f",
    [MEASURE_CLAIMED_MARK_SEQ] = "claimed markSeq %.0f, the server had %.0f",
    [MEASURE_JAMMED] = "jammed",
    [MEASURE_FREE_OBJECTS] = "room for %.0f objects, needs %.0f",
    [MEASURE_DECOY_DRAW] = "drew %.3f, under the chance of %.3f",
    [MEASURE_DECOYED] = "decoy #%.0f had drawn it off its target",
    [MEASURE_TARGET_GONE] = "its target had died, left or cloaked",
    [MEASURE_LOCK_ENDED] = "the lock that it needs throughout had ended",
    [MEASURE_POINT_PASSED] = "it had passed the point where its target was at the snapshot",
    [MEASURE_MISS_DISTANCE] = "its target was still %.2f m away; its turning radius is %.1f m",
};

const char *measurement_describe(const measurement *m, char *out, size_t capacity) {
    bool known = (uint32_t)m->what < measure_names.count;
    snprintf(out, capacity, known ? phrases[m->what] : "measured %g, limit %g", m->value, m->limit);
    return out;
}

const char *candidate_describe(const candidate_report *candidate, char *out, size_t capacity) {
    if (candidate->excluded == EXCLUDED_NOT) {
        const score_terms *terms = &candidate->terms;
        snprintf(
            out, capacity,
            "score %.3f%s distance %.3f + facing %.3f + threat %.3f + damage %.3f, at %.1f m%s",
            candidate->score, candidate->capped ? ", capped from" : " =", terms->distance,
            terms->facing, terms->threat, terms->damage, candidate->distance_m,
            candidate->sight_untested ? " (sight not tested)" : "");
        return out;
    }
    char failed[EVIDENCE_TEXT_BYTES];
    measurement_describe(&candidate->failed, failed, sizeof failed);
    snprintf(out, capacity, "filtered out: %s%s%s", name_of(&exclusion_names, candidate->excluded),
             *failed ? ", " : "", failed);
    return out;
}
