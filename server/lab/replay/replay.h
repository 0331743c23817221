// What the verbs of `lockon-lab replay` share.
#ifndef LAB_REPLAY_H
#define LAB_REPLAY_H

#include "os/flags.h"
#include "replay/reader.h"

int replay_explain(int argc, char **argv);
int replay_summary(int argc, char **argv);
int replay_serve(int argc, char **argv);

// Parses a command line whose one operand is FILE, and opens it. Prints the cause and returns NULL
// if it cannot, which calls for EXIT_USAGE.
replay *replay_from_arguments(usage u, int argc, char **argv);

// Passes `visit` the rest of the replay's frames of these kinds, a bit for each, and says on
// standard error if it is cut or damaged.
void replay_visit(replay *r, const char *program, uint32_t kinds, stream_visitor visit,
                  void *context);

#endif
