#include "panels.h"

#include "math/trig.h"

// ---- The training view

#define FRAMES_PER_S 60.f
#define CONE_RIM_M 9.f

static const char *const mode_names[] = {LOCKON_LOCK_MODES(LISTED_NAME)};
static const char *const phase_names[] = {LOCKON_LOCK_PHASES(LISTED_NAME)};
static const char *const action_names[] = {LOCKON_ACTIONS(LISTED_NAME)};

// A newer server may send a value past the list.
#define NAME_IN(names, value) ((size_t)(value) < SDL_arraysize(names) ? (names)[value] : "unknown")

// Each angle is measured in the aim's own frame, as the server does.
static vec3 cone_direction(vec3 aim, float right_deg, float up_deg) {
    const vec3 right = vec3_right_of(aim), local = vec3_from_angles(right_deg, up_deg);
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(aim, local.x), right, local.z),
                           vec3_cross(right, aim), local.y);
}

// The cone's cross-section nearby, and its outline on the ground out to the range.
static void draw_cone(const frame *f, const lockon_hud *hud, vec3 eye) {
    enum { STEPS = 12 };
    const float half_h = hud->cone_horizontal_deg / 2, half_v = hud->cone_vertical_deg / 2;
    const float rim_m = float_min(CONE_RIM_M, hud->range_m), yaw_deg = vec3_yaw(f->game->aim);
    const knot foot = {actor_above(f->game->self, 0.06f - f->game->self->height / 2), 0.04f, GREEN};
    for (int side = -1; side <= 1; side += 2) {
        knot across[STEPS + 1], upright[STEPS + 1], edge[2] = {foot, foot};
        for (int i = 0; i <= STEPS; i++) {
            const float along = 2.f * (float)i / STEPS - 1;
            const vec3 a = cone_direction(f->game->aim, along * half_h, (float)side * half_v);
            const vec3 b = cone_direction(f->game->aim, (float)side * half_h, along * half_v);
            across[i] = (knot){vec3_add_scaled(eye, a, rim_m), 0.035f, colour_faded(GREEN, 0.6f)};
            upright[i] = (knot){vec3_add_scaled(eye, b, rim_m), 0.035f, colour_faded(GREEN, 0.6f)};
        }
        mesh_strand(f->haze, f->lens.eye, across, STEPS + 1);
        mesh_strand(f->haze, f->lens.eye, upright, STEPS + 1);
        edge[1].position = vec3_add_scaled(
            foot.position, vec3_from_angles(yaw_deg + (float)side * half_h, 0), hud->range_m);
        edge[1].radius = 0.1f;
        mesh_strand(f->haze, f->lens.eye, edge, 2);
    }
    mesh_arc(f->haze, f->lens.eye, (knot){foot.position, 0.1f, GREEN}, hud->range_m, yaw_deg,
             2 * half_h);
}

// NULL if it is within the cone and the range.
static const char *exclusion(const lockon_hud *hud, vec3 aim, vec3 offset) {
    const vec3 right = vec3_right_of(aim);
    const vec3 local = {vec3_dot(offset, aim), vec3_dot(offset, vec3_cross(right, aim)),
                        vec3_dot(offset, right)};
    if (vec3_length(offset) > hud->range_m) return "out of range";
    if (fabsf(vec3_yaw(local)) > hud->cone_horizontal_deg / 2 ||
        fabsf(vec3_pitch(local)) > hud->cone_vertical_deg / 2)
        return "out of cone";
    return NULL;
}

static void draw_score(const frame *f, const lockon_hud *hud, vec3 eye, const lockon_actor *a) {
    spot at;
    if (!lens_project(&f->lens, actor_above(a, -a->height / 2), &at)) return;
    at.y += a == f->game->target ? reticle_radius(f) : 14;
    const vec3 offset = vec3_sub(a->position, eye), aim = f->game->aim;
    const char *excluded = exclusion(hud, aim, offset);
    if (!excluded && !game_sees(f->game, eye, a->position)) excluded = "hidden";
    const bool covered = lockon_client_cast(f->game->client, eye, offset, 0, SOLID_SURFACES) < 1;
    if (excluded) {
        canvas_text(f->canvas, at, CENTRED(TEXT_SMALL, GREY), "%s", excluded);
        return;
    }
    const float distance =
        hud->distance_weight * float_min(1, hud->near_distance_m / (vec3_length(offset) + 1e-6f));
    const float facing =
        hud->facing_weight * float_max(vec3_dot(aim, vec3_unit_or(offset, aim)), 0);
    canvas_text(f->canvas, at, CENTRED(TEXT_BODY, GREEN), "%.2f%s", distance + facing,
                covered ? " in cover" : "");
}

static void draw_frozen_point(const frame *f, const visual *e) {
    spot at;
    if (!lens_project(&f->lens, e->to, &at)) return;
    for (int i = 0; i < 4; i++)
        canvas_line(f->canvas, spot_towards(at, 90 * (float)i, 12),
                    spot_towards(at, 90 * (float)(i + 1), 12), 2, GREEN);
    canvas_text(f->canvas, (spot){at.x - 18, at.y}, RIGHT(TEXT_SMALL, GREEN), "snapshot");
}

static void draw_frame_data(const frame *f, const lockon_weapon *w, box b) {
    const float scale = FRAMES_PER_S / (float)f->game->status->tick_rate;
    const struct {
        const char *name;
        float frames;
        colour colour;
    } parts[] = {{"startup", scale * (float)w->startup_ticks, GREEN},
                 {"recovery", scale * (float)w->recovery_ticks, FRIEND},
                 {"cooldown", scale * (float)w->cooldown_ticks, GOLD}};
    const float longest = float_max(float_max(parts[0].frames, parts[1].frames), parts[2].frames);
    for (int i = 0; i < 3; i++) {
        const float y = b.y + 19 * (float)i;
        canvas_text(f->canvas, (spot){b.x, y}, LEFT(TEXT_SMALL, GREY), "%s", parts[i].name);
        canvas_bar(f->canvas, (box){b.x + 76, y - 3, b.width - 160, 6},
                   parts[i].frames / float_max(longest, 30), parts[i].colour);
        canvas_text(f->canvas, (spot){b.x + b.width, y}, RIGHT(TEXT_SMALL, WHITE), "%.0f frames",
                    parts[i].frames);
    }
}

static void draw_panel(const frame *f, const lockon_hud *hud) {
    const lockon_actor *self = f->game->self;
    const lockon_lock *lock = &self->lock;
    const lockon_weapon *weapon = game_weapon(f->game);
    sheet s = sheet_begin(f->canvas, (box){20, 20, 290, 280}, "Training");
    sheet_row(&s, "cone", "%.0f° × %.0f°, %.0f m", hud->cone_horizontal_deg, hud->cone_vertical_deg,
              hud->range_m);
    sheet_row(&s, "scores", "distance + facing");
    sheet_row(&s, "lock", "%s, %s", NAME_IN(mode_names, lock->mode),
              NAME_IN(phase_names, lock->phase));
    sheet_row(&s, "lockTargetId", "%u", lock->target_id);
    sheet_row(&s, "switchSeq", "%u", lock->switch_seq);
    sheet_row(&s, "lockBreakReason", "%s", lockon_break_reason_name(lock->break_reason));
    sheet_row(&s, "last verdict", "%s", lockon_verdict_name(f->feedback->verdict));
    sheet_row(&s, "action", "%s", NAME_IN(action_names, self->action));
    if (!weapon) return;
    sheet_row(&s, "damage, range", "%.0f, %.0f m", weapon->damage, weapon->range_m);
    draw_frame_data(f, weapon, s.rest);
}

void training_view_draw(const frame *f) {
    const game *g = f->game;
    if (!g->self || game_is_watching(g)) return;
    const lockon_hud *hud = lockon_client_hud(g->client);
    const vec3 eye = actor_above(g->self, g->self->eye);
    draw_cone(f, hud, eye);
    const lockon_actor *a;
    for (size_t i = 0; (a = lockon_client_actor(g->client, i)); i++)
        if (a == g->target ||
            (a->action != LOCKON_ACTION_DEAD && !game_is_friend(g, a->player_id, a->team)))
            draw_score(f, hud, eye, a);
    for (const visual *e = f->feedback->visuals; e < f->feedback->visuals + MAX_VISUALS; e++)
        if (e->kind == VISUAL_SNAPSHOT && visual_progress(e) >= 0) draw_frozen_point(f, e);
    draw_panel(f, hud);
}

// ---- The network view

enum { SAMPLE_US = 100000, RATE_SAMPLES = 20 };

// Or the oldest that there is.
static const network_sample *sample_ago(const network_history *h, size_t ago) {
    return &h->samples[(h->count > ago ? h->count - 1 - ago : 0) % NETWORK_SAMPLES];
}

void network_history_note(network_history *h, const lockon_client_status *status, int64_t now_us) {
    h->frames++;
    if (h->count == 0 || now_us - sample_ago(h, 0)->at_us >= SAMPLE_US)
        h->samples[h->count++ % NETWORK_SAMPLES] = (network_sample){*status, now_us, h->frames};
}

static float lost_share(const lockon_client_status *then, const lockon_client_status *now) {
    const float expected = (float)(now->snapshots_expected - then->snapshots_expected);
    const float received = (float)(now->snapshots_received - then->snapshots_received);
    return expected > received ? 1 - received / expected : 0;
}

// Red where a snapshot was lost.
static void draw_graph(const frame *f, const network_history *h, box b) {
    float top_ms = 50;
    for (size_t i = 0; i < NETWORK_SAMPLES; i++)
        top_ms = float_max(top_ms, sample_ago(h, i)->status.round_trip_ms);
    canvas_fill(f->canvas, b, colour_faded(BLACK, 0.4f));
    const float pitch = b.width / (NETWORK_SAMPLES - 1);
    for (size_t i = 0; i + 1 < NETWORK_SAMPLES && i < h->count; i++) {
        const lockon_client_status *s = &sample_ago(h, i)->status;
        const float height = 1 + (b.height - 1) * s->round_trip_ms / top_ms;
        canvas_fill(
            f->canvas,
            (box){b.x + b.width - pitch * (float)(i + 1), b.y + b.height - height, pitch, height},
            lost_share(&sample_ago(h, i + 1)->status, s) > 0 ? RED : GREEN);
    }
    canvas_text(f->canvas, (spot){b.x + 4, b.y + 10}, LEFT(TEXT_SMALL, GREY), "%.0f ms", top_ms);
}

void network_view_draw(const frame *f, const network_history *h) {
    const network_sample *newest = sample_ago(h, 0), *oldest = sample_ago(h, RATE_SAMPLES);
    const lockon_client_status *now = &newest->status, *then = &oldest->status;
    const float span_s = (float)(newest->at_us - oldest->at_us + 1) / 1e6f;
    sheet s = sheet_begin(f->canvas, (box){f->lens.width - 270, 134, 250, 260}, "Network");
    sheet_row(&s, "round trip", "%.0f ms", now->round_trip_ms);
    sheet_row(&s, "jitter", "%.1f ms", now->jitter_ms);
    sheet_row(&s, "view delay", "%.0f ms", now->view_delay_ms);
    sheet_row(&s, "snapshots lost", "%.1f%%", 100 * lost_share(then, now));
    sheet_row(&s, "down, up", "%.1f, %.1f kB/s",
              (float)(now->bytes_received - then->bytes_received) / span_s / 1000,
              (float)(now->bytes_sent - then->bytes_sent) / span_s / 1000);
    sheet_row(&s, "corrections", "%llu, last %.2f m", (unsigned long long)now->corrections,
              now->correction_m);
    sheet_row(&s, "tick", "%lld at %u Hz", (long long)now->tick, now->tick_rate);
    sheet_row(&s, "frames a second", "%.0f", (float)(newest->frames - oldest->frames) / span_s);
    draw_graph(f, h, s.rest);
}
