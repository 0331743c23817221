#include "base/cache.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/path.h"

enum { NAME_BYTES = 96 };

typedef struct cached {
    int64_t changed_s;
    uint64_t size;
    char name[NAME_BYTES];
} cached;

typedef struct inventory {
    const cache_rules *rules;
    cached *files;
    size_t count, capacity;
    uint64_t bytes;
} inventory;

static void note_file(void *context, const path_entry *entry) {
    inventory *all = context;
    if (strspn(entry->name, "0123456789abcdef-") != all->rules->name_digits ||
        strcmp(entry->name + all->rules->name_digits, all->rules->suffix) != 0 ||
        !ARRAY_RESERVE(all->files, all->capacity, all->count + 1))
        return;
    cached *file = &all->files[all->count++];
    *file = (cached){.changed_s = entry->changed_s, .size = entry->size};
    snprintf(file->name, sizeof file->name, "%s", entry->name);
    all->bytes += entry->size;
}

static int oldest_first(const void *left, const void *right) {
    const cached *a = left, *b = right;
    if (a->changed_s != b->changed_s) return a->changed_s < b->changed_s ? -1 : 1;
    return strcmp(a->name, b->name);
}

void cache_make_room(const char *directory, const cache_rules *rules, uint64_t size) {
    assert(rules->name_digits + strlen(rules->suffix) < NAME_BYTES);
    inventory all = {.rules = rules};
    path_list(directory, note_file, &all);
    if (!all.files) return;
    qsort(all.files, all.count, sizeof *all.files, oldest_first);
    size_t left = all.count;
    for (const cached *file = all.files; file < all.files + all.count; file++) {
        if (left < rules->most_files && all.bytes + size <= rules->most_bytes) break;
        char path[PATH_BYTES];
        if (snprintf(path, sizeof path, "%s/%s", directory, file->name) >= PATH_BYTES) break;
        path_remove(path); // if that fails, another process may have been quicker
        left--;
        all.bytes -= file->size;
    }
    free(all.files);
}
