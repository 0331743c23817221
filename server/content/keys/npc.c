// The keys of a kind of server-run enemy.
#include "sim/weapon.h"
#include "tables.h"

#define KEY_OWNER npc_settings
const key_table npc_keys = {KEY_ROWS(
    KEY_REFERENCE("class", class_index, KEY_REQUIRED, "classes",
                  "Gives it a body, a tier and weapons. It takes turns with those that are ready "
                  "and in range."),
    KEY_REFERENCE("team", team, "auto", "match.teams", "With `auto`, the mode decides.",
                  KEY_WORD("auto", -1), .first_index = 1),
    KEY_INTEGER("count", count, "1", 0, MAX_ACTORS - MAX_PLAYERS, "How many there are."),
    KEY_LIST_OF("posts", posts, post_count,
                KEY_ITEM(VEC3, posts, .min = -MAX_MAP_EXTENT_M, .max = MAX_MAP_EXTENT_M),
                "Where their feet start, in turn. Without any, at the map's spawn points."),
    KEY_DURATION("respawn", respawn_ticks, "never", 0, 3600,
                 "From a death to the next life. Every round starts with all of them alive.",
                 KEY_WORD("never", NEVER_TICKS)),
    KEY_METRES("noticeRange", notice_range_m, "100", 0, 2 * MAX_MAP_EXTENT_M,
               "It goes for the nearest enemy within this, until one earns its aggro."),
    KEY_METRES("keepDistance", keep_distance_m, "1.5", 0, 2 * MAX_MAP_EXTENT_M,
               "How near it comes to an enemy that it has locked."),
    KEY_FRACTION("strafe", strafe, "0.3", 0, 1, "How fast it circles, as a share of its speed."),
    KEY_TURN_RATE("turnRate", turn_rate_deg_s, "240 deg/s", 1, 100000, "Of its aim."),
    KEY_DURATION("reaction", reaction_ticks, "0.4 s", 0, 60,
                 "From a completed lock to the first attack."),
    KEY_DURATION("attackPause", attack_pause_ticks, "0.8 s", 0, 600,
                 "From the end of one attack to the next."),
    KEY_FRACTION("skill", skill, "0", 0, 1,
                 "The share of the attacks on it that it tries to dodge, block or parry."))};
#undef KEY_OWNER
