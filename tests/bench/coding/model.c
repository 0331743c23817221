#include "model.h"

#include <math.h>

// A code that was seldom used leans on the rest of its family, as if it had had this many more
// symbols of theirs. A hundredth of every code is kept for what training never showed.
#define BORROWED_SYMBOLS 20.0
#define RESERVED_SHARE 0.01

typedef struct family {
    const char *name;
    uint32_t first, codes, symbols;
} family;

#define FAMILY(NAME, name, codes, symbols) {name, CODE_##NAME, codes, symbols},
static const family families[] = {CODE_FAMILIES(FAMILY)};
enum { FAMILY_COUNT = sizeof families / sizeof *families };

static uint64_t counts[CODE_COUNT][MOST_SYMBOLS], extra_bits[CODE_COUNT];
static uint32_t last_code;
static bool counting;
static char lengths[CODE_COUNT][MOST_SYMBOLS + 1];

void tally_pause(bool paused) {
    counting = !paused;
}

void tally_symbol(uint32_t code, uint32_t symbol) {
    counts[code][symbol] += counting;
    last_code = code;
}

void tally_bits(uint32_t count) {
    if (counting) extra_bits[last_code] += count;
}

// Huffman's lengths. Returns the longest.
static uint32_t find_lengths(const double *shares, uint32_t count, double least, uint32_t *depths) {
    double weights[MOST_SYMBOLS];
    uint32_t tree_of[MOST_SYMBOLS], longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = fmax(shares[i], least);
        tree_of[i] = i;
        depths[i] = 0;
    }
    for (uint32_t trees = count; trees > 1; trees--) {
        uint32_t a = 0, b = 1; // the two lightest
        for (uint32_t i = 2; i < count; i++) {
            uint32_t *heavier = weights[a] > weights[b] ? &a : &b;
            if (weights[i] < weights[*heavier]) *heavier = i;
        }
        weights[a] += weights[b];
        weights[b] = INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            if (tree_of[i] != a && tree_of[i] != b) continue;
            tree_of[i] = a;
            if (++depths[i] > longest) longest = depths[i];
        }
    }
    return longest;
}

static void fit_code(uint32_t code, uint32_t symbols, const double *family_shares) {
    double shares[MOST_SYMBOLS], total = BORROWED_SYMBOLS;
    for (uint32_t i = 0; i < symbols; i++) total += (double)counts[code][i];
    for (uint32_t i = 0; i < symbols; i++)
        shares[i] = ((double)counts[code][i] + BORROWED_SYMBOLS * family_shares[i]) / total +
                    RESERVED_SHARE / symbols;
    uint32_t depths[MOST_SYMBOLS];
    double least = 1e-5;
    while (find_lengths(shares, symbols, least, depths) > LONGEST_CODE_BITS) least *= 1.1;
    for (uint32_t i = 0; i < symbols; i++) lengths[code][i] = "0123456789abc"[depths[i]];
}

void model_fit(void) {
    const char *fitted[CODE_COUNT];
    for (const family *f = families; f < families + FAMILY_COUNT; f++) {
        double shares[MOST_SYMBOLS], total = 0;
        for (uint32_t i = 0; i < f->symbols; i++) {
            shares[i] = 1;
            for (uint32_t code = f->first; code < f->first + f->codes; code++)
                shares[i] += sqrt((double)counts[code][i]);
            total += shares[i];
        }
        for (uint32_t i = 0; i < f->symbols; i++) shares[i] /= total;
        for (uint32_t code = f->first; code < f->first + f->codes; code++) {
            fit_code(code, f->symbols, shares);
            fitted[code] = lengths[code];
        }
    }
    compact_use_model(fitted);
}

void model_print_costs(uint64_t snapshots) {
    double total = 0;
    printf("%-16s%9s%9s%12s\n", "family", "symbols", "bits", "raw bits");
    for (const family *f = families; f < families + FAMILY_COUNT; f++) {
        uint64_t symbols = 0, coded = 0, extra = 0;
        for (uint32_t code = f->first; code < f->first + f->codes; code++) {
            extra += extra_bits[code];
            for (uint32_t i = 0; i < f->symbols; i++) {
                symbols += counts[code][i];
                coded += counts[code][i] * symbol_word(code, i).count;
            }
        }
        double each = 1.0 / (double)snapshots, bits = (double)(coded + extra) * each;
        total += bits;
        if (bits >= 0.05)
            printf("%-16s%9.2f%9.1f%12.1f\n", f->name, (double)symbols * each, bits,
                   (double)extra * each);
    }
    printf("%-16s%18.1f\n", "all", total);
}

void model_write_source(FILE *out) {
    fprintf(out, "// Made by bench_coding. This is wire format: clients depend on every digit.\n"
                 "#include \"wire/compact/codes.h\"\n\n"
                 "// clang-format off\n"
                 "const char *const compact_model[CODE_COUNT] = {\n");
    for (const family *f = families; f < families + FAMILY_COUNT; f++) {
        fprintf(out, "    // %s\n", f->name);
        for (uint32_t i = 0; i < f->codes; i++)
            fprintf(out, "    \"%s\",\n", lengths[f->first + i]);
    }
    fprintf(out, "};\n// clang-format on\n");
}

void model_write_json(FILE *out) {
    for (const family *f = families; f < families + FAMILY_COUNT; f++) {
        fprintf(out, "%s\n \"%s\": [", f == families ? "{" : ",", f->name);
        for (uint32_t i = 0; i < f->codes; i++)
            fprintf(out, "%s\n  \"%s\"", i ? "," : "", lengths[f->first + i]);
        fprintf(out, "\n ]");
    }
    fprintf(out, "\n}\n");
}
