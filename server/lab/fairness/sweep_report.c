#include "sweep_report.h"

#include <inttypes.h>
#include <string.h>

#include "base/quantity.h"
#include "base/text.h"
#include "output.h"

enum { RATE_WIDTH = 9 }; // "100.0 ±10"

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
    print_label(range, 6);
    for (size_t i = 0; i < g->axis_count; i++)
        print_label(c ? c->values[i] : g->axes[i].key,
                    width_of(g->axes[i].key, &g->axes[i].series));
}

static int route_width(route r) {
    int width = (int)strlen(name_of(&route_names, r));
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
        printf("route,trials,hits,hitRate,low,high\n");
    }
    if (style != REPORT_TABLE) return;
    printf("Simulated hit rate in %%, ± its 95%% interval: %" PRIu64
           " trials a route, class %s, reacting in %g ± %g ms\n\n",
           plan->trials, grid_class(g)->name, 1000 * plan->person.reaction_s,
           1000 * plan->person.reaction_spread_s);
    print_labels(g, NULL);
    for (size_t i = 0; i < plan->route_count; i++)
        printf("%*s  ", route_width(plan->routes[i]), name_of(&route_names, plan->routes[i]));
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

static void report_route(report_style style, const grid *g, const cell *c, route r,
                         const hit_rate *rate) {
    const char *name = name_of(&route_names, r);
    if (style == REPORT_JSON) {
        json_out_line(json_pack("{ss so so ss sI sI sf sf sf}", "weapon", c->weapon, "range",
                                json_out_number(c->range_m), "values", json_values(g, c), "route",
                                name, "trials", (json_int_t)rate->trials, "hits",
                                (json_int_t)rate->hits, "hitRate", rate->rate, "low", rate->low,
                                "high", rate->high));
    } else if (style == REPORT_CSV) {
        print_csv_text(c->weapon);
        printf("%g,", c->range_m);
        for (size_t i = 0; i < g->axis_count; i++) print_csv_text(c->values[i]);
        printf("%s,%" PRIu64 ",%" PRIu64 ",%.6g,%.6g,%.6g\n", name, rate->trials, rate->hits,
               rate->rate, rate->low, rate->high);
    } else {
        printf("%*.0f ±%-2.0f  ", route_width(r) - 4, 100 * rate->rate,
               round(100 * hit_rate_margin(rate)));
    }
}

void report_cell(report_style style, const grid *g, const trial_plan *plan, const cell *c,
                 const trial_results *results) {
    if (style == REPORT_TABLE) print_labels(g, c);
    for (size_t i = 0; i < plan->route_count; i++)
        report_route(style, g, c, plan->routes[i], &results->by_route[i]);
    if (style == REPORT_TABLE)
        printf("%5.1f ±%.1f\n", 100 * results->evading.rate,
               100 * hit_rate_margin(&results->evading));
    fflush(stdout);
}
