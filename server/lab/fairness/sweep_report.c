#include "sweep_report.h"

#include <inttypes.h>
#include <string.h>

#include "base/quantity.h"
#include "base/text.h"
#include "output.h"

enum { RATE_WIDTH = 9 }; // "100.0 ±10"
enum { RANGE_WIDTH = 7 };

static int width_of(const char *heading, const series *values) {
    size_t width = strlen(heading);
    for (size_t i = 0; i < values->count; i++)
        if (strlen(values->values[i]) > width) width = strlen(values->values[i]);
    return (int)width;
}

// Pads by characters, not bytes, for values such as 8°/frame.
static void print_label(const char *text, int width) {
    char shown[TEXT_PRINTABLE_BYTES(128)];
    text_printable(shown, sizeof shown, text);
    for (const char *c = shown; *c; c++) width += (*c & 0xc0) == 0x80;
    printf("%-*s  ", width, shown);
}

// With no cell, the headings.
static void print_labels(const grid *g, const cell *c) {
    char range[QUANTITY_TEXT_BYTES] = "range";
    if (c) snprintf(range, sizeof range, "%g m", c->range_m);
    print_label(c ? c->weapon : "weapon", width_of("weapon", &g->weapons));
    print_label(range, RANGE_WIDTH);
    for (size_t i = 0; i < g->axis_count; i++)
        print_label(c ? c->values[i] : g->axes[i].key,
                    width_of(g->axes[i].key, &g->axes[i].series));
}

static int labels_width(const grid *g) {
    int width = width_of("weapon", &g->weapons) + 2 + RANGE_WIDTH + 2;
    for (size_t i = 0; i < g->axis_count; i++)
        width += width_of(g->axes[i].key, &g->axes[i].series) + 2;
    return width;
}

static int route_width(const trial_plan *plan, size_t index) {
    int width = (int)strlen(trials_route_name(plan, index));
    return width > RATE_WIDTH - 2 ? width : RATE_WIDTH - 2;
}

// A spreadsheet would run a cell that starts like a formula.
static void print_csv_text(const char *text) {
    char shown[TEXT_PRINTABLE_BYTES(128)];
    quantity q;
    text_printable(shown, sizeof shown, text);
    bool formula = *shown && strchr("=+-@", *shown) &&
                   !(quantity_split(shown, &q, NULL) && !strpbrk(q.unit, "+-*(|!&"));
    bool quoted = formula || strpbrk(shown, ",\"");
    printf("%s%s", quoted ? "\"" : "", formula ? "'" : "");
    for (const char *c = shown; *c; c++) printf(*c == '"' ? "\"%c" : "%c", *c);
    printf("%s,", quoted ? "\"" : "");
}

void report_heading(report_style style, const grid *g, const trial_plan *plan) {
    if (style == REPORT_CSV) {
        printf("weapon,range,");
        for (size_t i = 0; i < g->axis_count; i++) print_csv_text(g->axes[i].key);
        printf("route,trials,hits,hitRate,low,high,expectedDamage,fullDamage,verdict\n");
    }
    if (style != REPORT_TABLE) return;
    printf("Simulated hit rate in %%, ± its 95%% interval, and the expected damage of an attack.\n"
           "%" PRIu64 " trials a route, class %s, reacting in %g ± %g ms\n\n",
           plan->trials, grid_class(g)->name, 1000 * plan->person.reaction_s,
           1000 * plan->person.reaction_spread_s);
    print_labels(g, NULL);
    for (size_t i = 0; i < plan->route_count; i++)
        printf("%*s  ", route_width(plan, i), trials_route_name(plan, i));
    printf("%*s\n", RATE_WIDTH + 1, "evading");
}

static json_t *json_value(const char *text) {
    quantity q;
    if (quantity_split(text, &q, NULL) && !*q.unit) return json_out_number(q.number);
    bool truth = strcmp(text, "true") == 0;
    return truth || strcmp(text, "false") == 0 ? json_boolean(truth) : json_string(text);
}

static json_t *json_values(const grid *g, const cell *c) {
    json_t *values = json_object();
    for (size_t i = 0; i < g->axis_count; i++)
        json_object_set_new(values, g->axes[i].key, json_value(c->values[i]));
    return values;
}

static json_t *json_units(const grid *g) {
    json_t *units = json_object();
    for (const axis *a = g->axes; a < g->axes + g->axis_count; a++)
        if (a->unit) json_object_set_new(units, a->key, json_string(a->unit));
    return units;
}

static void print_json(const grid *g, const measured *m, const char *name, const hit_rate *rate) {
    const cell *c = &m->cell;
    json_out_line(json_pack("{ss so so ss sI sI sf sf sf so so ss so}", "weapon", c->weapon,
                            "range", json_out_number(c->range_m), "values", json_values(g, c),
                            "route", name, "trials", (json_int_t)rate->trials, "hits",
                            (json_int_t)rate->hits, "hitRate", rate->rate, "low", rate->low, "high",
                            rate->high, "expectedDamage", json_out_number(rate->damage),
                            "fullDamage", json_out_number(m->full_damage), "verdict",
                            lockon_verdict_name(m->verdict), "units", json_units(g)));
}

static void print_csv(const grid *g, const measured *m, const char *name, const hit_rate *rate) {
    print_csv_text(m->cell.weapon);
    printf("%g,", m->cell.range_m);
    for (size_t i = 0; i < g->axis_count; i++) print_csv_text(m->cell.values[i]);
    printf("%s,%" PRIu64 ",%" PRIu64 ",%.6g,%.6g,%.6g,%.6g,%.6g,%s\n", name, rate->trials,
           rate->hits, rate->rate, rate->low, rate->high, rate->damage, m->full_damage,
           lockon_verdict_name(m->verdict));
}

static void print_damage(double damage, int width) {
    printf(damage < 99.95 ? "%*.3g" : "%*.0f", width, damage < 0.005 ? 0 : damage);
}

// A line of hit rates, and a line of damage below it.
static void print_table(const grid *g, const trial_plan *plan, const measured *m) {
    const trial_results *results = &m->results;
    print_labels(g, &m->cell);
    if (m->verdict != LOCKON_VERDICT_OK) {
        printf("refused: %s\n", lockon_verdict_name(m->verdict));
        return;
    }
    for (size_t i = 0; i < plan->route_count; i++)
        printf("%*.0f ±%-2.0f  ", route_width(plan, i) - 4, 100 * results->by_route[i].rate,
               round(100 * hit_rate_margin(&results->by_route[i])));
    printf("%5.1f ±%.1f\n", 100 * results->evading.rate, 100 * hit_rate_margin(&results->evading));
    printf("%-*s", labels_width(g), "  damage");
    for (size_t i = 0; i < plan->route_count; i++) {
        print_damage(results->by_route[i].damage, route_width(plan, i));
        printf("  ");
    }
    print_damage(results->evading.damage, RATE_WIDTH + 1);
    putchar('\n');
}

void report_cell(report_style style, const grid *g, const trial_plan *plan, const measured *m) {
    if (style == REPORT_TABLE) print_table(g, plan, m);
    for (size_t i = 0; style != REPORT_TABLE && i < plan->route_count; i++)
        (style == REPORT_JSON ? print_json : print_csv)(g, m, trials_route_name(plan, i),
                                                        &m->results.by_route[i]);
    fflush(stdout);
}
