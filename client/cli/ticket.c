// lockon ticket: makes secrets, and signs tickets with them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "auth/ticket.h"
#include "base/text.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/flags.h"
#include "verbs.h"

static const char program[] = "lockon ticket";

typedef struct request {
    const char *new_secret, *add_secret, *secret_file;
    const char *name, *player, *role, *audience, *arena, *match, *team, *class_name, *suite, *data;
    flag_list weapons;
    double valid_for_s;
    bool live, observer;
} request;

// Writes what the file held, and a new secret after it.
static int write_secret(const char *path, const char *old, size_t old_size, unsigned mode) {
    char text[MAX_SECRETS_FILE_BYTES + 1 + SECRET_LINE_BYTES];
    memcpy(text, old, old_size);
    if (old_size > 0 && old[old_size - 1] != '\n') text[old_size++] = '\n';
    secret made = secret_generate();
    secret_print(&made, text + old_size);
    size_t size = old_size + strlen(text + old_size);

    secrets all;
    lockon_error error;
    if (!secrets_parse(&all, text, size, &error))
        return program_fail(program, EXIT_USAGE, "%s: %s", path, error.message);
    if (!file_replace(path, text, size, mode, &error))
        return program_fail(program, EXIT_FAILED, "%s", error.message);
    fprintf(stderr, "%s: the new secret's id is %s\n", program, made.id);
    return EXIT_OK;
}

static int new_secret(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
        return program_fail(program, EXIT_USAGE,
                            "%s exists; to rotate its secret, use --add-secret", path);
    }
    return write_secret(path, "", 0, 0600);
}

static int add_secret(const char *path) {
    lockon_error error;
    size_t size;
    char *old = file_read(path, MAX_SECRETS_FILE_BYTES - SECRET_LINE_BYTES, &size, &error);
    if (!old) return program_fail(program, EXIT_USAGE, "%s", error.message);
    // A server may read the file as another user, and must still be able to.
    struct stat before = {.st_mode = 0600};
    bool known = stat(path, &before) == 0;
    int code = write_secret(path, old, size, before.st_mode & 0777);
    free(old);
    if (code == EXIT_OK && known && chown(path, before.st_uid, before.st_gid) != 0)
        return program_fail(program, EXIT_FAILED, "%s has the secret, but a new owner", path);
    return code;
}

static bool copy_claim(char *out, size_t capacity, const char *flag_name, const char *text,
                       lockon_error *error) {
    if (!text) return true;
    if (text_is_utf8(text, strlen(text)) && text_copy(out, capacity, text)) return true;
    return error_fail(error, "--%s takes at most %zu bytes of UTF-8", flag_name, capacity - 1);
}

static bool fill_claims(const request *r, ticket_claims *c, lockon_error *error) {
    if (!r->name || !r->name[0]) return error_fail(error, "a ticket needs --name");
    int suite = name_find(&seal_suite_names, r->suite);
    if (!seal_suite_is_for_tickets(suite))
        return error_fail(error, "--suite is chacha20poly1305 or hmacSha256");
    if (r->weapons.count > MAX_LOADOUT)
        return error_fail(error, "a loadout has at most %d weapons", MAX_LOADOUT);
    *c = (ticket_claims){
        .expires_s = (clock_wall_us() + (int64_t)(r->valid_for_s * 1e6) + 999999) / 1000000,
        .spectator = strcmp(r->role, "spectator") == 0,
        .live = r->live,
        .observer = r->observer,
        .loadout_count = (uint32_t)r->weapons.count,
        .suite = (seal_suite)suite,
    };
    if (!c->spectator && strcmp(r->role, "player") != 0)
        return error_fail(error, "--role is player or spectator, not '%s'", r->role);
    bool numbered = r->arena && !r->arena[strspn(r->arena, "0123456789")];
    long number = numbered ? strtol(r->arena, NULL, 10) : 0;
    if (numbered && (number < 1 || number > MAX_ARENAS))
        return error_fail(error, "--arena takes a name, or a number from 1 to %d", MAX_ARENAS);
    c->arena = (uint32_t)number;

#define COPY(field, flag_name, text) copy_claim(c->field, sizeof c->field, flag_name, text, error)
    for (size_t i = 0; i < r->weapons.count; i++)
        if (!COPY(loadout[i], "weapon", r->weapons.items[i])) return false;
    return COPY(name, "name", r->name) && COPY(player, "player", r->player ? r->player : r->name) &&
           COPY(audience, "audience", r->audience) && COPY(match, "match", r->match) &&
           COPY(team, "team", r->team) && COPY(class_name, "class", r->class_name) &&
           COPY(data, "data", r->data) && (numbered || COPY(arena_name, "arena", r->arena));
#undef COPY
}

static int issue(const request *r) {
    secrets all;
    ticket_claims claims;
    char pass[TICKET_PASS_BYTES];
    lockon_error error;
    if (!fill_claims(r, &claims, &error) || !secrets_load(&all, r->secret_file, &error) ||
        !ticket_issue(&all, &claims, pass, &error))
        return program_fail(program, EXIT_USAGE, "%s", error.message);
    if (puts(pass) < 0 || fflush(stdout) != 0)
        return program_fail(program, EXIT_FAILED, "cannot write the pass");
    return EXIT_OK;
}

int verb_ticket(int argc, char **argv) {
    request r = {.role = "player",
                 .audience = TICKET_DEFAULT_AUDIENCE,
                 .suite = name_of(&seal_suite_names, SEAL_CHACHA),
                 .valid_for_s = 3600};
    const flag flags[] = {
        {"new-secret", "FILE", "make a secret that only its owner can read", .text = &r.new_secret},
        {"add-secret", "FILE", "add one, which signs from now on", .text = &r.add_secret},
        {"secret-file", "FILE", "sign a ticket with the last secret", .text = &r.secret_file},
        {"name", "TEXT", "the name that others see", .text = &r.name},
        {"player", "ID", "the lasting id, for rejoins and bans [the name]", .text = &r.player},
        {"role", "ROLE", "player or spectator [player]", .text = &r.role},
        {"live", NULL, "a spectator that skips the delay", .on = &r.live},
        {"observer", NULL, "a spectator whose camera overlays follow", .on = &r.observer},
        {"valid-for", "D", "how long it admits [1h]", .seconds = &r.valid_for_s, .min = 0.001,
         .max = 366 * 86400.0},
        {"audience", "NAME", "a server's name, or fleet:NAME [" TICKET_DEFAULT_AUDIENCE "]",
         .text = &r.audience},
        {"arena", "N", "only the arena of this number or name", .text = &r.arena},
        {"match", "ID", "only this match", .text = &r.match},
        {"team", "NAME", "the player's team", .text = &r.team},
        {"class", "NAME", "the player's class", .text = &r.class_name},
        {"weapon", "NAME", "the loadout, once for each weapon", .list = &r.weapons},
        {"suite", "NAME", "chacha20poly1305 or hmacSha256 [chacha20poly1305]", .text = &r.suite},
        {"data", "TEXT", "the game's own, passed on to every player", .text = &r.data},
        {0},
    };
    const usage u = {
        .name = program,
        .summary = "Make a secret, or sign a ticket with one and print its pass.",
        .details =
            "A pass is the ticket with its key, on one line. Whoever has that line can use it\n"
            "until it expires, so hand it over as you would a password.",
        .flags = flags,
    };
    flags_parse(&u, argc, argv);
    if (!!r.new_secret + !!r.add_secret + !!r.secret_file != 1)
        return program_fail(program, EXIT_USAGE,
                            "give one of --new-secret, --add-secret and --secret-file");
    if (r.secret_file) return issue(&r);
    for (int i = 1; i < argc; i++) {
        bool is_flag = strncmp(argv[i], "--", 2) == 0;
        if (is_flag && !strstr(argv[i], "-secret"))
            return program_fail(program, EXIT_USAGE, "%s goes with --secret-file", argv[i]);
    }
    return r.new_secret ? new_secret(r.new_secret) : add_secret(r.add_secret);
}
