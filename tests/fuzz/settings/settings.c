// A text as settings, as a scenario and as a sweep's results. Settings that are read must print and
// read back the same; a scenario must play; both kinds of picture must draw. A text that starts
// with "#play" is, after that, the settings file of lockon-play instead.
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "output.h"
#include "player_settings.h"
#include "plot/charts.h"
#include "plot/paths.h"

enum { TICKS_PLAYED = 30, MOST_ACTORS_PLAYED = 32 };

static void check_message(const lockon_error *error) {
    if (!*error->message || strchr(error->message, '\n')) abort();
}

static void read_as_settings(const char *text, size_t size) {
    static settings first, again;
    lockon_error error;
    document *d = document_create(DOCUMENT_EMPTY, &error);
    bool read =
        document_add_text(d, "fuzz", text, size, &error) && content_arena(d, &first, NULL, &error);
    if (read) free(content_print_document(d, &error));
    document_destroy(d);
    if (!read) {
        check_message(&error);
        return;
    }
    fuzz_note_comparisons(false);
    char *printed = content_print(&first);
    if (!content_parse(printed, strlen(printed), &again, &error)) abort();
    char *reprinted = content_print(&again);
    if (strcmp(printed, reprinted) != 0) abort();
    fuzz_note_comparisons(true);
    free(printed);
    free(reprinted);
}

static size_t cast_size(const scenario *s) {
    size_t count = s->actor_count;
    for (uint32_t i = 0; i < s->settings.npc_count; i++) count += (size_t)s->settings.npcs[i].count;
    return count;
}

static void read_as_scenario(const char *text, size_t size, FILE *picture) {
    lockon_error error;
    document *d = scenario_document(&error);
    if (!document_add_text(d, "fuzz", text, size, &error)) {
        document_destroy(d);
        return;
    }
    take t = {.scenario = scenario_read(d, &error)};
    if (!t.scenario) check_message(&error);
    fuzz_note_comparisons(false);
    if (t.scenario && cast_size(t.scenario) <= MOST_ACTORS_PLAYED &&
        tracks_record(t.scenario, 0, TICKS_PLAYED, &t.tracks, &error))
        paths_draw(picture, "fuzz", &t, 1);
    fuzz_note_comparisons(true);
    tracks_free(&t.tracks);
    scenario_destroy(t.scenario);
}

static void read_as_results(const char *text, size_t size, FILE *picture) {
    static results r;
    lockon_error error;
    if (results_parse(&r, "fuzz", text, size, &error)) {
        charts_draw_curves(picture, &r, false, &error);
        charts_draw_heat_map(picture, &r, false, &error);
    }
    free(r.rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *text = (const char *)bytes;
    if (size >= 5 && memcmp(text, "#play", 5) == 0) {
        read_as_player_settings(text + 5, size - 5);
        return 0;
    }
    memory_file pictures;
    if (!memory_file_open(&pictures, NULL)) abort();
    read_as_settings(text, size);
    read_as_scenario(text, size, pictures.stream);
    if (size && *text == '{') read_as_results(text, size, pictures.stream);
    char *drawn = memory_file_close(&pictures, NULL);
    if (!text_is_utf8(drawn, pictures.size)) abort();
    free(drawn);
    return 0;
}
