// Why the simulation decided as it did. Replays store this, so lists only gain values at the end.
#ifndef COMMON_EVIDENCE_H
#define COMMON_EVIDENCE_H

#include "base/names.h"
#include "rules/profile.h"

// clang-format off
// The first filter that an actor failed, in the order in which they are tried.
#define EXCLUSIONS(X) \
    X(EXCLUDED_NOT, "none") \
    X(EXCLUDED_DEAD, "dead") \
    X(EXCLUDED_TEAM, "team") \
    X(EXCLUDED_STEALTHED, "stealthed") \
    X(EXCLUDED_PHASED, "phased") \
    X(EXCLUDED_INVULNERABLE, "invulnerable") \
    X(EXCLUDED_TOO_NEAR, "tooNear") \
    X(EXCLUDED_TOO_FAR, "tooFar") \
    X(EXCLUDED_FLYER_TOO_FAR, "flyerTooFar") \
    X(EXCLUDED_CONE_HORIZONTAL, "coneHorizontal") \
    X(EXCLUDED_CONE_VERTICAL, "coneVertical") \
    X(EXCLUDED_WALL, "wall") \
    X(EXCLUDED_COVER, "cover") \
    X(EXCLUDED_SMOKE, "smoke") \
    X(EXCLUDED_TIER, "outranked")

// What was measured against a limit. Distances are metres, angles degrees off the aim, times seconds.
#define MEASURES(X) \
    X(MEASURE_NONE, "none") \
    X(MEASURE_DISTANCE, "distance") \
    X(MEASURE_HORIZONTAL_ANGLE, "horizontalAngle") \
    X(MEASURE_VERTICAL_ANGLE, "verticalAngle") \
    X(MEASURE_HIDDEN_FOR, "hiddenFor") \
    X(MEASURE_HITSTUN, "hitstun") \
    X(MEASURE_LOOK, "look") \
    X(MEASURE_SCORE_LEAD, "scoreLead") \
    X(MEASURE_TIE_GAP, "tieGap") \
    X(MEASURE_HARD_LOCK_FORBIDDEN, "hardLockForbidden") \
    X(MEASURE_CLAIM_AGE, "claimAge") \
    X(MEASURE_CLAIMED_TICK, "claimedTick") \
    X(MEASURE_CLAIMED_TARGET, "claimedTarget") \
    X(MEASURE_CLAIMED_SEQ, "claimedSeq") \
    X(MEASURE_LOCK_PROGRESS, "lockProgress") \
    X(MEASURE_BUSY_FOR, "busyFor") \
    X(MEASURE_AMMO, "ammo") \
    X(MEASURE_METER, "meter") \
    X(MEASURE_FREE_PROJECTILES, "freeProjectiles") \
    X(MEASURE_WALL_DISTANCE, "wallDistance") \
    X(MEASURE_MARKS_ON_TARGET, "marksOnTarget") \
    X(MEASURE_MARKS, "marks") \
    X(MEASURE_CLAIMED_MARK_SEQ, "claimedMarkSeq") \
    X(MEASURE_JAMMED, "jammed") \
    X(MEASURE_FREE_OBJECTS, "freeObjects") \
    X(MEASURE_DECOY_DRAW, "decoyDraw") \
    X(MEASURE_DECOYED, "decoyed") \
    X(MEASURE_TARGET_GONE, "targetGone") \
    X(MEASURE_LOCK_ENDED, "lockEnded") \
    X(MEASURE_POINT_PASSED, "pointPassed") \
    X(MEASURE_MISS_DISTANCE, "missDistance")

typedef enum exclusion { EXCLUSIONS(LOCKON_ENUMERATOR) } exclusion;
typedef enum measure { MEASURES(LOCKON_ENUMERATOR) } measure;
// clang-format on

extern const name_list exclusion_names, measure_names;

// Doubles, so that ids and ticks stay exact. For a claim, `limit` is what the server had.
typedef struct measurement {
    measure what;
    double value, limit;
} measurement;

// One actor, as another's acquisition sees it.
typedef struct candidate_report {
    lockon_id actor_id;
    uint32_t socket;
    exclusion excluded;
    measurement failed; // for an exclusion by range or cone
    float distance_m;
    score_terms terms;   // weighted
    float score;         // their sum, or less if `capped`
    bool capped;         // by addCap
    bool sight_untested; // a runner-up that needed no ray, since it lost even if it was visible
} candidate_report;

enum { EVIDENCE_CANDIDATES = 3, EVIDENCE_TEXT_BYTES = 160 };

// Goes with a change of lockTargetId or markSeq, a lockFailed, a refused attack, damage that did
// nothing, a diversion, or the end of a guided projectile that missed.
typedef struct evidence {
    uint32_t event_index; // among the events of its tick
    uint32_t profile;     // the one in force
    measurement decisive;
    // For a new target, the best candidates; for a lockFailed, the nearest misses.
    uint32_t candidate_count;
    candidate_report candidates[EVIDENCE_CANDIDATES];
} evidence;

// These write a phrase for people, such as "51.00 m away, limit 50.00 m", and return `out`. It is
// empty for MEASURE_NONE, and never names the actor. EVIDENCE_TEXT_BYTES always suffice.
const char *measurement_describe(const measurement *m, char *out, size_t capacity);
const char *candidate_describe(const candidate_report *candidate, char *out, size_t capacity);

#endif
