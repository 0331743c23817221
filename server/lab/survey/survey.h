// What `lockon-lab map` says of a map: its parts, and where a class can walk on it.
#ifndef LAB_SURVEY_H
#define LAB_SURVEY_H

#include "map/map.h"

void survey_print_parts(const map *m);

// To standard error: what would spoil a match without making the map unreadable.
void survey_warn_of_spawns(const map *m);

int verb_map_info(int argc, char **argv);

#endif
