// Getting somewhere: along a path, over its links, and out of a jam.
#ifndef BRAIN_LEGS_H
#define BRAIN_LEGS_H

#include "brain/brain.h"

// Finds its place on the mesh afresh. legs_keep_place is cheaper, for the ticks in between.
void legs_find_place(brain *b, const brain_body *body);
void legs_keep_place(brain *b, const brain_body *body);

// Where on the mesh somebody with its feet there stands, or will land.
nav_place legs_locate_goal(const brain_body *body, vec3 feet);

// Sees that it has a good path to the goal, if the budget allows a search.
void legs_go_to(brain *b, const brain_senses *s, nav_place goal);

// Drops its path, unless it is on a link.
void legs_stop(brain *b);

// Whether it has come to the end of its path, and whether that path falls short of its goal.
bool legs_have_arrived(const brain *b);
bool legs_fall_short(const brain *b);

// Whether brain_steer will do the walking, so that no other move may be given.
bool legs_are_busy(const brain *b);

// Whether it can make that move until it next reacts, and stop afterwards.
bool legs_can_move(const brain *b, const brain_senses *s, vec3 move);

// Notices that it is getting nowhere, and tries something else. Returns true if so.
bool legs_unjam(brain *b, const brain_senses *s);

// Sets this tick's move, and any jump.
void legs_steer(brain *b, const brain_body *body);

#endif
