// The file's first line has a checksum of the rest, by which a later import knows its own work.
#include "objects_file.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "math/hash.h"
#include "os/file.h"
#include "sim/objects.h"

#define STAMP "# Written by `lockon-lab map import`, checksum "
#define NO_OBJECTS "objects: {}\n"

enum { STAMP_BYTES = sizeof STAMP + 16, SUFFIX_BYTES = 4, SPARE_OBJECTS = 512 };

static const float MARKED_ZONE_M = 4;    // the radius of a zone that is only a point
static const float PICKUP_RISE_M = 0.8f; // above the ground, so that a body's centre passes near it

// Objects that differ only in where they are.
typedef struct design {
    char stem[LOCKON_NAME_BYTES - SUFFIX_BYTES];
    object_fate fate;
    item_kind item;
    vec3 size;
    char name[LOCKON_NAME_BYTES];
    uint32_t post_count;
    vec3 posts[MAX_OBJECT_POSTS];
} design;

typedef struct designs {
    uint32_t count, post_count;
    design list[MAX_OBJECT_DESIGNS];
} designs;

// ---- From objects to designs

// Without a copy's number, which for a pickup is any number, and what a key may not hold.
static void make_stem(design *d, const char *name) {
    char whole[4 * LOCKON_NAME_BYTES];
    size_t length = strlen(text_printable(whole, sizeof whole, name)), end = length;
    while (end > 0 && strchr("0123456789", whole[end - 1])) end--;
    if (end > 1 && end < length && (d->fate == FATE_ITEM || whole[end - 1] == '.'))
        whole[end - !!strchr("._- ", whole[end - 1])] = '\0';
    for (char *at = whole; (at = strpbrk(at, ".[]\\"));) *at = '_';
    text_copy(d->stem, sizeof d->stem, *whole ? whole : "pickup");
}

static bool is_same_design(const design *a, const design *b) {
    return strcmp(a->stem, b->stem) == 0 && a->fate == b->fate && a->item == b->item &&
           vec3_distance(a->size, b->size) < 0.005f;
}

static bool is_named(const designs *all, const char *name) {
    for (uint32_t i = 0; i < all->count; i++)
        if (strcmp(all->list[i].name, name) == 0) return true;
    return false;
}

// NULL if there is no room for another.
static design *find_design(designs *all, design *wanted) {
    for (design *d = all->list; d < all->list + all->count; d++)
        if (is_same_design(d, wanted) && d->post_count < MAX_OBJECT_POSTS) return d;
    if (all->count == MAX_OBJECT_DESIGNS) return NULL;
    text_copy(wanted->name, sizeof wanted->name, wanted->stem);
    for (uint8_t n = 2; is_named(all, wanted->name); n++)
        snprintf(wanted->name, sizeof wanted->name, "%s-%u", wanted->stem, n);
    all->list[all->count] = *wanted;
    return &all->list[all->count++];
}

static vec3 post_of(const level *l, const level_object *object) {
    vec3 centre = vec3_lerp(object->bounds.min, object->bounds.max, 0.5f);
    const vec3 above = {centre.x, centre.y + 0.1f, centre.z}, down = {0, -PICKUP_RISE_M, 0};
    map_hit ground;
    if (object->fate == FATE_ITEM && map_sweep_sphere(l->map, above, down, 0, MAP_SOLID, &ground))
        centre.y = float_min(above.y + PICKUP_RISE_M * (1 - ground.fraction), MAX_MAP_EXTENT_M);
    return centre;
}

static bool gather(designs *all, const level *l, const model *m, lockon_error *error) {
    for (const level_object *o = l->objects; o < l->objects + l->object_count; o++) {
        if (!level_object_is_posted(l, o)) continue;
        design wanted = {.fate = o->fate};
        if (o->fate == FATE_ITEM)
            wanted.item = l->plans[o->node].role.item;
        else
            wanted.size = vec3_sub(o->bounds.max, o->bounds.min);
        make_stem(&wanted, model_name_of(m, o->node));
        design *d = find_design(all, &wanted);
        if (!d)
            return error_fail(error,
                              "with \"%s\", its zones, pickups and barriers come in more than %d "
                              "names and sizes; give those that are alike one name",
                              wanted.stem, MAX_OBJECT_DESIGNS);
        d->posts[d->post_count++] = post_of(l, o);
        all->post_count++;
    }
    return true;
}

// ---- The text

static void put_quoted(FILE *out, const char *text) {
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(out, *at < ' ' || strchr("\"\\\x7f", *at) ? "\\x%02x" : "%c", *at);
    fputc('"', out);
}

static double to_millimetres(float metres) {
    return round((double)metres * 1000) / 1000 + 0;
}

static void put_point(FILE *out, const char *before, vec3 p) {
    fprintf(out, "%s[%.7g, %.7g, %.7g]\n", before, to_millimetres(p.x), to_millimetres(p.y),
            to_millimetres(p.z));
}

static void put_design(FILE *out, const design *d) {
    static const char *const gifts[] = {
        [ITEM_OTHER] = "", [ITEM_HEALTH] = "    health: 25\n", [ITEM_AMMO] = "    ammo: full\n"};
    fputs("  ", out);
    put_quoted(out, d->name);
    if (d->fate == FATE_ITEM) {
        fprintf(out, ":\n    kind: pickup\n%s    respawn: 20 s\n", gifts[d->item]);
    } else if (d->fate == FATE_ROUND_ZONE) {
        fprintf(out, ":\n    kind: zone\n    radius: %.7g\n",
                to_millimetres(d->size.x > 0 ? d->size.x / 2 : MARKED_ZONE_M));
    } else {
        fprintf(out, ":\n    kind: %s\n", d->fate == FATE_BARRIER ? "barrier" : "zone");
        put_point(out, "    size: ", d->size);
    }
    fputs("    posts:\n", out);
    for (uint32_t i = 0; i < d->post_count; i++) put_point(out, "      - ", d->posts[i]);
}

static char *text_of(const designs *all, const char *map_path) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    const char *slash = strrchr(map_path, '/');
    fputs(
        "# To change a value, name this file under `extends` in your own, and set the key there.\n"
        "map:\n  file: ",
        out);
    put_quoted(out, slash ? slash + 1 : map_path);
    if (all->post_count > SPARE_OBJECTS / 2)
        fprintf(out, "\nrules:\n  maxObjects: %u", all->post_count + SPARE_OBJECTS);
    fputs(all->count ? "\nobjects:\n" : "\n" NO_OBJECTS, out);
    for (uint32_t i = 0; i < all->count; i++) put_design(out, &all->list[i]);
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}

char *objects_file_compose(const level *l, const model *m, const char *map_path,
                           lockon_error *error) {
    designs all = {0};
    if (!gather(&all, l, m, error)) return NULL;
    char *text = text_of(&all, map_path);
    if (!text) error_set(error, "out of memory");
    return text;
}

// ---- The file

// Line ends do not count, since version control may change them.
static void make_stamp(const char *text, char stamp[STAMP_BYTES]) {
    uint64_t h = HASH_START;
    for (; *text; text++)
        if (*text != '\r') h = hash_u64(h, (unsigned char)*text);
    snprintf(stamp, STAMP_BYTES, STAMP "%016" PRIx64, hash_mix(h));
}

typedef enum finding {
    FOUND_NOTHING,
    FOUND_UNEDITED,
    FOUND_EDITED,
    FOUND_EDITED_AND_CURRENT, // what was edited is what would be written now
} finding;

static finding examine(const char *path, const char *new_stamp) {
    struct stat status;
    if (lstat(path, &status) != 0) return FOUND_NOTHING;
    size_t size, start = 0;
    char *bytes = file_read(path, MAX_SETTINGS_BYTES, &size, NULL), stamp[STAMP_BYTES];
    const char *rest = bytes ? strchr(bytes, '\n') : NULL;
    finding found = FOUND_EDITED;
    if (rest && text_find_start(bytes, size, &start, NULL)) {
        make_stamp(rest + 1, stamp);
        if (strncmp(bytes + start, new_stamp, STAMP_BYTES - 1) == 0)
            found = FOUND_EDITED_AND_CURRENT;
        if (strncmp(bytes + start, stamp, STAMP_BYTES - 1) == 0 &&
            strcspn(bytes + start, "\r\n") == STAMP_BYTES - 1)
            found = FOUND_UNEDITED;
    }
    free(bytes);
    return found;
}

static bool write_stamped(const char *path, const char *stamp, const char *text,
                          lockon_error *error) {
    const size_t size = STAMP_BYTES + strlen(text);
    char *whole = malloc(size + 1);
    if (!whole) return error_fail(error, "out of memory");
    snprintf(whole, size + 1, "%s\n%s", stamp, text);
    const bool written = file_replace(path, whole, size, 0666, error);
    free(whole);
    return written;
}

static bool name_beside(const char *map_path, const char *ending, char path[PATH_MAX]) {
    size_t length = strlen(map_path);
    if (length > strlen(".map") && strcmp(map_path + length - strlen(".map"), ".map") == 0)
        length -= strlen(".map");
    return snprintf(path, PATH_MAX, "%.*s%s", (int)length, map_path, ending) < PATH_MAX;
}

bool objects_file_write(const char *text, const char *map_path, lockon_error *error) {
    char path[PATH_MAX], other[PATH_MAX], stamp[STAMP_BYTES];
    if (!name_beside(map_path, ".objects.yaml", path) ||
        !name_beside(map_path, ".objects.new.yaml", other))
        return error_fail(error, "the map's path is too long for a file to go beside it");
    make_stamp(text, stamp);
    const finding found = examine(path, stamp);
    if (found == FOUND_NOTHING && strstr(text, "\n" NO_OBJECTS)) return true;
    struct stat status;
    if (strncmp(map_path, "/dev/", strlen("/dev/")) == 0 || stat(map_path, &status) != 0 ||
        !S_ISREG(status.st_mode)) {
        fprintf(stderr, "warning: %s is no file, so the objects have nowhere to go\n", map_path);
        return true;
    }
    if (found != FOUND_EDITED) {
        if (found != FOUND_EDITED_AND_CURRENT && !write_stamped(path, stamp, text, error))
            return false;
        printf("zones, pickups and barriers: %s%s\n", path,
               found == FOUND_EDITED_AND_CURRENT ? " (unchanged, so your edits stay)" : "");
        return true;
    }
    if (examine(other, stamp) >= FOUND_EDITED)
        return error_fail(error, "%s and %s have both been edited; move one away", path, other);
    if (!write_stamped(other, stamp, text, error)) return false;
    fprintf(stderr,
            "warning: %s has been edited, so it is kept, but it does not match the new map; the "
            "model's objects are in %s\n",
            path, other);
    return true;
}
