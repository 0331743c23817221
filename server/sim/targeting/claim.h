// Judging what a client says that it had locked, against the server's own history.
#ifndef SIM_CLAIM_H
#define SIM_CLAIM_H

#include "world/ledger.h"

// Judges the claim in a->input: every attack verdict from futureTick on. Always fills `out`.
lockon_verdict claim_judge(const world *w, actor *a, bool needs_lock, judged_claim *out);

// The same for a multi-lock weapon, whose claim is on its marks. `fired` is empty unless it is
// `ok`.
lockon_verdict claim_judge_salvo(const world *w, actor *a, judged_claim *out, salvo *fired);

uint64_t claim_hash(uint64_t hash, const actor *a);

#endif
