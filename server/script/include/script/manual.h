// What a script may use, written out from the tables that give it to the script.
#ifndef SCRIPT_MANUAL_H
#define SCRIPT_MANUAL_H

#include <stdio.h>

// Annotations for the Lua language server.
void script_print_types(FILE *out);

// The last section of docs/scripting.md.
void script_print_reference(FILE *out);

#endif
