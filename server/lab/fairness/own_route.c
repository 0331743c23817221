#include "own_route.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/quantity.h"
#include "scenario/load.h"
#include "series.h"

static const char FLAG[] = "--own-route", BLANKS[] = " \t\r\n+";

// All meet the same people, whichever else are in the sweep and however many are built in.
enum { OWN_ROUTE_NUMBER = 1000, LONGEST_WAIT_S = 600 };

static bool parse_time(const char *text, route_step *step, lockon_error *error) {
    text += strspn(text, BLANKS);
    step->at_impact = strncasecmp(text, "before", strlen("before")) == 0;
    if (!step->at_impact && strncasecmp(text, "after", strlen("after")) != 0)
        return error_fail(error, "a time is `after 0.4 s` or `before 150 ms`, not \"%s\"", text);
    text += strlen(step->at_impact ? "before" : "after");
    text += strspn(text, BLANKS);
    double seconds;
    if (!duration_parse(text, M_IS_METRES, &seconds, error))
        return error_fail(error, "\"%s\" %s", text, error->message);
    if (seconds < 0 || seconds > LONGEST_WAIT_S)
        return error_fail(error, "\"%s\" is not from 0 to %d s", text, LONGEST_WAIT_S);
    step->seconds = (float)seconds;
    return true;
}

static bool parse_words(char *text, route_step *step, lockon_error *error) {
    bool has_level_direction = false;
    char *rest, list[256];
    for (char *word = strtok_r(text, BLANKS, &rest); word; word = strtok_r(NULL, BLANKS, &rest)) {
        int c = name_find(&control_names, word);
        if (c < 0)
            return error_fail(error, "there is no move \"%s\"; the choices are %s", word,
                              controls_list(~(control_set)0, list, sizeof list));
        if (CONTROL_BIT(c) & COUNTERMEASURES && step->buttons & COUNTERMEASURES)
            return error_fail(error, "a step uses one weapon, so %s needs a later one", word);
        step->turns |= c < FIRST_BUTTON;
        if (c >= FIRST_BUTTON) {
            step->buttons |= CONTROL_BIT(c);
        } else if (c == CONTROL_UP) {
            step->climbs = true;
        } else if (has_level_direction) {
            return error_fail(error, "a step takes one direction, such as backLeft, and `up`");
        } else {
            has_level_direction = true;
            step->walks = c != CONTROL_STOP;
            step->yaw_deg = vec3_yaw(control_input_of((control)c)->move);
        }
    }
    return step->turns || step->buttons || error_fail(error, "it names no move");
}

static bool parse_step(char *text, route_step *step, lockon_error *error) {
    char *colon = strrchr(text, ':');
    if (!colon) return parse_words(text, step, error);
    char *words = colon + 1;
    while (colon > text && colon[-1] == ' ') colon--;
    *colon = '\0';
    return parse_time(text, step, error) && parse_words(words, step, error);
}

static bool check_name(const char *name, lockon_error *error) {
    for (const char *c = name; *c; c++)
        if (!isalnum((uint8_t)*c) && (c == name || !strchr("-_", *c)))
            return error_fail(error, "%s: a name takes letters, digits, - and _, unlike \"%s\"",
                              FLAG, name);
    return name_find(&route_names, name) < 0 ||
           error_fail(error, "%s: %s is the name of a built-in route", FLAG, name);
}

bool own_route_parse(const char *text, route_script *out, lockon_error *error) {
    *out = (route_script){.number = OWN_ROUTE_NUMBER};
    const char *steps = split_assignment(FLAG, text, out->name, sizeof out->name, error);
    series parts;
    if (!steps || !check_name(out->name, error) || !series_split(FLAG, steps, &parts, error))
        return false;
    if (parts.count > MAX_ROUTE_STEPS)
        return error_fail(error, "%s %s: past the limit of %d steps", FLAG, out->name,
                          MAX_ROUTE_STEPS);
    for (size_t i = 0; i < parts.count; i++)
        if (!parse_step(parts.values[i], &out->steps[out->step_count++], error))
            return error_fail(error, "%s %s: step %zu: %s", FLAG, out->name, i + 1, error->message);
    return true;
}

control_set own_route_needs(const route_script *script) {
    control_set needs = 0;
    for (const route_step *s = script->steps; s < script->steps + script->step_count; s++)
        needs |= s->buttons | (s->climbs ? CONTROL_BIT(CONTROL_UP) : 0);
    return needs;
}
