// The control socket's answers, for people.
#ifndef CLI_CTL_PRINT_H
#define CLI_CTL_PRINT_H

#include <jansson.h>

// Prints the successful answer to `verb` on standard output.
void ctl_print_answer(const char *verb, json_t *answer);

#endif
