#include "inbox.h"

#include <stdlib.h>

typedef struct letter {
    struct letter *next;
    max_align_t contents[];
} letter;

static letter *pop(inbox *box) {
    letter *first = box->first;
    if (!first) return NULL;
    box->first = first->next;
    box->count--;
    return first;
}

void *inbox_add(inbox *box, size_t size) {
    letter *added = malloc(sizeof *added + size);
    if (!added) return NULL;
    added->next = NULL;
    *(box->first ? &box->last->next : &box->first) = added;
    box->last = added;
    box->count++;
    return added->contents;
}

const void *inbox_oldest(const inbox *box) {
    return box->first->contents;
}

void inbox_drop_oldest(inbox *box) {
    free(pop(box));
}

const void *inbox_take(inbox *box) {
    free(box->lent);
    box->lent = pop(box);
    return box->lent ? box->lent->contents : NULL;
}

void inbox_free(inbox *box) {
    while (inbox_take(box)) continue;
}
