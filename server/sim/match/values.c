#include "match/values.h"

#include <stdlib.h>

#include "base/text.h"
#include "rules/values.h"
#include "world/output.h"

struct published {
    size_t count;
    lockon_named_value entries[MAX_PUBLISHED];
};

published *published_create(void) {
    published *p = malloc(sizeof *p);
    if (p) p->count = 0;
    return p;
}

void published_copy(published *to, const published *from) {
    to->count = from->count;
    COPY_ROWS(to, from, entries, from->count);
}

uint64_t published_hash(uint64_t h, const published *p) {
    for (const lockon_named_value *e = p->entries; e < p->entries + p->count; e++) {
        uint64_t bits;
        memcpy(&bits, &e->value.number, sizeof bits);
        h = hash_u64(hash_u64(hash_text(h, e->key), e->value.kind), bits);
        h = hash_text(h, e->value.text);
    }
    return h;
}

static bool is_text(const char text[LOCKON_NAME_BYTES]) {
    return memchr(text, '\0', LOCKON_NAME_BYTES) && text_is_utf8(text, strlen(text));
}

const char *named_value_fault(const lockon_named_value *entry) {
    const lockon_value *v = &entry->value;
    if (!entry->key[0] || !is_text(entry->key)) return "a key is 1 to 64 bytes of UTF-8";
    switch (v->kind) {
    case LOCKON_VALUE_NONE: return NULL;
    case LOCKON_VALUE_NUMBER: return isfinite(v->number) ? NULL : "a number must be finite";
    case LOCKON_VALUE_TEXT: return is_text(v->text) ? NULL : "text is at most 64 bytes of UTF-8";
    case LOCKON_VALUE_BOOLEAN:
        return v->number == 0 || v->number == 1 ? NULL : "a boolean is 0 or 1";
    }
    return "the value's kind is unknown";
}

const char *published_fault(const published *p) {
    if (p->count > MAX_PUBLISHED) return "there are too many values";
    for (const lockon_named_value *e = p->entries; e < p->entries + p->count; e++) {
        if (named_value_fault(e) || e->value.kind == LOCKON_VALUE_NONE) return "a value is unsound";
        if (values_find(p->entries, p->count, e->key) != e) return "a key is published twice";
    }
    return NULL;
}

// Only what a replay stores of it is kept, so that a rerun has the same bits.
static lockon_value essence(const lockon_value *v) {
    lockon_value kept = {.kind = v->kind};
    if (v->kind == LOCKON_VALUE_TEXT)
        text_copy(kept.text, sizeof kept.text, v->text);
    else if (v->kind != LOCKON_VALUE_NONE && v->number != 0)
        kept.number = v->number;
    return kept;
}

void published_put(world *w, const lockon_named_value *entry) {
    published *p = w->published;
    lockon_named_value kept = {.value = essence(&entry->value)};
    text_copy(kept.key, sizeof kept.key, entry->key);
    if (!values_admit(p->entries, p->count, &kept) || !values_put(p->entries, &p->count, &kept))
        return;
    lockon_event *event = event_add(w, LOCKON_EVENT_VALUE, NULL);
    memcpy(event->name, kept.key, sizeof event->name);
    event->value = kept.value;
}

const lockon_named_value *world_values(const world *w, size_t *count) {
    *count = w->published->count;
    return w->published->entries;
}
