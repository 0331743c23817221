#include "playback.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "script/script.h"

typedef struct performer {
    lockon_id actor_id; // its latest life, which a claim can name after it has left
    input_command input;
    bool left;
} performer;

typedef struct cue_state {
    // The actor's, at the tick that the cue's claim names.
    lockon_lock believed;
    uint32_t believed_mark_seq;
    bool done;
} cue_state;

struct playback {
    const scenario *scenario;
    world *world;
    script *script; // or NULL
    performer *performers;
    cue_state *cues;
    size_t first_pending;
    int32_t oldest_claim_ticks;
    command *commands;
    size_t command_count;
};

static command *add_command(playback *p, command_type type, size_t actor) {
    command *c = &p->commands[p->command_count++];
    *c = (command){.type = type, .player_id = (lockon_id)actor + 1};
    return c;
}

static void add_entrances(playback *p) {
    for (size_t i = 0; i < p->scenario->actor_count; i++) {
        const scenario_actor *a = &p->scenario->actors[i];
        join_command *join = &add_command(p, COMMAND_JOIN, i)->join;
        *join = (join_command){.team = (int32_t)a->team,
                               .class_index = a->class_index,
                               .loadout_count = a->loadout_count,
                               .preferences = a->preferences,
                               .posed = a->motion == MOTION_POSED};
        text_copy(join->name, sizeof join->name, a->name);
        memcpy(join->loadout, a->loadout, sizeof join->loadout);
        add_command(p, COMMAND_SET, i)->set = a->state;
    }
}

static void note_actor_ids(playback *p) {
    for (size_t i = 0; i < p->scenario->actor_count; i++) {
        const lockon_player *player = world_find_player(p->world, (lockon_id)i + 1);
        if (player && player->actor_id) p->performers[i].actor_id = player->actor_id;
    }
}

static world *empty_world(const scenario *s, lockon_error *error) {
    const world_plan plan = {.settings = &s->settings,
                             .map = s->map,
                             .navigation = s->navigation,
                             .match_id = "scenario",
                             .seed = s->seed,
                             .player_capacity = s->actor_count ? (uint32_t)s->actor_count : 1,
                             .projectile_capacity = s->projectile_capacity};
    return world_create(&plan, error);
}

static bool create_world(playback *p, lockon_error *error) {
    if (p->world) world_destroy(p->world);
    p->world = empty_world(p->scenario, error);
    return p->world != NULL;
}

// A claim in the first tick names an actor that has no id yet, so a rehearsal finds the ids.
static bool rehearse_entrances(playback *p, lockon_error *error) {
    add_entrances(p);
    world_step(p->world, p->commands, p->command_count);
    note_actor_ids(p);
    return create_world(p, error);
}

static void show_line(void *context, const char *text) {
    const playback *p = context;
    char safe[TEXT_PRINTABLE_BYTES(1024)];
    fflush(stdout);
    fprintf(stderr, "script, before tick %lld: %s\n", (long long)world_next_tick(p->world),
            text_printable(safe, sizeof safe, text));
}

static void show_message(void *context, const script_message *m) {
    const playback *p = context;
    const lockon_player *player = world_find_player(p->world, m->player_id);
    const char *to = player    ? player->name
                     : m->team ? settings_team_name(&p->scenario->settings, m->team)
                               : "all";
    char line[512];
    snprintf(line, sizeof line, "sends %s %zu bytes: %.*s", to, m->size, (int)m->size,
             (const char *)m->bytes);
    if (player || !m->player_id) show_line(context, line);
}

static bool start_script(playback *p, lockon_error *error) {
    const scenario *s = p->scenario;
    const script_host host = {p, .log = show_line, .fail = show_line, .send = show_message};
    return !s->script || (p->script = script_start(s->script, p->world, s->seed, &host, error));
}

bool playback_script_failed(const playback *p) {
    return p->script && script_has_failed(p->script);
}

playback *playback_create(const scenario *s, lockon_error *error) {
    playback *p = calloc(1, sizeof *p);
    if (p) {
        p->scenario = s;
        p->performers = calloc(s->actor_count + 1, sizeof *p->performers);
        p->cues = calloc(s->cue_count + 1, sizeof *p->cues);
        p->commands = calloc(3 * s->actor_count + 2 * s->cue_count + (s->script ? MAX_ORDERS : 1),
                             sizeof *p->commands);
    }
    bool ok = p && p->performers && p->cues && p->commands, early_claim = false;
    if (!ok) error_set(error, "out of memory");
    for (size_t i = 0; ok && i < s->cue_count; i++) {
        const cue *c = &s->cues[i];
        if (!c->has_claim) continue;
        early_claim |= c->tick == 0;
        if (c->claim.age_ticks >= p->oldest_claim_ticks)
            p->oldest_claim_ticks = c->claim.age_ticks + 1;
    }
    if (ok && create_world(p, error) && (!early_claim || rehearse_entrances(p, error)) &&
        start_script(p, error))
        return p;
    playback_destroy(p);
    return NULL;
}

void playback_destroy(playback *p) {
    if (!p) return;
    script_destroy(p->script);
    if (p->world) world_destroy(p->world);
    free(p->performers);
    free(p->cues);
    free(p->commands);
    free(p);
}

static void state_claim(playback *p, size_t index, lockon_tick tick, input_command *input) {
    const cue *c = &p->scenario->cues[index];
    const cue_claim *stated = &c->claim;
    input->claim_current = !stated->given && !stated->age_ticks;
    // Only maxRewind limits a claim, so the session's window is wide open.
    input->window_ticks = INT32_MAX;
    input->claim = (lockon_claim){.lock_target_id = p->cues[index].believed.target_id,
                                  .switch_seq = p->cues[index].believed.switch_seq,
                                  .mark_seq = p->cues[index].believed_mark_seq,
                                  .lock_tick = tick - stated->age_ticks,
                                  .view_tick = tick - stated->age_ticks};
    if (stated->given & CLAIM_SEQ) input->claim.switch_seq = stated->switch_seq;
    if (stated->given & CLAIM_MARK_SEQ) input->claim.mark_seq = stated->mark_seq;
    if (stated->given & CLAIM_TARGET)
        input->claim.lock_target_id =
            stated->target < 0 ? 0 : p->performers[stated->target].actor_id;
}

// Returns false if the cue must wait: one input holds one attack, with one weapon.
static bool play_cue(playback *p, size_t index, lockon_tick tick) {
    const cue *c = &p->scenario->cues[index];
    const scenario_actor *actor = &p->scenario->actors[c->actor];
    performer *who = &p->performers[c->actor];
    lockon_input *input = &who->input.input;
    if (who->left) return true;
    if (input->pressed & LOCKON_BUTTON_ATTACK && (c->action == CUE_ATTACK || c->given & CUE_WEAPON))
        return false;
    if (c->set.fields) {
        set_command *set = &add_command(p, COMMAND_SET, (size_t)c->actor)->set;
        *set = c->set;
        if (set->fields & SET_POSITION) set->fields |= SET_TELEPORT;
    }
    if (c->given & CUE_WEAPON) {
        const uint8_t *slot = memchr(actor->loadout, c->weapon, actor->loadout_count);
        input->weapon = (uint32_t)(slot - actor->loadout);
    }
    if (c->given & CUE_MOVE) input->move = c->controls.move;
    if (c->given & CUE_LOOK) input->look = c->controls.look;
    if (c->given & CUE_CAMERA) input->camera = c->controls.camera;
    if (c->given & CUE_HOLD) input->held = cue_held_buttons(c);
    input->pressed |= cue_action_button(c->action);
    if (c->action == CUE_ATTACK) state_claim(p, index, tick, &who->input);
    if (c->action == CUE_LEAVE) {
        add_command(p, COMMAND_LEAVE, (size_t)c->actor);
        who->left = true;
    }
    return true;
}

static void note_believed_locks(playback *p, lockon_tick tick) {
    const scenario *s = p->scenario;
    for (size_t i = p->first_pending;
         i < s->cue_count && s->cues[i].tick <= tick + p->oldest_claim_ticks; i++) {
        const cue *c = &s->cues[i];
        if (!c->has_claim || tick > c->tick - c->claim.age_ticks) continue;
        const lockon_actor *a = world_find_actor(p->world, p->performers[c->actor].actor_id);
        if (!a) continue;
        p->cues[i].believed = a->lock;
        p->cues[i].believed_mark_seq = a->mark_seq;
    }
}

bool playback_step(playback *p) {
    const scenario *s = p->scenario;
    lockon_tick tick = world_next_tick(p->world);
    if (tick >= s->duration_ticks) return false;
    p->command_count = p->script ? script_take_orders(p->script, p->commands) : 0;
    if (tick == 0) add_entrances(p);
    for (size_t i = p->first_pending; i < s->cue_count && s->cues[i].tick <= tick; i++)
        if (!p->cues[i].done) p->cues[i].done = play_cue(p, i, tick);
    while (p->cues[p->first_pending].done) p->first_pending++;
    for (size_t i = 0; i < s->actor_count; i++) {
        performer *who = &p->performers[i];
        if (!who->left) add_command(p, COMMAND_INPUT, i)->input = who->input;
        who->input.input.pressed = 0;
    }
    world_step(p->world, p->commands, p->command_count);
    note_actor_ids(p);
    note_believed_locks(p, tick);
    if (p->script) script_follow(p->script);
    return true;
}

const world *playback_world(const playback *p) {
    return p->world;
}

world *playback_fork(const playback *p, lockon_error *error) {
    world *w = empty_world(p->scenario, error);
    if (w) world_copy(w, p->world);
    return w;
}
