#include "window.h"

#include "graphics/gpu.h"
#include "math/trig.h"
#include "scene/entities.h"
#include "scene/hud.h"
#include "scene/level.h"
#include "scene/objects.h"
#include "scene/panels.h"
#include "scene/reticle.h"
#include "scene/screens.h"

struct window {
    SDL_Window *sdl;
    SDL_GLContext context;
    gpu gpu;
    lens lens;
    mesh figures, haze;
    canvas canvas;
    level level;
    trails trails;
    network_history network;
};

static bool start_video(lockon_error *error) {
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return error_fail(error, "there is no display to open a window on: %s", SDL_GetError());
    // SDL falls back on drivers that show nothing.
    const char *driver = SDL_GetCurrentVideoDriver();
    if (SDL_getenv("SDL_VIDEODRIVER") ||
        (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0))
        return true;
    return error_fail(error, "there is no display to open a window on; is DISPLAY set?");
}

static void close_window(window *w) {
    if (w->context) SDL_GL_DeleteContext(w->context);
    if (w->sdl) SDL_DestroyWindow(w->sdl);
    w->context = NULL;
    w->sdl = NULL;
}

static bool create_window(window *w, int width_px, int height_px, int samples) {
    close_window(w);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
    w->sdl = SDL_CreateWindow("Lockon", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width_px,
                              height_px,
                              SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                                  (width_px ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP));
    if (w->sdl) w->context = SDL_GL_CreateContext(w->sdl);
    return w->context;
}

static bool start(window *w, int width_px, int height_px, lockon_error *error) {
    if (!start_video(error)) return false;
    // Smoothed edges cost a software renderer most of its frames.
    bool smooth = create_window(w, width_px, height_px, 4) && !gpu_is_software();
    if (!smooth && !create_window(w, width_px, height_px, 0))
        return error_fail(error, "cannot open a window with OpenGL: %s", SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput();
    w->canvas.font = font_open(error);
    return w->canvas.font && gpu_start(&w->gpu, error);
}

window *window_open(int width_px, int height_px, lockon_error *error) {
    window *w = calloc(1, sizeof *w);
    if (!w) {
        error_set(error, "out of memory");
        return NULL;
    }
    if (start(w, width_px, height_px, error)) return w;
    window_close(w);
    return NULL;
}

void window_close(window *w) {
    level_free(&w->level);
    mesh_free(&w->figures);
    mesh_free(&w->haze);
    mesh_free(&w->canvas.mesh);
    font_close(w->canvas.font);
    close_window(w);
    free(w);
}

void window_forget_game(window *w) {
    level_clear(&w->level);
    memset(&w->trails, 0, sizeof w->trails);
    memset(&w->network, 0, sizeof w->network);
}

static void compose(window *w, const scene *s, const frame *f) {
    if (s->game.status->state != LOCKON_CLIENT_ACTIVE) {
        screen_draw_connection(f, s->address);
        return;
    }
    objects_draw(f);
    figures_draw(f);
    missiles_draw(f, &w->trails);
    if (s->menu.open) {
        screen_draw_menu(f, &s->menu);
        return;
    }
    reticle_draw(f);
    if (s->settings.training_view) training_view_draw(f);
    if (s->settings.network_view) network_view_draw(f, &w->network);
    hud_draw(f);
}

static void paint_all(window *w) {
    gpu_draw(&w->gpu, PAINT_LEVEL, &w->lens, &w->level.solid);
    gpu_draw(&w->gpu, PAINT_CREASE, &w->lens, &w->level.creases);
    gpu_draw(&w->gpu, PAINT_FIGURE, &w->lens, &w->figures);
    gpu_draw(&w->gpu, PAINT_HAZE, &w->lens, &w->level.volumes);
    gpu_draw(&w->gpu, PAINT_HAZE, &w->lens, &w->haze);
    gpu_draw(&w->gpu, PAINT_CANVAS, &w->lens, &w->canvas.mesh);
    mesh_clear(&w->figures);
    mesh_clear(&w->haze);
    mesh_clear(&w->canvas.mesh);
}

static void set_title(const window *w, const scene *s) {
    const lockon_client_status *status = s->game.status;
    char title[sizeof(lockon_error)];
    SDL_snprintf(title, sizeof title, "Lockon: %s", *status->cause ? status->cause : s->address);
    if (strcmp(title, SDL_GetWindowTitle(w->sdl)) != 0) SDL_SetWindowTitle(w->sdl, title);
}

void window_show(window *w, const scene *s, int64_t now_us, float elapsed_s) {
    const bool active = s->game.status->state == LOCKON_CLIENT_ACTIVE;
    int width_px, height_px;
    SDL_GL_GetDrawableSize(w->sdl, &width_px, &height_px);
    w->lens = lens_make(&s->game.view, s->game.zoom, width_px, height_px);
    w->canvas.pixels_per_point = w->lens.pixels_per_point;
    level_update(&w->level, s->game.client);
    if (active) network_history_note(&w->network, s->game.status, now_us);
    compose(w, s,
            &(frame){.game = &s->game,
                     .settings = &s->settings,
                     .feedback = &s->feedback,
                     .lens = w->lens,
                     .elapsed_s = elapsed_s,
                     .time_s = (float)(now_us % 600000000) / 1e6f,
                     .beat = 0.5f + 0.5f * trig_sin(360 * (float)(now_us % 500000) / 500000),
                     .figures = &w->figures,
                     .haze = &w->haze,
                     .canvas = &w->canvas});
    gpu_clear(width_px, height_px);
    paint_all(w);
    SDL_GL_SwapWindow(w->sdl);
    set_title(w, s);
    SDL_SetRelativeMouseMode(active && !s->menu.open);
}

int64_t window_frame_us(const window *w) {
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(w->sdl), &mode);
    return 900000 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

menu_row window_menu_row_at(const window *w, int x, int y) {
    int width, height;
    SDL_GetWindowSize(w->sdl, &width, &height);
    const float scale = w->lens.width / (float)width;
    return screen_menu_row_at(&w->lens, (spot){(float)x * scale, (float)y * scale});
}
