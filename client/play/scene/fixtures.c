#include "fixtures.h"

#include "game/words.h"
#include "math/trig.h"

enum { MAX_LABELS = 16, RING_POINTS = 48 };

#define LABEL_RANGE_M 40.f // but a zone's name shows from anywhere, and through walls
#define LABEL_WIDTH 150.f
#define CURTAIN_M 1.4f

// ---- Names

typedef struct labels {
    spot taken[MAX_LABELS];
    size_t count;
} labels;

// False if it is off the screen, or would cover an earlier one.
static bool place_label(const frame *f, labels *l, vec3 position, spot *at) {
    if (l->count == MAX_LABELS || !lens_project(&f->lens, position, at)) return false;
    for (const spot *other = l->taken; other < l->taken + l->count; other++)
        if (fabsf(other->x - at->x) < 0.6f * LABEL_WIDTH && fabsf(other->y - at->y) < 18)
            return false;
    l->taken[l->count++] = *at;
    return true;
}

static bool is_in_plain_sight(const frame *f, vec3 position) {
    return vec3_distance(position, f->lens.eye) < LABEL_RANGE_M &&
           game_sees(f->game, f->lens.eye, position);
}

static void draw_name(const frame *f, const lockon_object *o, spot at, colour c) {
    char name[WORDS_BYTES];
    canvas_text(f->canvas, at, STYLE(TEXT_SMALL, c, ALIGN_CENTRE, LABEL_WIDTH), "%s",
                words_of_name(lockon_client_object_name(f->game->client, o->object), name));
}

// ---- Zones

static bool is_box(const lockon_object *o) {
    return o->size.x > 0;
}

static bool holds(const lockon_object *zone, vec3 point) {
    const vec3 gap = vec3_sub(point, zone->position), half = vec3_scale(zone->size, 0.5f);
    if (!is_box(zone)) return vec3_length(gap) <= zone->radius;
    return fabsf(gap.x) <= half.x && fabsf(gap.y) <= half.y && fabsf(gap.z) <= half.z;
}

// By who is in it, of those whom the player is sent.
static colour zone_colour(const game *g, const lockon_object *zone) {
    bool friends = false, foes = false;
    const lockon_actor *a;
    for (size_t i = 0; (a = lockon_client_actor(g->client, i)); i++) {
        if (a->action == LOCKON_ACTION_DEAD || !holds(zone, a->position)) continue;
        *(game_is_friend(g, a->player_id, a->team) ? &friends : &foes) = true;
    }
    return friends && foes ? GOLD : friends ? FRIEND : foes ? FOE : WHITE;
}

// Where it meets the floor, or else a ball's waist or a box's bottom. Returns the count of points.
static size_t zone_edge(const game *g, const lockon_object *zone, vec3 points[RING_POINTS]) {
    const float reach_m = is_box(zone) ? zone->size.y / 2 : zone->radius;
    vec3 foot = game_ray_end(g, zone->position, (vec3){0, -1, 0}, reach_m);
    if (!is_box(zone) && zone->position.y - foot.y > 0.9f * reach_m) foot = zone->position;
    const float depth_m = zone->position.y - foot.y;
    foot.y += 0.05f;
    if (is_box(zone)) {
        for (int i = 0; i < 4; i++)
            points[i] = vec3_add(foot, (vec3){zone->size.x * (i == 1 || i == 2 ? 0.5f : -0.5f), 0,
                                              zone->size.z * (i >= 2 ? 0.5f : -0.5f)});
        return 4;
    }
    const float radius = sqrtf(reach_m * reach_m - depth_m * depth_m);
    for (int i = 0; i < RING_POINTS; i++)
        points[i] =
            vec3_add_scaled(foot, vec3_from_angles(360.f * (float)i / RING_POINTS, 0), radius);
    return RING_POINTS;
}

static void draw_line(const frame *f, vec3 from, vec3 to, colour c) {
    const knot ends[] = {{from, 0.04f + 0.002f * vec3_distance(from, f->lens.eye), c},
                         {to, 0.04f + 0.002f * vec3_distance(to, f->lens.eye), c}};
    mesh_strand(f->haze, f->lens.eye, ends, 2);
}

static void draw_zone(const frame *f, const lockon_object *zone, labels *l) {
    const colour c = zone_colour(f->game, zone), veil = colour_faded(c, 0.25f);
    const vec3 up = {0, CURTAIN_M, 0};
    vec3 edge[RING_POINTS];
    const size_t count = zone_edge(f->game, zone, edge);
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        mesh_quad(f->haze, (vertex){edge[last], {0, 0, 0}, veil},
                  (vertex){edge[i], {0, 0, 0}, veil},
                  (vertex){vec3_add(edge[i], up), {0, 1, 0}, veil},
                  (vertex){vec3_add(edge[last], up), {0, 1, 0}, veil});
        draw_line(f, edge[last], edge[i], c);
    }
    const lockon_actor *self = f->game->self;
    spot at;
    if (!place_label(f, l, (vec3){zone->position.x, edge[0].y + 3.5f, zone->position.z}, &at))
        return;
    draw_name(f, zone, at, c);
    if (self && !holds(zone, self->position))
        canvas_text(f->canvas, (spot){at.x, at.y + 15}, CENTRED(TEXT_SMALL, GREY), "%.0f m",
                    vec3_distance(self->position, zone->position));
}

// ---- Barriers and pickups

static vec3 box_corner(const lockon_object *o, int bits) {
    return vec3_add(o->position, (vec3){o->size.x * ((float)(bits & 1) - 0.5f),
                                        o->size.y * ((float)(bits >> 1 & 1) - 0.5f),
                                        o->size.z * ((float)(bits >> 2) - 0.5f)});
}

// Its bright edges tell it from the map's walls. One that can be broken reddens as it wears.
static void draw_barrier(const frame *f, const lockon_object *o, labels *l) {
    const float share = o->full_health > 0 ? o->health / o->full_health : 1;
    const colour c = colour_mixed(RED, LIME, share);
    mesh_block(f->figures, o->position, (vec3){1, 0, 0}, vec3_scale(o->size, 0.5f),
               colour_mixed(c, SKY, 0.65f));
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 1; axis < 8; axis <<= 1)
            if (!(corner & axis))
                draw_line(f, box_corner(o, corner), box_corner(o, corner | axis), c);

    // On the side that faces the eye.
    const vec3 back = vec3_sub(f->lens.eye, o->position), half = vec3_scale(o->size, 0.5f);
    const float out =
        float_max(float_max(fabsf(back.x) / (half.x + 0.2f), 1),
                  float_max(fabsf(back.y) / (half.y + 0.2f), fabsf(back.z) / (half.z + 0.2f)));
    const vec3 face = vec3_add_scaled(o->position, back, 1 / out);
    spot at;
    if (!is_in_plain_sight(f, face) || !place_label(f, l, face, &at)) return;
    draw_name(f, o, at, WHITE);
    if (o->full_health > 0) canvas_bar(f->canvas, (box){at.x - 28, at.y + 11, 56, 5}, share, c);
}

static void draw_pickup(const frame *f, const lockon_object *o, labels *l) {
    const vec3 centre = vec3_add(o->position, (vec3){0, 0.08f * trig_sin(180 * f->time_s), 0});
    const vec3 above = vec3_add(o->position, (vec3){0, 0.8f, 0});
    mesh_block(f->figures, centre, vec3_from_angles(90 * f->time_s, 30),
               (vec3){0.22f, 0.22f, 0.22f}, GREEN);
    frame_glow(f, centre, 0.9f, colour_faded(GREEN, 0.45f));
    spot at;
    if (is_in_plain_sight(f, o->position) && place_label(f, l, above, &at))
        draw_name(f, o, at, GREEN);
}

void fixtures_draw(const frame *f) {
    labels l = {0};
    const lockon_object *o;
    for (size_t i = 0; (o = lockon_client_object(f->game->client, i)); i++)
        if (o->kind == LOCKON_OBJECT_ZONE) draw_zone(f, o, &l);
    for (size_t i = 0; (o = lockon_client_object(f->game->client, i)); i++) {
        if (o->kind == LOCKON_OBJECT_BARRIER) draw_barrier(f, o, &l);
        if (o->kind == LOCKON_OBJECT_PICKUP) draw_pickup(f, o, &l);
    }
}
