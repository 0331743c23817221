// Bans as JSON, on disk and on the control socket.
#ifndef DAEMON_BAN_FILE_H
#define DAEMON_BAN_FILE_H

#include "arena/bans.h"
#include "support/request.h"

// Reads `player` or `address` into `b`.
void ban_read_subject(request *r, ban *b);

json_t *ban_json(const ban *b);

// An array of those still in force.
json_t *bans_json(const ban_list *list, int64_t now_s);

// A missing file is an empty list. A damaged one is an error, since ignoring it lifts every ban.
bool ban_file_read(ban_list *out, const char *path, lockon_error *error);
bool ban_file_parse(ban_list *out, const char *text, size_t size, lockon_error *error);

// As ban_file_read, and gives the caller the whole file too, or NULL if there is none.
bool ban_file_open(ban_list *out, json_t **whole, const char *path, lockon_error *error);

// Atomic. Keeps what else `whole` holds, such as a note. Creates the directory if need be.
bool ban_file_write(const ban_list *list, json_t *whole, const char *path, lockon_error *error);

// Removes what a daemon that was killed in the middle of a write has left beside the file. Such a
// write was never acknowledged, so nothing is taken up.
void ban_file_remove_leftovers(const char *ban_path);

#endif
