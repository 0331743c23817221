#include "arena/bans.h"

#include <stdlib.h>
#include <string.h>

bool ban_expired(const ban *b, int64_t now_s) {
    return b->expires_s != 0 && now_s >= b->expires_s;
}

const ban *bans_find(const ban_list *list, const char *player, uint32_t ip, int64_t now_s) {
    for (size_t i = 0; list && i < list->count; i++) {
        const ban *b = &list->items[i];
        bool named = b->player[0] ? strcmp(b->player, player) == 0 : !((ip ^ b->ip) & b->mask);
        if (named && !ban_expired(b, now_s)) return b;
    }
    return NULL;
}

bool ban_same_subject(const ban *a, const ban *b) {
    return strcmp(a->player, b->player) == 0 && a->mask == b->mask && !((a->ip ^ b->ip) & a->mask);
}

bool bans_copy(ban_list *out, const ban_list *list, const ban *dropped, int64_t now_s) {
    *out = (ban_list){.items = malloc((list->count + 1) * sizeof(ban))};
    if (!out->items) return false;
    for (size_t i = 0; i < list->count; i++) {
        const ban *b = &list->items[i];
        if (ban_expired(b, now_s) || (dropped && ban_same_subject(b, dropped))) continue;
        out->items[out->count++] = *b;
    }
    return true;
}

void bans_free(ban_list *list) {
    free(list->items);
    *list = (ban_list){0};
}
