#include "settings/config.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "base/text.h"
#include "os/file.h"
#include "support/log.h"

enum { PUBLIC_DELAY_S = 30 };

static document *open_document(const config_source *source, lockon_error *error) {
    document *d = document_create(DOCUMENT_ARENA, error);
    bool read = d && (!source->path || document_add_file(d, source->path, error));
    for (size_t i = 0; read && i < source->override_count; i++) {
        const config_override *o = &source->overrides[i];
        read =
            (o->is_text ? document_set_text : document_set)(d, o->origin, o->key, o->value, error);
    }
    if (read) return d;
    if (d) document_destroy(d);
    return NULL;
}

bool config_is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

// ---- Listeners and who may use them

// Leaves a numeric address in `listener`.
static bool read_listener(const config *c, const char *key, listener_settings *listener,
                          bool *loopback, lockon_error *error) {
    if (strcmp(listener->bind, "localhost") == 0) {
        text_copy(listener->bind, sizeof listener->bind, "127.0.0.1");
    }
    struct in_addr v4;
    if (inet_pton(AF_INET, listener->bind, &v4) == 1) {
        *loopback = transport_is_loopback((transport_address){.ip = ntohl(v4.s_addr)});
        return true;
    }
    return content_fail(c->document, key, error,
                        "\"%s\" is not an IPv4 address, such as 127.0.0.1 or 0.0.0.0",
                        listener->bind);
}

static bool read_listeners(config *c, lockon_error *error) {
    server_settings *s = &c->server;
    const struct {
        const char *key;
        listener_settings *listener;
    } all[] = {{"game.bind", &s->game}, {"http.bind", &s->http}, {"metrics.bind", &s->metrics}};
    c->local = true;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        bool loopback = false;
        if (!read_listener(c, all[i].key, all[i].listener, &loopback, error)) return false;
        c->local &= loopback;
        if (loopback || s->secret_file[0] || s->auth == AUTH_OPEN) continue;
        return content_fail(c->document, all[i].key, error,
                            "%s is not loopback, so it needs a ticket secret (--secret-file), "
                            "or `auth: open` to admit anyone",
                            all[i].listener->bind);
    }
    c->game_address = (transport_address){ntohl(inet_addr(s->game.bind)), s->game.port};
    c->delay_s = s->spectators.delay_s;
    if (c->delay_s < 0) c->delay_s = c->local && !s->secret_file[0] ? 0 : PUBLIC_DELAY_S;
    return true;
}

static bool read_limits(config *c, lockon_error *error) {
    const limit_settings *from = &c->server.limits;
    transport_limits *to = &c->limits;
    *to = transport_default_limits();
    to->per_address = from->per_address;
    to->half_open = from->half_open;
    to->half_open_per_address = from->half_open_per_address;
    to->datagrams_per_s = from->datagrams_per_s;
    to->bytes_per_s = from->bytes_per_s;
    to->queued_bytes = from->queued_bytes;
    to->limit_loopback = from->limit_loopback;
    to->allowed_count = from->allowed_count;
    _Static_assert((int)MAX_ALLOWED_NETWORKS <= (int)TRANSPORT_MAX_ALLOWED, "all must fit");
    for (uint32_t i = 0; i < from->allowed_count; i++) {
        lockon_error cause;
        if (!transport_network_parse(from->allowed[i], &to->allowed[i], &cause)) {
            return content_fail(c->document, "limits.allow", error, "%s", cause.message);
        }
    }
    return true;
}

static bool read_secrets(config *c, lockon_error *error) {
    const server_settings *s = &c->server;
    if (s->secret_file[0] && !secrets_load(&c->ticket_secrets, s->secret_file, error)) return false;
    c->result_secrets = c->ticket_secrets;
    const char *own = s->results.secret_file;
    if (own[0] && !secrets_load(&c->result_secrets, own, error)) return false;
    if (s->results.url[0] && c->result_secrets.count == 0) {
        return content_fail(c->document, "results.url", error,
                            "posts are signed, so set secretFile or results.secretFile");
    }
    if (!s->secret_file[0] && s->spectators.private_feed) {
        return content_fail(c->document, "spectators.private", error, "tickets need a secretFile");
    }
    return true;
}

// libcurl reads the file for each post, and would report a mistake only after the first match.
static bool check_ca_file(const config *c, lockon_error *error) {
    enum { MAX_CA_FILE_BYTES = 16 << 20 };
    const char *path = c->server.results.ca_file;
    if (!*path) return true;
    if (config_is_stream(path)) {
        return content_fail(c->document, "results.caFile", error, "%s is not a file", path);
    }
    lockon_error cause;
    char *text = file_read(path, MAX_CA_FILE_BYTES, NULL, &cause);
    if (!text) return content_fail(c->document, "results.caFile", error, "%s", cause.message);
    bool found = strstr(text, " CERTIFICATE-----") != NULL;
    free(text);
    return found || content_fail(c->document, "results.caFile", error,
                                 "%s holds no certificate in PEM form, as UTF-8 text", path);
}

static bool check_control(const config *c, lockon_error *error) {
    size_t limit = sizeof((struct sockaddr_un){0}).sun_path - 1;
    return strlen(c->server.control) <= limit ||
           content_fail(c->document, "control", error,
                        "a socket's path is limited to %zu bytes, and this has %zu", limit,
                        strlen(c->server.control));
}

static bool choose_state_directory(config *c, lockon_error *error) {
    const server_settings *s = &c->server;
    const char *inherited = getenv("STATE_DIRECTORY"); // systemd's, which may be a list
    char *out = c->state_directory;
    if (s->state_directory[0]) {
        text_copy(out, sizeof c->state_directory, s->state_directory);
    } else if (inherited && *inherited) {
        snprintf(out, sizeof c->state_directory, "%.*s", (int)strcspn(inherited, ":"), inherited);
    } else if (s->control[0]) {
        snprintf(out, sizeof c->state_directory, "%s.state", s->control);
        c->state_follows_control = true;
    }
    if (*out) snprintf(c->ban_path, sizeof c->ban_path, "%s/bans.json", out);
    return *out || !s->results.url[0] ||
           content_fail(c->document, "results.url", error,
                        "results wait on disk, so set stateDirectory");
}

// ---- Setups

static void log_progress(void *unused, float share) {
    (void)unused;
    log_write(LOG_INFO, "baking", "finding the walkable surface, %.0f%%", 100 * share);
}

static bake_options plan_bakes(config *c, bool starting) {
    const char *inherited = getenv("CACHE_DIRECTORY"); // systemd's, which may be a list
    const char *base = inherited && *inherited ? inherited : c->state_directory;
    const int length = (int)(base == inherited ? strcspn(base, ":") : strlen(base));
    if (*base && !c->checking)
        snprintf(c->cache_directory, sizeof c->cache_directory, "%.*s/navigation", length, base);
    // The log's thread starts only once the settings are read.
    const bool prints = starting && (c->checking || c->server.log_form == LOG_TEXT);
    return (bake_options){.cache_directory = *c->cache_directory ? c->cache_directory : NULL,
                          .progress = prints ? bake_print_progress : log_progress,
                          .context = "lockond"};
}

static setup_request request_for(const config *c, uint32_t index, const char *mode_name,
                                 const char *map_name) {
    const struct arena_origin *origin = &c->origins[index];
    return (setup_request){origin->entry, index + 1, origin->seats, mode_name, map_name};
}

setup *config_make_setup(config *c, uint32_t arena_number, const char *mode_name,
                         const char *map_name, lockon_error *error) {
    setup_request request = request_for(c, arena_number - 1, mode_name, map_name);
    return setup_maker_make(&c->setups, &request, error);
}

static bool has_rotation(const config *c, uint32_t index) {
    return c->arenas[index].rotation.setups[0]->map_name[0];
}

// Whether another arena can be booked with all that this one can, and is at least as hard to fit.
static bool is_covered(const config *c, uint32_t index) {
    const struct arena_origin *own = &c->origins[index];
    for (uint32_t i = 0; i < c->planned_count; i++) {
        const struct arena_origin *other = &c->origins[i];
        if (other->keys != own->keys || has_rotation(c, i) != has_rotation(c, index)) continue;
        if (other->seats > own->seats || (other->seats == own->seats && i < index)) return true;
    }
    return false;
}

// A mistake in what only a booking would choose shows now, rather than to the matchmaker. Any
// arena may be given any mode and any map.
static bool try_bookings(config *c, lockon_error *error) {
    const server_settings *s = &c->server;
    for (uint32_t i = 0; i < c->planned_count; i++) {
        if (is_covered(c, i)) continue;
        for (uint32_t mode = 0; mode <= s->mode_count; mode++) {
            for (uint32_t place = has_rotation(c, i); place <= s->map_count; place++) {
                setup_request request = request_for(c, i, mode ? s->modes[mode - 1].name : "",
                                                    place ? s->maps[place - 1].name : "");
                if (!setup_maker_check(&c->setups, &request, error)) return false;
            }
        }
    }
    return true;
}

// The strings hold raw bytes, which are only ever compared.
static void note_restart_value(void *values, const char *name, const char *value, size_t size) {
    if (!json_object_get(values, name)) json_object_set_new(values, name, json_array());
    json_array_append_new(json_object_get(values, name), json_stringn_nocheck(value, size));
}

static bool read_tick_rate(config *c, const config_constraints *running, lockon_error *error) {
    settings *rules = malloc(sizeof *rules);
    if (!rules) return error_fail(error, "out of memory");
    bool read = content_arena(c->document, rules, NULL, error);
    if (read) {
        c->tick_rate = rules->tick_rate;
        content_visit_restart_keys(rules, NULL, note_restart_value, c->restart_values);
    }
    free(rules);
    if (!read || !running || running->tick_rate == c->tick_rate) return read;
    // Durations must go on being counted in the ticks that really run.
    c->tick_rate = running->tick_rate;
    char rate[16];
    snprintf(rate, sizeof rate, "%u", c->tick_rate);
    return document_set(c->document, "the running server", "tickRate", rate, error);
}

// ---- Arenas

static bool make_rotation(config *c, uint32_t index, rotation *out, lockon_error *error) {
    const server_settings *s = &c->server;
    const arena_entry *entry = c->origins[index].entry;
    const rotation_settings *maps =
        entry && entry->rotation.count ? &entry->rotation : &s->rotation;
    do {
        const char *map_name = maps->count ? s->maps[maps->maps[out->count]].name : "";
        setup_request request = request_for(c, index, "", map_name);
        out->setups[out->count] = setup_maker_share(&c->setups, &request, error);
        if (!out->setups[out->count]) return false;
    } while (++out->count < maps->count);
    return true;
}

static bool decide(switch_rule rule, bool otherwise) {
    return rule == SWITCH_AUTO ? otherwise : rule == SWITCH_ON;
}

static bool plan_arena(config *c, uint32_t index, uint32_t running_size, lockon_error *error) {
    const server_settings *s = &c->server;
    struct arena_origin *origin = &c->origins[index];
    const arena_entry *entry = origin->entry;
    arena_plan *plan = &c->arenas[index];
    plan->name = origin->name;
    plan->size = entry && entry->size > 0 ? (uint32_t)entry->size : s->arena_size;
    origin->seats = plan->size > running_size ? plan->size : running_size;
    origin->keys = overlay_hash(entry ? entry->overlay : NULL);
    if (!make_rotation(c, index, &plan->rotation, error)) return false;
    plan->projectile_capacity = s->max_projectiles;
    plan->booked_only = decide(entry ? entry->booked_only : SWITCH_AUTO, s->booked_only);
    plan->inspect =
        decide(s->spectators.inspect, settings_mode(&plan->rotation.setups[0]->settings)->practice);
    if (plan->booked_only && !s->secret_file[0]) {
        return content_fail(c->document, s->booked_only ? "bookedOnly" : "arenas", error,
                            "booked matches need tickets, so set secretFile");
    }
    for (uint32_t i = 0; plan->name[0] && i < index; i++) {
        if (strcmp(c->arenas[i].name, plan->name) != 0) continue;
        return content_fail(c->document, "arenas", error, "two are named \"%s\"", plan->name);
    }
    return true;
}

// Returns how many arenas the file lists.
static uint32_t list_origins(const server_settings *s, struct arena_origin *origins) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->entry_count; i++) {
        const arena_entry *entry = &s->entries[i];
        for (uint32_t n = 1; n <= entry->count; n++, count++) {
            char *name = origins[count].name;
            origins[count].entry = entry;
            bool numbered = entry->name[0] && entry->count > 1;
            text_copy(name, LOCKON_NAME_BYTES - (numbered ? strlen("-256") : 0), entry->name);
            if (numbered) snprintf(name + strlen(name), sizeof "-256", "-%u", n);
        }
    }
    return count;
}

static bool plan_arenas(config *c, const config_constraints *running, lockon_error *error) {
    c->origins = calloc(MAX_ARENAS, sizeof *c->origins);
    c->arenas = calloc(MAX_ARENAS, sizeof *c->arenas);
    if (!c->origins || !c->arenas) return error_fail(error, "out of memory");
    uint32_t listed = list_origins(&c->server, c->origins);
    c->arena_count = listed > 0 ? listed : 1;
    if (c->server.arena_count > 0) c->arena_count = (uint32_t)c->server.arena_count;
    uint32_t needed = c->arena_count;
    if (running && running->arena_count > needed) needed = running->arena_count;
    c->setups = (setup_maker){.document = c->document,
                              .server = &c->server,
                              .tick_rate = c->tick_rate,
                              .strict = c->checking,
                              .navigation.options = plan_bakes(c, !running)};
    if (running) setup_maker_inherit(&c->setups, &running->in_force->setups);
    while (c->planned_count < needed) {
        uint32_t index = c->planned_count++;
        if (!plan_arena(c, index, running ? running->sizes[index] : 0, error)) return false;
    }
    bool sound = try_bookings(c, error);
    setup_maker_inherit(&c->setups, NULL);
    return sound;
}

static json_t *arenas_json(const config *c) {
    json_t *arenas = json_array();
    for (const arena_plan *a = c->arenas; a < c->arenas + c->arena_count; a++) {
        json_array_append_new(
            arenas, json_pack("[sibb]", a->name, (int)a->size, a->booked_only, a->inspect));
    }
    return arenas;
}

// Some keys count by what they come to, so that `auto` and its outcome are the same.
static void note_restart_values(config *c) {
    json_t *values = c->restart_values;
    content_visit_restart_keys(NULL, &c->server, note_restart_value, values);
    bool shares_feed = c->delay_s > 0 || c->server.spectators.delay_s != SERVER_AUTO;
    json_object_set_new(values, "spectators.delay", json_pack("[fb]", c->delay_s, shares_feed));
    json_object_set_new(values, "stateDirectory", json_string_nocheck(c->state_directory));
    json_object_set_new(values, "arenas", arenas_json(c));
}

config *config_load(const config_source *source, const config_constraints *running,
                    lockon_error *error) {
    config *c = calloc(1, sizeof *c);
    if (!c) {
        error_set(error, "out of memory");
        return NULL;
    }
    c->restart_values = json_object();
    c->checking = source->checking;
    c->document = open_document(source, error);
    if (c->document && content_server(c->document, &c->server, error) &&
        read_tick_rate(c, running, error) && read_listeners(c, error) && read_limits(c, error) &&
        read_secrets(c, error) && check_ca_file(c, error) && check_control(c, error) &&
        choose_state_directory(c, error) && plan_arenas(c, running, error)) {
        note_restart_values(c);
        return c;
    }
    config_destroy(c);
    return NULL;
}

void config_destroy(config *c) {
    if (!c) return;
    for (uint32_t i = 0; i < c->planned_count; i++) rotation_clear(&c->arenas[i].rotation);
    setup_maker_free(&c->setups);
    if (c->document) document_destroy(c->document);
    seal_wipe(&c->ticket_secrets, sizeof c->ticket_secrets);
    seal_wipe(&c->result_secrets, sizeof c->result_secrets);
    json_decref(c->restart_values);
    free(c->arenas);
    free(c->origins);
    free(c);
}
