// What is on in each arena, for `/arenas` (docs/stream.md). It is made only of frames that a view
// of the feed has shown, so it can tell nobody more than that view would.
#ifndef WEB_LISTING_H
#define WEB_LISTING_H

#include "web/web.h"

typedef struct listing listing;

listing *listing_create(uint32_t arena_count); // NULL without memory
void listing_destroy(listing *l);

// ---- The feeds' thread

// As web_list.
void listing_add(listing *l, uint32_t arena, feed *f, const char *name);

// Call once a tick. It brings a few arenas up to date, and never waits for the web thread.
void listing_refresh(listing *l);

// ---- The web thread

// The arena of this name, or with NULL the first, among those that the request may watch; or 0.
// False, with the cause, if the plan refuses the request altogether.
bool listing_find(listing *l, const web_plan *plan, const web_request *request, const char *name,
                  uint32_t *arena, lockon_error *refusal);

// Appends the JSON of the arenas that the request may watch. False as above.
bool listing_write(listing *l, const web_plan *plan, const web_request *request, byte_buffer *out,
                   lockon_error *refusal);

#endif
