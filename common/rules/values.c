#include "rules/values.h"

#include <assert.h>
#include <string.h>

bool value_equals(const lockon_value *a, const lockon_value *b) {
    if (a->kind != b->kind) return false;
    if (a->kind == LOCKON_VALUE_TEXT) return strcmp(a->text, b->text) == 0;
    return a->kind == LOCKON_VALUE_NONE || a->number == b->number;
}

static size_t index_of(const lockon_named_value *list, size_t count, const char *key) {
    size_t i = 0;
    while (i < count && strcmp(list[i].key, key) != 0) i++;
    return i;
}

const lockon_named_value *values_find(const lockon_named_value *list, size_t count,
                                      const char *key) {
    size_t i = index_of(list, count, key);
    return i < count ? &list[i] : NULL;
}

bool values_admit(const lockon_named_value *list, size_t count, const lockon_named_value *entry) {
    return count < MAX_PUBLISHED || entry->value.kind == LOCKON_VALUE_NONE ||
           values_find(list, count, entry->key);
}

bool values_put(lockon_named_value *list, size_t *count, const lockon_named_value *entry) {
    size_t i = index_of(list, *count, entry->key);
    if (entry->value.kind == LOCKON_VALUE_NONE) {
        if (i == *count) return false;
        memmove(&list[i], &list[i + 1], (--*count - i) * sizeof *list);
        return true;
    }
    if (i < *count && value_equals(&list[i].value, &entry->value)) return false;
    assert(i < MAX_PUBLISHED);
    *count += i == *count;
    list[i] = *entry;
    return true;
}
