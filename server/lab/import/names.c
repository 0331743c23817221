#include "names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"

enum { WORD_BYTES = 24 };

static const char spawn_words[] = "spawn spawns spawnpoint spawnpoints spawner respawn teamspawn";
static const char player_spawn_words[] = "playerstart playerspawn";
// After `player`, as in Unreal's `PlayerStart` and the Quake family's `info_player_deathmatch`.
static const char start_words[] = "start starts deathmatch coop terrorist counterterrorist";
static const char item_words[] = "ammo armor armors armour armours flag flags grenade grenades gun "
                                 "guns health item items loot medkit medkits pickup pickups "
                                 "powerup powerups vehicle vehicles weapon weapons";
static const char area_words[] = "spawns spawnpoints starts points room area zone pickups";
static const char fixture_words[] = "light lights lamp camera probe sound audio";

// What a name says about marking a place.
typedef struct marker_words {
    bool spawn, player, item;
    bool after_player; // whether the last word was `player`
} marker_words;

static bool is_among(const char *word, const char *words) {
    const size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
    return false;
}

static bool starts_word(const unsigned char *at) {
    return isupper(at[0]) && (islower(at[-1]) || islower(at[1]));
}

// Copies the next word in lower case, cut to fit, and returns where it ends; NULL after the last.
static const char *next_word(const char *name, char word[WORD_BYTES]) {
    const unsigned char *at = (const unsigned char *)name;
    while (*at && !isalpha(*at)) at++;
    size_t size = 0;
    for (; isalpha(*at) && (size == 0 || !starts_word(at)); at++)
        if (size < WORD_BYTES - 1) word[size++] = (char)tolower(*at);
    word[size] = '\0';
    return size > 0 ? (const char *)at : NULL;
}

// The number in `team2`, `Team_2` or `yaw-90`.
static bool number_after(const char *word_end, long *number) {
    const char *start = word_end + (*word_end == '_' || *word_end == ' ');
    char *end;
    *number = strtol(start, &end, 10);
    return end != start;
}

static void note_marker_word(marker_words *said, const char *word) {
    const bool spawn = is_among(word, spawn_words);
    const bool player = is_among(word, player_spawn_words) ||
                        (said->after_player && (spawn || is_among(word, start_words)));
    said->spawn |= spawn || player;
    said->player |= player;
    said->item |= is_among(word, item_words);
    said->after_player = strcmp(word, "player") == 0;
}

static marker_kind marker_from(marker_kind inherited, marker_words said) {
    if (said.player) return MARKS_PLAYER;
    if (!said.spawn && inherited == MARKS_NOTHING) return MARKS_NOTHING;
    return said.item || inherited == MARKS_ITEM ? MARKS_ITEM : MARKS_PLAYER;
}

static void note_team_or_yaw(object_role *role, const char *word, const char *word_end) {
    long number;
    if (strcmp(word, "red") == 0) role->team = 1;
    if (strcmp(word, "blue") == 0) role->team = 2;
    if (strcmp(word, "team") == 0 && number_after(word_end, &number))
        role->team = (uint32_t)labs(number % 1000);
    if (strcmp(word, "yaw") == 0 && number_after(word_end, &number)) {
        role->has_yaw = true;
        role->yaw_deg = (float)(number % 360);
    }
}

static void note_item(object_role *role, const char *word) {
    if (is_among(word, "health medkit medkits")) role->item = ITEM_HEALTH;
    if (is_among(word, "ammo")) role->item = ITEM_AMMO;
    if (is_among(word, "vehicle vehicles")) role->item = ITEM_VEHICLE;
}

// These words are common in the names of scenery, so they count only as a name's first or last.
static void note_object(object_role *role, const char *word) {
    if (strcmp(word, "zone") == 0) role->use = USE_ZONE;
    if (strcmp(word, "barrier") == 0) role->use = USE_BARRIER;
    if (strcmp(word, "pickup") == 0) role->named_as_marker = true;
    if (is_among(word, "pickup pickups")) role->marks = MARKS_ITEM;
}

object_role role_from_name(object_role inherited, const char *name) {
    object_role role = inherited;
    role.named_as_area = role.named_as_fixture = false;
    marker_words said = {0};
    char word[WORD_BYTES], first[WORD_BYTES] = "", last[WORD_BYTES] = "";
    bool names_surface = false;
    while ((name = next_word(name, word))) {
        if (!*first) memcpy(first, word, strlen(word) + 1);
        memcpy(last, word, strlen(word) + 1);
        int kind = name_find(&surface_names, word);
        // `wall` is too common a word to outrank another: a SmokeWall is smoke.
        bool named_already = role.kind != inherited.kind;
        if (kind >= 0 && !(kind == LOCKON_SURFACE_WALL && named_already))
            role.kind = (lockon_surface)kind;
        names_surface |= kind >= 0;
        role.ignored |= strcmp(word, "ignore") == 0;
        role.named_as_area |= is_among(word, area_words);
        role.named_as_fixture |= is_among(word, fixture_words);
        note_marker_word(&said, word);
        note_item(&role, word);
        note_team_or_yaw(&role, word, name);
    }
    role.marks = marker_from(inherited.marks, said);
    role.named_as_marker = said.spawn;
    role.use = USE_NONE;
    if (!names_surface && !said.spawn) {
        note_object(&role, last);
        note_object(&role, first);
    }
    return role;
}
