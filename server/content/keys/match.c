// The keys under `match`.
#include <string.h>

#include "sim/settings.h"
#include "tables.h"

enum { MAX_MATCH_S = 86400 };

static bool check_teams(void *owner, key_fault *fault) {
    const match_settings *m = owner;
    for (uint32_t i = 0; i < m->team_count; i++) {
        if (!*m->teams[i].name) return key_fail(fault, "teams", "a team needs a name");
        for (uint32_t j = 0; j < i; j++) {
            if (strcmp(m->teams[i].name, m->teams[j].name) == 0) {
                return key_fail(fault, "teams", "\"%s\" is listed twice", m->teams[i].name);
            }
        }
    }
    if (m->team_count < 2 && game_mode_traits(m->mode)->has_teams) {
        return key_fail(fault, "teams", "the mode %s needs at least two",
                        name_of(&game_mode_names, m->mode));
    }
    return true;
}

#define WAIT(key, member, initial, ...) \
    KEY_DURATION(key, member, initial, 0, MAX_MATCH_S, __VA_ARGS__)

#define KEY_OWNER match_settings
const key_table match_keys = {
    KEY_ROWS(
        KEY_ENUM("mode", mode, "teams", &game_mode_names,
                 "Who may lock and hurt whom. In `pve` and `training` all players are on the first "
                 "team."),
        KEY_REFERENCE("targeting", profile, "default", "targeting",
                      "The profile for the weapons and classes that name none."),
        KEY_TEXT_LIST("teams", teams, team_count,
                      "Their names. `freeForAll` and `duel` ignore them.",
                      .fallback = "[red, blue]"),
        KEY_BOOL("balanceTeams", balance_teams, "true",
                 "A player whose team has two more than another moves at its next respawn, unless "
                 "it was given its team."),
        KEY_INTEGER("minPlayers", min_players, "1", 1, MAX_PLAYERS,
                    "People needed to start. From 2 on, the last side with one wins by forfeit."),
        KEY_INTEGER("fill", fill, "0", 0, MAX_PLAYERS,
                    "Fillers make up this many players, and give way as people join."),
        KEY_FRACTION("fillSkill", fill_skill, "0.4", 0, 1,
                     "The share of attacks that fillers try to dodge, block or parry. They also "
                     "react sooner as it rises."),
        KEY_BOOL("fillEveryClass", fill_every_class, "false",
                 "Each filler takes the playable class that its side has fewest of, and not the "
                 "default."),
        KEY_BOOL("readyCheck", ready_check, "false", "Waits until every player has pressed ready."),
        WAIT("warmup", warmup_ticks, "0 s", "Unscored play before the first round."),
        KEY_INTEGER("rounds", rounds, "1", 1, 1000, "Best of this many."),
        KEY_INTEGER("scoreLimit", score_limit, "none", 1, 1000000, "Ends a round.",
                    KEY_WORD("none", 0)),
        KEY_INTEGER("killScore", kill_score, "1", 0, MAX_POINTS,
                    "What a kill scores. Killing an ally costs as much."),
        KEY_DURATION("timeLimit", time_limit_ticks, "none", 0.001, MAX_MATCH_S, "Ends a round.",
                     KEY_WORD("none", NEVER_TICKS)),
        KEY_BOOL("elimination", elimination, "false",
                 "Players have one life a round, and the last side alive wins it."),
        WAIT("respawn", respawn_ticks, "3 s", "From a player's death to its next life.",
             KEY_WORD("never", NEVER_TICKS)),
        WAIT("spawnProtection", spawn_protection_ticks, "0 s",
             "A new life is invulnerable for this long, or until it attacks."),
        WAIT("betweenRounds", round_over_ticks, "5 s", "From the end of a round to the next."),
        WAIT("results", results_ticks, "10 s",
             "From the end of the match until the arena moves on."),
        WAIT("holdSeat", hold_seat_ticks, "30 s",
             "How long a disconnected player keeps its seat, team and score.")),
    .check = check_teams};
#undef KEY_OWNER
