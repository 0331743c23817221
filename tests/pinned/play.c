// Plays a seeded brawl, and prints the simulation version and a hash of every tick's state and
// events. Fails if some weapon or mechanic went unused, since the hash would then say nothing
// about it.
//
// It needs only common and server/sim, so that tests/determinism can build it with any compiler.
#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "coverage.h"
#include "map/map.h"
#include "math/random.h"
#include "sim/walkers.h"
#include "sim/world.h"

enum { PLAYERS = 32, TICKS = 3600, POOL = 512, WEAPONS_EACH = 2, CLAIM_AGE_TICKS = 5 };

typedef struct brawl {
    world *world;
    rng random;
    lockon_claim past_claims[PLAYERS][CLAIM_AGE_TICKS];
    uint32_t hits[MAX_WEAPONS]; // or, of one that has no damage, its uses
    coverage used;
    uint64_t hash;
} brawl;

static command join(const settings *s, uint32_t index) {
    command c = {COMMAND_JOIN, index + 1, .join = {.name = "brawler", .team = COMMAND_ANY}};
    uint32_t class_index = index % s->class_count;
    while (!s->classes[class_index].playable) class_index = (class_index + 1) % s->class_count;
    c.join.class_index = (int32_t)class_index;
    for (uint32_t slot = 0; slot < WEAPONS_EACH; slot++)
        c.join.loadout[c.join.loadout_count++] =
            (uint8_t)((index * WEAPONS_EACH + slot) % s->weapon_count);
    return c;
}

// The way to the nearest actor that the weapon is for.
static vec3 towards_mark(const world *w, const lockon_actor *self, bool heals) {
    vec3 nearest = vec3_scale(self->aim, 1000);
    size_t count;
    const lockon_actor *actors = world_actors(w, &count);
    for (const lockon_actor *other = actors; other < actors + count; other++) {
        if (other->id == self->id || other->action == LOCKON_ACTION_DEAD ||
            (other->team == self->team) != heals)
            continue;
        vec3 offset = vec3_sub(other->position, self->position);
        offset.y -= self->eye;
        if (vec3_length_squared(offset) < vec3_length_squared(nearest)) nearest = offset;
    }
    return nearest;
}

static uint32_t random_press(rng *r) {
    static const uint32_t buttons[] = {
        LOCKON_BUTTON_ATTACK,     LOCKON_BUTTON_ATTACK,      LOCKON_BUTTON_ATTACK,
        LOCKON_BUTTON_ATTACK,     LOCKON_BUTTON_LOCK,        LOCKON_BUTTON_UNLOCK,
        LOCKON_BUTTON_CYCLE_LEFT, LOCKON_BUTTON_CYCLE_RIGHT, LOCKON_BUTTON_JUMP,
        LOCKON_BUTTON_DODGE,      LOCKON_BUTTON_PARRY,       LOCKON_BUTTON_RELOAD};
    uint32_t draw = rng_below(r, 100);
    return draw < sizeof buttons / sizeof *buttons ? buttons[draw] : 0;
}

static command play_input(brawl *b, uint32_t index) {
    command c = {.type = COMMAND_INPUT, .player_id = index + 1};
    const lockon_actor *self =
        world_find_actor(b->world, world_find_player(b->world, c.player_id)->actor_id);
    if (!self) return c;
    lockon_tick tick = world_next_tick(b->world);
    uint32_t second = (uint32_t)(tick / 60) + index;
    static const uint32_t holds[] = {0, LOCKON_BUTTON_BOOST | LOCKON_BUTTON_JUMP, 0,
                                     LOCKON_BUTTON_BLOCK, LOCKON_BUTTON_PRECISION};

    lockon_input *input = &c.input.input;
    bool heals = world_settings(b->world)->weapons[self->weapon].damage < 0;
    input->aim = vec3_unit_or(towards_mark(b->world, self, heals), self->aim);
    input->move = vec3_lerp(input->aim, rng_direction(&b->random), 0.3f);
    input->pressed = random_press(&b->random);
    input->held = holds[second % (sizeof holds / sizeof *holds)];
    input->weapon = second / 3 % WEAPONS_EACH;

    // Claims are as late as a remote player's, so that they rewind.
    lockon_claim *past = &b->past_claims[index][tick % CLAIM_AGE_TICKS];
    c.input.claim = *past;
    c.input.window_ticks = 2 * CLAIM_AGE_TICKS;
    *past = (lockon_claim){self->lock.target_id,
                           self->lock.switch_seq,
                           tick - 1,
                           tick - 2,
                           .view_fraction = rng_unit(&b->random),
                           .mark_seq = self->mark_seq};
    return c;
}

static bool shows_weapon_at_work(const settings *s, const lockon_event *e) {
    if (e->weapon >= s->weapon_count) return false;
    if (s->weapons[e->weapon].damage != 0) return e->type == LOCKON_EVENT_DAMAGE && e->amount != 0;
    return e->type == LOCKON_EVENT_ATTACK && e->verdict == LOCKON_VERDICT_OK;
}

static void note_tick(brawl *b) {
    b->hash = hash_u64(b->hash, world_hash(b->world));
    size_t count;
    const lockon_event *events = world_events(b->world, &count);
    for (const lockon_event *e = events; e < events + count; e++) {
        b->hash = hash_u64(hash_u64(hash_u64(b->hash, e->type), e->actor_id), e->other_id);
        b->hash = hash_u64(hash_u64(b->hash, e->verdict), e->cause);
        b->hash = hash_vec3(hash_float(b->hash, e->amount), e->position);
        b->hash = hash_u64(hash_u64(hash_u64(b->hash, e->mark_seq), e->effect), e->object_id);
        b->hash = hash_float(hash_u64(b->hash, e->lock.break_reason), e->absorbed);
        if (shows_weapon_at_work(world_settings(b->world), e)) b->hits[e->weapon]++;
    }
    coverage_note(&b->used, b->world);
}

static bool play(brawl *b, const settings *s) {
    command commands[PLAYERS];
    for (int tick = 0; tick < TICKS; tick++) {
        for (uint32_t i = 0; i < PLAYERS; i++) commands[i] = tick ? play_input(b, i) : join(s, i);
        world_step(b->world, commands, PLAYERS);
        note_tick(b);
    }
    bool all_landed = true;
    for (uint32_t weapon = 0; weapon < s->weapon_count; weapon++) {
        if (b->hits[weapon]) continue;
        fprintf(stderr, "%s never landed\n", s->weapons[weapon].name);
        all_landed = false;
    }
    return coverage_is_whole(&b->used) && all_landed;
}

static bool read_frozen(const char *path, settings *s) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    bool whole = fread(s, sizeof *s, 1, file) == 1 && fgetc(file) == EOF;
    fclose(file);
    return whole;
}

// Fails unless every class that the server steers has its paths.
static navigation *read_navigation(const char *path, const settings *s, const map *m,
                                   lockon_error *error) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (file) fclose(file);
    navigation *n = navigation_decode(bytes, size, error);
    if (!n) return NULL;
    nav_walker walkers[MAX_CLASSES];
    bool whole = true;
    for (uint32_t i = walkers_steered(s, m, walkers); i-- > 0;) {
        const nav_mesh *mesh = navigation_find(n, walkers[i]);
        whole &= mesh && nav_walkers_equal(mesh->walker, walkers[i]);
    }
    if (whole) return n;
    error_set(error, "%s is for other classes; run tests/determinism --pin", path);
    navigation_release(n);
    return NULL;
}

int main(int argc, char **argv) {
    static settings s;
    if (argc != 3 || !read_frozen(argv[1], &s)) {
        fprintf(stderr,
                "usage: pinned_play FILE NAVIGATION, which pinned_freeze of this version wrote\n");
        return 2;
    }
    lockon_error error;
    map *level = map_create_builtin(&error);
    navigation *paths = level ? read_navigation(argv[2], &s, level, &error) : NULL;
    const world_plan plan = {&s,
                             level,
                             "pinned",
                             .seed = 1,
                             .player_capacity = PLAYERS,
                             .projectile_capacity = POOL,
                             .navigation = paths};
    brawl b = {.world = paths ? world_create(&plan, &error) : NULL, .hash = HASH_START};
    if (!b.world) fprintf(stderr, "%s\n", error.message);
    bool ok = b.world && play(&b, &s);
    if (ok) printf("simulation %d hash %016" PRIx64 "\n", SIMULATION_VERSION, b.hash);
    world_destroy(b.world);
    navigation_release(paths);
    map_destroy(level);
    return !ok;
}
