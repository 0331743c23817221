// Each press of the attack button, from its input to the server's verdict, and the cues that tell
// the game of it. No message names the press that a verdict is on, but they come in the same order.
#ifndef SDK_ATTEMPTS_H
#define SDK_ATTEMPTS_H

#include "others.h"
#include "parts/inboxes.h"

enum { MAX_ATTEMPTS = 512, VERDICT_PATIENCE_S = 2 };

typedef struct attempt {
    int64_t input; // its number
    lockon_id actor_id;
    uint32_t weapon;
    lockon_claim claim;
    lockon_tick tick; // in which the server runs it; an estimate until it is judged

    bool claim_holds; // as far as could be seen at the press
    int32_t shots;
    aimed targets[MAX_MARKS]; // one for each shot of a salvo; otherwise the first is the claimed

    bool run;      // a snapshot has included its input
    bool expected; // the latest prediction had it accepted
    bool accepted; // the server has shown that it was
    bool judged;   // its verdict has come, and was `ok`
    bool cued;
    int32_t unlaunched; // shots that the prediction has yet to reach
} attempt;

// The own lock and marks as one snapshot had them.
typedef struct lock_sighting {
    lockon_tick tick;
    uint32_t weapon; // in hand
    lockon_lock lock;
    uint32_t mark_count; // of those that were complete
    lockon_id marked_ids[MAX_MARKS];
} lock_sighting;

typedef struct attempts {
    const newest *snapshot;
    others *others;
    inboxes *inboxes;

    lock_sighting at_press;
    int64_t last_input;
    lockon_tick last_accepted_tick; // of the latest verdict that was `ok`
    attempt *items;                 // by rising input
    size_t count, capacity;
} attempts;

void attempts_free(attempts *all);

// The game has pressed attack. A newer snapshot may come before its input is sent.
void attempts_note_press(attempts *all);

// The attempt of that input, which is made at the first call. `eye` is where it attacks from. NULL
// if there is no room, or it has been judged.
attempt *attempts_open(attempts *all, int64_t input, uint32_t weapon, const lockon_claim *claim,
                       const map *m, vec3 eye);

// Whether the server should find nothing wrong with its claim.
bool attempts_claim_stands(const attempts *all, const attempt *it);

// The prediction has it accepted. The game is told the first time.
void attempts_expect(attempts *all, attempt *it);

// Call before a snapshot's events, while the newest is still the one before it.
void attempts_take_header(attempts *all, const snapshot_header *header, bool paused);

// Takes an `attack` event of the own player. Returns the input that it judges, or 0.
int64_t attempts_take_verdict(attempts *all, const lockon_event *event);

// Sets each back to what the newest snapshot says of it, for a prediction that starts there.
void attempts_restart(attempts *all);

#endif
