// The calls that queue a command. A world ignores a bad one, so each is checked here, where the
// caller can be told.
#include "base/text.h"
#include "embed.h"

#define SAME(public, private) ((int)(public) == (int)(private))
_Static_assert(SAME(LOCKON_CHANGE_POSITION, SET_POSITION) &&
                   SAME(LOCKON_CHANGE_TELEPORT, SET_TELEPORT) &&
                   SAME(LOCKON_CHANGE_VELOCITY, SET_VELOCITY) && SAME(LOCKON_CHANGE_AIM, SET_AIM) &&
                   SAME(LOCKON_CHANGE_FLAGS, SET_FLAGS) && SAME(LOCKON_CHANGE_THREAT, SET_THREAT) &&
                   SAME(LOCKON_CHANGE_HEALTH, SET_HEALTH) &&
                   SAME(LOCKON_CHANGE_FULL_HEALTH, SET_FULL_HEALTH) &&
                   SAME(LOCKON_CHANGE_BODY, SET_BODY) && SAME(LOCKON_CHANGE_TIER, SET_TIER) &&
                   SAME(LOCKON_CHANGE_TEAM, SET_TEAM) && SAME(LOCKON_CHANGE_CLASS, SET_CLASS) &&
                   SAME(LOCKON_CHANGE_LOADOUT, SET_LOADOUT) && SAME(LOCKON_CHANGE_AMMO, SET_AMMO),
               "lockon_sim_set passes the bits on");
_Static_assert(SAME(LOCKON_SIM_START, MATCH_START) && SAME(LOCKON_SIM_PAUSE, MATCH_PAUSE) &&
                   SAME(LOCKON_SIM_RESUME, MATCH_RESUME) &&
                   SAME(LOCKON_SIM_RESTART_ROUND, MATCH_RESTART_ROUND) &&
                   SAME(LOCKON_SIM_END, MATCH_END),
               "lockon_sim_control passes the value on");

static bool enqueue(lockon_sim *sim, const command *c, lockon_error *error) {
    const char *fault = command_fault(c);
    if (fault) return error_fail(error, "player %u: %s", c->player_id, fault);
    if (sim->command_count - sim->order_count == sim->command_capacity) {
        return error_fail(error, "past the limit of %zu commands for one step",
                          sim->command_capacity);
    }
    sim->commands[sim->command_count++] = *c;
    return true;
}

// Only lockon_sim_set reaches the simulation's own enemies.
static bool is_present(const lockon_sim *sim, const command *c, lockon_error *error) {
    const roster_entry *m = roster_find(&sim->roster, c->player_id);
    if (m && m->present) return true;
    const lockon_player *player = world_find_player(sim->world, c->player_id);
    if (!player || !player->npc) return error_fail(error, "player %u has not joined", c->player_id);
    return c->type == COMMAND_SET ||
           error_fail(error, "player %u is run by the simulation", c->player_id);
}

static bool enqueue_for_player(lockon_sim *sim, const command *c, lockon_error *error) {
    return is_present(sim, c, error) && enqueue(sim, c, error);
}

static bool find_class(const lockon_sim *sim, const char *name, int32_t *index,
                       lockon_error *error) {
    const settings *s = world_settings(sim->world);
    *index = name ? settings_find_class(s, name) : COMMAND_ANY;
    if (!name || (*index >= 0 && s->classes[*index].playable)) return true;
    return error_fail(error, "there is no playable class called \"%s\"", name);
}

static bool has_seat_for(const lockon_sim *sim, lockon_id player_id, lockon_error *error) {
    const roster_entry *m = roster_find(&sim->roster, player_id);
    if (m && m->present) return error_fail(error, "player %u has already joined", player_id);
    uint32_t seats = sim->family->plan.player_capacity;
    if (m || sim->roster.count < seats) return true;
    return error_fail(error, "all %u seats are taken", seats);
}

bool lockon_sim_join(lockon_sim *sim, lockon_id player_id, const lockon_sim_join_options *options,
                     size_t size, lockon_error *error) {
    lockon_sim_join_options given;
    embed_read_struct(&given, sizeof given, options, size);
    command c = {COMMAND_JOIN, player_id, .join = {.team = COMMAND_ANY, .posed = !given.driven}};
    if (given.name && !(text_is_utf8(given.name, strlen(given.name)) &&
                        text_copy(c.join.name, sizeof c.join.name, given.name))) {
        return error_fail(error, "a name is at most %d bytes of UTF-8", LOCKON_NAME_BYTES - 1);
    }
    if (given.team) {
        c.join.team = settings_find_team(world_settings(sim->world), given.team);
        if (c.join.team < 0)
            return error_fail(error, "\"%s\" is not among match.teams", given.team);
    }
    if (!find_class(sim, given.class_name, &c.join.class_index, error) ||
        !has_seat_for(sim, player_id, error) || !enqueue(sim, &c, error))
        return false;
    roster_arrive(&sim->roster, player_id);
    return true;
}

bool lockon_sim_leave(lockon_sim *sim, lockon_id player_id, bool hold_seat, lockon_error *error) {
    bool held = hold_seat && world_settings(sim->world)->match.hold_seat_ticks;
    command c = {COMMAND_LEAVE, player_id, .leave = {held}};
    roster_entry *m = roster_find(&sim->roster, player_id);
    if (!m) return is_present(sim, &c, error); // for its account of why not
    if (!enqueue(sim, &c, error)) return false;
    m->present = false;
    if (!held) roster_remove(&sim->roster, m);
    return true;
}

bool lockon_sim_choose(lockon_sim *sim, lockon_id player_id, const lockon_preferences *preferences,
                       size_t size, const char *class_name, lockon_error *error) {
    command c = {.type = COMMAND_CHOOSE, .player_id = player_id};
    embed_read_struct(&c.choose.preferences, sizeof c.choose.preferences, preferences, size);
    return find_class(sim, class_name, &c.choose.class_index, error) &&
           enqueue_for_player(sim, &c, error);
}

static bool read_kit(const settings *s, const lockon_sim_change *given, set_command *set,
                     lockon_error *error) {
    if (given->fields & LOCKON_CHANGE_CLASS) {
        const char *name = given->class_name ? given->class_name : "";
        int index = settings_find_class(s, name);
        if (index < 0) return error_fail(error, "there is no class called \"%s\"", name);
        set->class_index = (uint32_t)index;
    }
    bool listed = given->fields & LOCKON_CHANGE_LOADOUT && given->loadout;
    for (size_t i = 0; listed && given->loadout[i]; i++) {
        int index = settings_find_weapon(s, given->loadout[i]);
        if (index < 0)
            return error_fail(error, "there is no weapon called \"%s\"", given->loadout[i]);
        if (i == MAX_LOADOUT)
            return error_fail(error, "a loadout has at most %d weapons", MAX_LOADOUT);
        set->loadout[set->loadout_count++] = (uint8_t)index;
    }
    return true;
}

bool lockon_sim_set(lockon_sim *sim, lockon_id player_id, const lockon_sim_change *change,
                    size_t size, lockon_error *error) {
    lockon_sim_change given;
    embed_read_struct(&given, sizeof given, change, size);
    if (given.fields >= 2 * LOCKON_CHANGE_AMMO)
        return error_fail(error, "`fields` holds a bit that this release does not know");
    set_command set = {
        .fields = given.fields,
        .position = given.position,
        .velocity = given.velocity,
        .aim = given.aim,
        .flags = given.flags,
        .team = given.team,
        .threat = given.threat,
        .health = given.health,
        .full_health = given.full_health,
        .radius = given.radius,
        .height = given.height,
        .eye = given.eye,
        .tier = given.tier,
        .ammo = given.ammo,
    };
    return read_kit(world_settings(sim->world), &given, &set, error) &&
           enqueue_for_player(sim, &(command){COMMAND_SET, player_id, .set = set}, error);
}

bool lockon_sim_input(lockon_sim *sim, lockon_id player_id, const lockon_input *input, size_t size,
                      lockon_error *error) {
    command c = {COMMAND_INPUT, player_id, .input = {.claim_current = true}};
    embed_read_struct(&c.input.input, sizeof c.input.input, input, size);
    return enqueue_for_player(sim, &c, error);
}

bool lockon_sim_remote_input(lockon_sim *sim, lockon_id player_id, const lockon_input *input,
                             size_t input_size, const lockon_claim *claim, size_t claim_size,
                             int32_t window_ticks, lockon_error *error) {
    command c = {COMMAND_INPUT, player_id, .input = {.window_ticks = window_ticks}};
    embed_read_struct(&c.input.input, sizeof c.input.input, input, input_size);
    embed_read_struct(&c.input.claim, sizeof c.input.claim, claim, claim_size);
    bool attacks = c.input.input.pressed & LOCKON_BUTTON_ATTACK;
    if (attacks && !claim)
        return error_fail(error, "player %u: an attack needs a claim", player_id);
    return enqueue_for_player(sim, &c, error);
}

bool lockon_sim_control(lockon_sim *sim, lockon_sim_order order, lockon_error *error) {
    if ((uint32_t)order > LOCKON_SIM_END) return error_fail(error, "the order is unknown");
    return enqueue(sim, &(command){COMMAND_MATCH, .match = (match_command)order}, error);
}
