#include "ctl_print.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/text.h"

typedef struct shown {
    char text[TEXT_PRINTABLE_BYTES(256)];
} shown;

// Safe for a terminal; "-" if there is none.
static shown text_of(json_t *object, const char *key) {
    shown s;
    const char *text = json_string_value(json_object_get(object, key));
    text_printable(s.text, sizeof s.text, text ? text : "-");
    return s;
}

static double number_of(json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static bool has(json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return value && !json_is_null(value) && !json_is_false(value);
}

static void for_each(json_t *object, const char *key, void (*print)(json_t *)) {
    json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++) print(json_array_get(array, i));
}

// The name comes last, since nothing can line up after text of unknown width.
static void print_player(json_t *p) {
    printf("  %6.0f  %-8s %5.0f %5.0f %6.0f %7.0f %7.0f ", number_of(p, "playerId"),
           text_of(p, "team").text, number_of(p, "score"), number_of(p, "kills"),
           number_of(p, "deaths"), number_of(p, "attacks"), number_of(p, "refusedClaims"));
    if (has(p, "present")) {
        printf("%4.0f ms %4.0f%%  %-15s", number_of(p, "pingMs"), 100 * number_of(p, "loss"),
               text_of(p, "address").text);
    } else {
        printf("%13s  %-15s", "", has(p, "played") ? "(seat held)" : "(expected)");
    }
    printf("  %s", text_of(p, "name").text);
    if (has(p, "player") && !json_equal(json_object_get(p, "player"), json_object_get(p, "name"))) {
        printf(" (%s)", text_of(p, "player").text);
    }
    putchar('\n');
}

static void print_team(json_t *team) {
    printf(", %s %.0f", text_of(team, "name").text, number_of(team, "score"));
}

static void print_arena(json_t *a) {
    size_t players = json_array_size(json_object_get(a, "players"));
    printf("arena %.0f", number_of(a, "arena"));
    if (has(a, "name")) printf(" (%s)", text_of(a, "name").text);
    printf(": %s, %s", text_of(a, "phase").text, text_of(a, "mode").text);
    if (has(a, "map")) printf(" on %s", text_of(a, "map").text);
    printf(", %zu/%.0f seats, tick %.0f\n", players, number_of(a, "size"), number_of(a, "tick"));
    if (has(a, "matchId")) {
        printf("  match %s", text_of(a, "matchId").text);
        if (number_of(a, "round") > 0) printf(", round %.0f", number_of(a, "round"));
        int left_s = (int)number_of(a, "secondsLeft");
        if (has(a, "secondsLeft")) printf(", %d:%02d left", left_s / 60, left_s % 60);
        for_each(a, "teams", print_team);
        putchar('\n');
    }
    if (players == 0) return;
    puts("      id  team     score kills deaths attacks refused    ping  loss  address          "
         "name");
    for_each(a, "players", print_player);
}

static void print_status(json_t *s) {
    long up_s = (long)number_of(s, "uptimeSeconds");
    printf("%s: lockond %s, up %ld:%02ld:%02ld, %.0f Hz, %.0f late ticks%s\n",
           text_of(s, "name").text, text_of(s, "version").text, up_s / 3600, up_s / 60 % 60,
           up_s % 60, number_of(s, "tickRate"), number_of(s, "lateTicks"),
           has(s, "draining") ? ", draining" : "");
    printf("%.0f/%.0f players, %.0f spectators (delay %g s), %.0f results pending%s\n\n",
           number_of(s, "players"), number_of(s, "seats"), number_of(s, "spectators"),
           number_of(s, "spectatorDelaySeconds"), number_of(s, "pendingResults"),
           has(s, "spoolFull") ? "; bookings are refused (spoolFull)" : "");
    for_each(s, "arenas", print_arena);
}

static void print_ban(json_t *b) {
    fputs(text_of(b, has(b, "player") ? "player" : "address").text, stdout);
    time_t expires = (time_t)number_of(b, "expires");
    struct tm utc;
    char date[64];
    if (expires && gmtime_r(&expires, &utc) && strftime(date, sizeof date, "%F %T", &utc)) {
        printf(" until %s UTC", date);
    }
    if (has(b, "reason")) printf(": %s", text_of(b, "reason").text);
    putchar('\n');
}

static void print_needs_restart(json_t *key) {
    char text[128];
    if (!json_is_string(key)) return;
    printf("needs a restart: %s\n", text_printable(text, sizeof text, json_string_value(key)));
}

static void print_next_match(json_t *entry) {
    printf("waits for the next match in arena %.0f: %s\n", number_of(entry, "arena"),
           text_of(entry, "what").text);
}

void ctl_print_answer(const char *verb, json_t *answer) {
    if (strcmp(verb, "status") == 0) {
        print_status(answer);
    } else if (strcmp(verb, "bans") == 0) {
        for_each(answer, "bans", print_ban);
    } else if (strcmp(verb, "ban") == 0 || strcmp(verb, "unban") == 0) {
        printf("%sned ", verb);
        print_ban(answer);
    } else if (strcmp(verb, "kick") == 0) {
        printf("kicked %s\n", text_of(answer, "player").text);
    } else if (strcmp(verb, "reload") == 0) {
        puts("reloaded");
        for_each(answer, "nextMatch", print_next_match);
        for_each(answer, "needsRestart", print_needs_restart);
    } else if (strcmp(verb, "drain") == 0) {
        printf("draining; matches to finish: %.0f\n", number_of(answer, "matches"));
    } else {
        printf("%s: match %s in arena %.0f\n", verb, text_of(answer, "matchId").text,
               number_of(answer, "arena"));
    }
}
