#include "menu.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

const char *const menu_row_names[] = {MENU_ROWS(LISTED_NAME)};

typedef enum command { NOTHING, TOGGLE, UP, DOWN, LESS, MORE, CHOOSE, TRAINING, NETWORK } command;

static command key_command(SDL_Scancode key) {
    switch (key) {
    case SDL_SCANCODE_ESCAPE: return TOGGLE;
    case SDL_SCANCODE_UP: return UP;
    case SDL_SCANCODE_DOWN: return DOWN;
    case SDL_SCANCODE_LEFT: return LESS;
    case SDL_SCANCODE_RIGHT: return MORE;
    case SDL_SCANCODE_RETURN: return CHOOSE;
    case SDL_SCANCODE_F2: return TRAINING;
    case SDL_SCANCODE_F3: return NETWORK;
    default: return NOTHING;
    }
}

static command pad_command(Uint8 button, bool open) {
    switch (button) {
    case SDL_CONTROLLER_BUTTON_START: return TOGGLE;
    case SDL_CONTROLLER_BUTTON_B: return open ? TOGGLE : NOTHING;
    case SDL_CONTROLLER_BUTTON_DPAD_UP: return UP;
    case SDL_CONTROLLER_BUTTON_DPAD_DOWN: return DOWN;
    case SDL_CONTROLLER_BUTTON_DPAD_LEFT: return LESS;
    case SDL_CONTROLLER_BUTTON_DPAD_RIGHT: return MORE;
    case SDL_CONTROLLER_BUTTON_A: return CHOOSE;
    default: return NOTHING;
    }
}

static int wrapped(int value, int count) {
    return (value + count) % count;
}

// The next of `count` multiples of `unit` from `least`, round and round.
static float stepped(float value, int step, float least, float unit, int count) {
    return least + unit * (float)wrapped((int)lroundf((value - least) / unit) + step, count);
}

static void step_dead_zone(float *share, int step) {
    const float unit = 0.05f;
    *share = stepped(*share, step, 0, unit, 1 + (int)lround(MAX_DEAD_ZONE / unit));
}

static void step_class(settings *s, lockon_client *client, int step) {
    int count = 0, current = step > 0 ? -1 : 0;
    for (const char *name; (name = lockon_client_class_name(client, count)); count++)
        if (strcmp(name, s->class_name) == 0) current = count;
    // Those of the server's own enemies are refused.
    for (int tried = 0; tried < count; tried++) {
        current = wrapped(current + step, count);
        const char *name = lockon_client_class_name(client, current);
        if (!lockon_client_choose(client, NULL, 0, name)) continue;
        text_copy(s->class_name, sizeof s->class_name, name);
        return;
    }
}

static void change(menu_row row, settings *s, lockon_client *client, int step) {
    device_settings *d = &s->devices[s->device];
    switch (row) {
    case MENU_HARD_LOCK: d->hard_lock = wrapped((int)d->hard_lock + step, LOCK_STYLE_COUNT); break;
    case MENU_ASSIST: d->assist = stepped(d->assist, step, 0, 0.25f, 5); break;
    case MENU_LARGE_RETICLE: d->large_reticle ^= true; break;
    case MENU_LOOK_SPEED:
        d->look_speed = stepped(d->look_speed, step, MIN_LOOK_SPEED, 0.25f, 12);
        break;
    case MENU_INVERT_LOOK: d->invert_look ^= true; break;
    case MENU_MOVE_DEAD_ZONE: step_dead_zone(&s->move_dead_zone, step); break;
    case MENU_LOOK_DEAD_ZONE: step_dead_zone(&s->look_dead_zone, step); break;
    case MENU_TRIGGER_DEAD_ZONE: step_dead_zone(&s->trigger_dead_zone, step); break;
    case MENU_CLASS: step_class(s, client, step); break;
    case MENU_TRAINING_VIEW: s->training_view ^= true; break;
    case MENU_NETWORK_VIEW: s->network_view ^= true; break;
    case MENU_SOUND: s->muted ^= true; break;
    default: break;
    }
}

static void obey(menu *m, settings *s, lockon_client *client, command c) {
    if (c == UP || c == DOWN) m->row = wrapped((int)m->row + (c == UP ? -1 : 1), MENU_ROW_COUNT);
    if (c == LESS || c == MORE || c == CHOOSE) change(m->row, s, client, c == LESS ? -1 : 1);
    if (c == CHOOSE && m->row == MENU_RESUME) m->open = false;
    if (c == CHOOSE && m->row == MENU_QUIT) m->quit = true;
}

bool menu_take(menu *m, settings *s, lockon_client *client, const SDL_Event *event) {
    const bool was_open = m->open, by_pad = event->type == SDL_CONTROLLERBUTTONDOWN;
    command c = NOTHING;
    if (by_pad) c = pad_command(event->cbutton.button, m->open);
    if (event->type == SDL_KEYDOWN && !event->key.repeat)
        c = key_command(event->key.keysym.scancode);
    if (event->type == SDL_MOUSEBUTTONDOWN)
        c = event->button.button == SDL_BUTTON_RIGHT ? LESS : CHOOSE;
    if (c != NOTHING) s->device = by_pad ? LOCKON_DEVICE_GAMEPAD : LOCKON_DEVICE_MOUSE;

    if (c == TRAINING || c == NETWORK)
        change(c == TRAINING ? MENU_TRAINING_VIEW : MENU_NETWORK_VIEW, s, client, 1);
    else if (c == TOGGLE)
        *m = (menu){.open = !m->open, .trouble = m->trouble};
    else if (m->open)
        obey(m, s, client, c);
    return was_open || m->open;
}

bool menu_pointer_moved(menu *m, int x, int y) {
    if (!m->pointer_seen) m->pointer = (SDL_Point){x, y};
    m->pointer_seen = true;
    return x != m->pointer.x || y != m->pointer.y;
}

static const char *on_or_off(bool on) {
    return on ? "on" : "off";
}

static const char *percent(float share, char out[LOCKON_NAME_BYTES]) {
    snprintf(out, LOCKON_NAME_BYTES, "%.0f%%", 100 * share);
    return out;
}

const char *menu_value(const settings *s, menu_row row, char out[LOCKON_NAME_BYTES]) {
    const device_settings *d = settings_in_use(s);
    const char *text = "";
    switch (row) {
    case MENU_ASSIST: return percent(d->assist, out);
    case MENU_LOOK_SPEED: return percent(d->look_speed, out);
    case MENU_MOVE_DEAD_ZONE: return percent(s->move_dead_zone, out);
    case MENU_LOOK_DEAD_ZONE: return percent(s->look_dead_zone, out);
    case MENU_TRIGGER_DEAD_ZONE: return percent(s->trigger_dead_zone, out);
    case MENU_HARD_LOCK: text = lock_style_names[d->hard_lock]; break;
    case MENU_LARGE_RETICLE: text = on_or_off(d->large_reticle); break;
    case MENU_INVERT_LOOK: text = on_or_off(d->invert_look); break;
    case MENU_CLASS: text = *s->class_name ? s->class_name : "default"; break;
    case MENU_TRAINING_VIEW: text = on_or_off(s->training_view); break;
    case MENU_NETWORK_VIEW: text = on_or_off(s->network_view); break;
    case MENU_SOUND: text = on_or_off(!s->muted); break;
    default: break;
    }
    text_copy(out, LOCKON_NAME_BYTES, text);
    return out;
}
