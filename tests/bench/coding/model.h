// Counts the symbols that are decoded, and makes a model that fits them.
#ifndef BENCH_CODING_MODEL_H
#define BENCH_CODING_MODEL_H

#include <stdio.h>

#include "wire/compact/codes.h"

void tally_pause(bool paused);

// Puts a model in force. With nothing counted yet, it is one that favours no symbol.
void model_fit(void);

// Where the bits of a snapshot go on average, by the model in force.
void model_print_costs(uint64_t snapshots);

// The fitted model, as proto/wire/compact/model.c and as proto/vectors/compact-model.json.
void model_write_source(FILE *out);
void model_write_json(FILE *out);

#endif
