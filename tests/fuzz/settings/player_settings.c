#include "player_settings.h"

#include <string.h>

#include "../../../client/play/game/settings_file.h"
#include "../../../client/play/game/settings_keys.h"
#include "base/text.h"
#include "fuzz.h"

// It exists, and these very characters stand for the file in memory.
static const char path[] = "/dev/null";
static char *stored;
static size_t stored_size;

static char *copy_of(const void *bytes, size_t size) {
    char *copy = calloc(1, size + 1);
    REQUIRE(copy);
    return memcpy(copy, bytes, size);
}

static void store(const void *bytes, size_t size) {
    free(stored);
    stored = copy_of(bytes, size);
    stored_size = size;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names, see CMakeLists.txt

char *__real_file_read(const char *name, size_t limit_bytes, size_t *size, lockon_error *error);

char *__wrap_file_read(const char *name, size_t limit_bytes, size_t *size, lockon_error *error) {
    if (name != path) return __real_file_read(name, limit_bytes, size, error);
    *size = stored_size;
    return copy_of(stored, stored_size);
}

bool __wrap_file_replace(const char *name, const void *bytes, size_t size, unsigned mode,
                         lockon_error *error) {
    (void)mode, (void)error;
    if (name == path) store(bytes, size);
    return true;
}

// NOLINTEND(bugprone-reserved-identifier)

static settings with_change(const settings *s, size_t key) {
    static const char *const values[] = {"on", "off", "hold", "30%", "40%"};
    for (size_t i = 0;; i++) {
        REQUIRE(i < sizeof values / sizeof *values);
        settings changed = *s;
        if (setting_read(key, values[i], &changed, &(lockon_error){0}) &&
            settings_differ(s, &changed))
            return changed;
    }
}

static void check_saving(const settings *before, const settings *now) {
    settings again = settings_default();
    lockon_error error;
    if (!settings_save(path, before, now, &error)) {
        REQUIRE(*error.message);
        now = before;
    }
    REQUIRE(settings_load(path, &again, &error) && !settings_differ(&again, now));
}

void read_as_player_settings(const char *text, size_t size) {
    store(text, size);
    const settings defaults = settings_default();
    settings read = defaults;
    lockon_error error;
    if (settings_load(path, &read, &error)) {
        settings now = with_change(&read, size % SETTING_COUNT);
        // A class's name comes from a server, and may be any text.
        if (size % 2) text_copy(now.class_name, sizeof now.class_name, stored + size / 2);
        if (text_is_utf8(now.class_name, strlen(now.class_name))) check_saving(&read, &now);
    } else {
        REQUIRE(*error.message && !settings_differ(&read, &defaults));
    }
    free(stored);
    stored = NULL;
}
