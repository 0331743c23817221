// What one connection adds to a report: its latencies, its attacks and the order of its events.
#ifndef BOTS_LEDGER_H
#define BOTS_LEDGER_H

#include "report/report.h"

enum { LEDGER_INPUTS = 2048, LEDGER_ACTORS = 256 };

// Where ledgers write: the run's report, and the figures of its current second.
typedef struct books {
    report *report;
    histogram recent_latency;
    int64_t recent_lag_us;
} books;

// Starts as all zero but for the first four fields.
typedef struct ledger {
    books *books;
    lockon_id player_id; // 0 for a spectator, which checks every actor's locks
    bool forges;
    bool far;    // its link leaves its claims to be judged later than it made them
    bool jammed; // as of the snapshot that brought the latest refusal

    int64_t unanswered_attacks;
    int64_t cut_off_attacks; // of those, how many a pause or the end of a match can have dropped
    int64_t input_sent, input_timed;
    int64_t awaited_input, port_changed_us; // the first from a new port, until it is applied; or 0
    struct {
        lockon_id actor_id;
        uint32_t switch_seq;
    } locks[LEDGER_ACTORS];               // by the low bits of the id
    uint32_t scheduled_us[LEDGER_INPUTS]; // likewise by input number; the times wrap
} ledger;

// Latency runs from when the input was due, not from when it left, so that no stall hides.
void ledger_input_sent(ledger *l, int64_t number, int64_t scheduled_us, bool attacks);
void ledger_inputs_applied(ledger *l, int64_t newest, int64_t now_us);
void ledger_event(ledger *l, const lockon_event *event);

// Play has resumed once the server is seen to have applied the next input.
void ledger_port_changed(ledger *l, int64_t now_us);

void ledger_prefetch(const ledger *l); // the times of the inputs that are next in and out

// Call it while the match takes no presses.
void ledger_note_standstill(ledger *l);

// Counts the attacks that got no verdict, and the inputs that have waited past `patience_us`.
void ledger_close(ledger *l, int64_t now_us, int64_t patience_us);

#endif
