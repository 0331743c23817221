#include "access/ban_file.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "os/file.h"
#include "transport/transport.h"

enum { BAN_FILE_VERSION = 1, MAX_BAN_FILE_BYTES = 16 << 20 };

void ban_read_subject(request *r, ban *b) {
    char address[TRANSPORT_ADDRESS_BYTES];
    bool by_player = request_name(r, "player", b->player, sizeof b->player);
    bool by_address = request_text(r, "address", address, sizeof address);
    if (by_player == by_address) request_fail(r, "name either a player or an address");
    if (!by_address) return;
    transport_network network;
    lockon_error error;
    if (transport_network_parse(address, &network, &error)) {
        b->ip = network.ip & network.mask;
        b->mask = network.mask;
    } else {
        request_fail(r, "address: %s", error.message);
    }
}

static json_t *network_json(const ban *b) {
    char prefix[8] = "";
    if (b->mask != UINT32_MAX) snprintf(prefix, sizeof prefix, "/%d", __builtin_popcount(b->mask));
    return json_sprintf(IP_FORMAT "%s", IP_PARTS(b->ip), prefix);
}

json_t *ban_json(const ban *b) {
    json_t *object = b->player[0] ? json_pack("{ss}", "player", b->player)
                                  : json_pack("{so}", "address", network_json(b));
    if (b->reason[0]) json_object_set_new(object, "reason", json_string(b->reason));
    if (b->expires_s) json_object_set_new(object, "expires", json_integer(b->expires_s));
    return object;
}

json_t *bans_json(const ban_list *list, int64_t now_s) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        if (!ban_expired(&list->items[i], now_s))
            json_array_append_new(array, ban_json(&list->items[i]));
    }
    return array;
}

static bool read_ban(json_t *object, ban *b, lockon_error *error) {
    request r = {.object = object};
    double expires_s = 0;
    ban_read_subject(&r, b);
    request_text(&r, "reason", b->reason, sizeof b->reason);
    request_number(&r, "expires", 1, 1e15, &expires_s);
    b->expires_s = (int64_t)expires_s;
    *error = request_finish(&r) ? *error : r.error;
    return !r.failed;
}

static bool check_version(json_t *version, lockon_error *error) {
    json_int_t number = json_integer_value(version);
    if (number == BAN_FILE_VERSION) return true;
    if (number > BAN_FILE_VERSION) {
        return error_fail(error, "version %lld is from a newer release", (long long)number);
    }
    if (!version) return error_fail(error, "it has no version; add \"version\": 1");
    char *found = json_dumps(version, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6));
    error_set(error, "version must be the whole number 1%s, not %.40s",
              json_is_string(version) ? ", without quotes" : "", found ? found : "this");
    free(found);
    return false;
}

static bool read_bans(ban_list *out, json_t *root, lockon_error *error) {
    if (!json_is_object(root)) {
        return error_fail(error, "it is a list, and must be {\"version\": 1, \"bans\": [...]}");
    }
    if (!check_version(json_object_get(root, "version"), error)) return false;
    json_t *array = json_object_get(root, "bans");
    if (!json_is_array(array)) return error_fail(error, "it needs a list under \"bans\"");
    size_t count = json_array_size(array);
    if (count > MAX_BANS) {
        return error_fail(error, "it has %zu bans, and the limit is %d", count, MAX_BANS);
    }
    out->items = calloc(count + 1, sizeof *out->items);
    if (!out->items) return error_fail(error, "out of memory");
    for (; out->count < count; out->count++) {
        if (!read_ban(json_array_get(array, out->count), &out->items[out->count], error)) {
            return error_fail(error, "bans[%zu]: %s", out->count, error->message);
        }
    }
    return true;
}

static json_t *parse(ban_list *out, const char *text, size_t size, lockon_error *error) {
    *out = (ban_list){0};
    size_t start;
    if (!text_find_start(text, size, &start, error)) return NULL;
    json_error_t fault;
    json_t *root = json_loadb(text + start, size - start, JSON_REJECT_DUPLICATES, &fault);
    if (!root) error_set(error, "line %d: %s", fault.line, fault.text);
    if (!root || read_bans(out, root, error)) return root;
    json_decref(root);
    bans_free(out);
    return NULL;
}

bool ban_file_parse(ban_list *out, const char *text, size_t size, lockon_error *error) {
    json_t *root = parse(out, text, size, error);
    json_decref(root);
    return root != NULL;
}

bool ban_file_open(ban_list *out, json_t **whole, const char *path, lockon_error *error) {
    *out = (ban_list){0};
    *whole = NULL;
    struct stat status;
    bool found = stat(path, &status) == 0;
    if (!found && (errno == ENOENT || errno == ENOTDIR)) return true;
    if (found && !S_ISREG(status.st_mode)) return error_fail(error, "%s is not a file", path);
    size_t size;
    char *text = file_read(path, MAX_BAN_FILE_BYTES, &size, error);
    if (!text) return false;
    *whole = parse(out, text, size, error);
    free(text);
    return *whole || error_fail(error, "%s: %s", path, error->message);
}

bool ban_file_read(ban_list *out, const char *path, lockon_error *error) {
    json_t *whole;
    bool read = ban_file_open(out, &whole, path, error);
    json_decref(whole);
    return read;
}

bool ban_file_write(const ban_list *list, json_t *whole, const char *path, lockon_error *error) {
    json_t *root = json_pack("{si so}", "version", BAN_FILE_VERSION, "bans", bans_json(list, 0));
    json_object_update_missing(root, whole);
    char *text = json_dumps(root, JSON_INDENT(2));
    json_decref(root);
    if (!text) return error_fail(error, "out of memory");
    size_t size = strlen(text);
    text[size] = '\n';
    char directory[PATH_MAX];
    text_copy(directory, sizeof directory, path);
    bool written = directory_create(dirname(directory), error) &&
                   file_replace(path, text, size + 1, 0640, error);
    free(text);
    return written;
}

// ---- Leftovers

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// A word, a number or both, such as "backup", "Old001" or "BACKUP". Few random endings are.
static bool may_be_typed(const char *ending) {
    size_t capitals = strspn(ending, UPPER);
    const char *rest = ending + capitals;
    if (capitals < 2) rest += strspn(rest, LOWER);
    return rest[strspn(rest, "0123456789")] == '\0';
}

static bool is_operators_copy(const file_leftover *leftover) {
    if (leftover->certain || !may_be_typed(strrchr(leftover->path, '.') + 1)) return false;
    json_error_t fault;
    json_t *whole = json_load_file(leftover->path, 0, &fault);
    bool cut_short = !whole && json_error_code(&fault) == json_error_premature_end_of_input;
    json_decref(whole);
    return !cut_short;
}

static void remove_leftover(void *name, const file_leftover *leftover) {
    if (strcmp(leftover->name, name) == 0 && !is_operators_copy(leftover)) unlink(leftover->path);
}

// A link to a file elsewhere is left out: another daemon may be writing there.
void ban_file_remove_leftovers(const char *ban_path) {
    char directory[PATH_MAX];
    text_copy(directory, sizeof directory, ban_path);
    char *slash = strrchr(directory, '/');
    if (!slash) return;
    *slash = '\0';
    file_visit_leftovers(directory, remove_leftover, slash + 1);
}
