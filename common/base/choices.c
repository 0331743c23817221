#include "base/choices.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

void choices_add(choices *c, const char *name) {
    size_t distance = text_distance(c->wrong, name), length = strlen(c->list);
    if (!c->nearest || distance < c->distance) c->nearest = name, c->distance = distance;
    if (length + strlen(name) + 2 >= sizeof c->list) c->cut = true;
    if (!c->cut)
        snprintf(c->list + length, sizeof c->list - length, "%s%s", c->count ? ", " : "", name);
    c->count++;
}

const char *choices_advice(const choices *c, char *out, size_t capacity) {
    const char *more = c->cut ? ", ..." : "";
    if (!c->count)
        snprintf(out, capacity, "there are none to choose from");
    else if (c->distance <= 1 + strlen(c->nearest) / 3)
        snprintf(out, capacity, "did you mean \"%s\"? The choices are %s%s", c->nearest, c->list,
                 more);
    else
        snprintf(out, capacity, "the nearest is \"%s\", and the choices are %s%s", c->nearest,
                 c->list, more);
    return out;
}
