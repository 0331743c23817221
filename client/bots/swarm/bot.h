// One bot, from its first connection to its last.
#ifndef BOTS_BOT_H
#define BOTS_BOT_H

#include "crowd.h"
#include "line.h"
#include "pilot.h"

typedef enum bot_phase { BOT_WAITING, BOT_JOINING, BOT_PLAYING, BOT_DONE } bot_phase;

typedef struct bot {
    int64_t frame_due_us;
    int64_t clock_us; // while it plays, the frame is due on the first beat from here on
    line line;
    bot_phase phase;
    crowd *crowd;
    workspace *space;
    int64_t index;  // in the plan
    unsigned place; // on its thread's ring
    behaviour behaviour;
    uint32_t visits; // how often it has joined
    int64_t period_us, joined_at_us, leave_at_us, rebind_at_us;
    int64_t heard_at_us; // the last frame by which something had come from the server
    uint64_t heard_bytes;
    bool had_spare;        // the server held more of its inputs than it needed
    report_counts counted; // of this connection, and already in the report
    lockon_client *client;
    pilot pilot;
    ledger ledger;
} bot;

// `b` is all zero. Only the thread that has the workspace may run it.
void bot_init(bot *b, crowd *c, workspace *space, unsigned place, int64_t index, behaviour kind);

// Asks for the memory that its turn will use. Call it with each depth in order, a while apart,
// since each reads what the one before asked for.
enum { BOT_PREFETCH_DEPTHS = 3 };
void bot_prefetch(const bot *b, int depth);

// If a frame is due, has the ring read its socket. Then run the ring, and then the bot.
void bot_queue_read(bot *b, int64_t now_us);

// Does what is due by now, and returns when more will be. What it sends may wait on the ring.
int64_t bot_run(bot *b, int64_t now_us);

#endif
