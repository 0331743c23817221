#include "ban_file.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/text.h"
#include "program/file.h"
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

static bool read_bans(ban_list *out, json_t *root, lockon_error *error) {
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    json_t *array = json_object_get(root, "bans");
    if (version > BAN_FILE_VERSION) {
        return error_fail(error, "version %lld is from a newer release", (long long)version);
    }
    size_t count = json_array_size(array);
    if (version < 1 || !json_is_array(array) || count > MAX_BANS) {
        return error_fail(error, "it needs a version and a list of at most %d bans", MAX_BANS);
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

bool ban_file_parse(ban_list *out, const char *text, size_t size, lockon_error *error) {
    *out = (ban_list){0};
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; // some editors add it
    json_error_t fault;
    json_t *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &fault);
    if (!root) return error_fail(error, "line %d: %s", fault.line, fault.text);
    bool read = read_bans(out, root, error);
    json_decref(root);
    if (!read) bans_free(out);
    return read;
}

bool ban_file_read(ban_list *out, const char *path, lockon_error *error) {
    *out = (ban_list){0};
    if (access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR)) return true;
    size_t size;
    char *text = file_read(path, MAX_BAN_FILE_BYTES, &size, error);
    if (!text) return false;
    bool read = ban_file_parse(out, text, size, error);
    free(text);
    return read || error_fail(error, "%s: %s", path, error->message);
}

bool ban_file_write(const ban_list *list, const char *path, lockon_error *error) {
    json_t *root = json_pack("{si so}", "version", BAN_FILE_VERSION, "bans", bans_json(list, 0));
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
