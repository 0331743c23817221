// A level's zones, pickups and barriers, as a settings file beside its map.
#ifndef IMPORT_OBJECTS_FILE_H
#define IMPORT_OBJECTS_FILE_H

#include "level.h"

// The file's text, for the caller to free. NULL if the objects pass a limit of the settings.
char *objects_file_compose(const level *l, const model *m, const char *map_path,
                           lockon_error *error);

// Writes it, unless there neither are nor were any objects, and says what it did. A file that
// somebody has edited is kept, and the text goes beside it.
bool objects_file_write(const char *text, const char *map_path, lockon_error *error);

#endif
