// The calls by which a host's own rules act. They give the same orders as a script's.
#include "base/text.h"
#include "embed.h"
#include "rules/values.h"

// Orders go before the step's other commands, and so meet the world as the host last read it.
static bool order(lockon_sim *sim, const command *c, lockon_error *error) {
    const char *fault = command_fault(c);
    if (fault) return error_fail(error, "%s", fault);
    if (sim->order_count == MAX_ORDERS)
        return error_fail(error, "past the limit of %d orders for one step", MAX_ORDERS);
    command *place = &sim->commands[sim->order_count];
    memmove(place + 1, place, (sim->command_count++ - sim->order_count++) * sizeof *place);
    *place = *c;
    return true;
}

static bool has_team(const lockon_sim *sim, uint32_t team, lockon_error *error) {
    size_t count;
    world_teams(sim->world, &count);
    return team <= count || error_fail(error, "there is no team %u in this match", team);
}

bool lockon_sim_score(lockon_sim *sim, uint32_t team, lockon_id player_id, int32_t points,
                      lockon_error *error) {
    return has_team(sim, team, error) &&
           order(sim, &(command){COMMAND_SCORE, player_id, .score = {team, points}}, error);
}

bool lockon_sim_end_round(lockon_sim *sim, uint32_t team, lockon_id player_id,
                          lockon_error *error) {
    return has_team(sim, team, error) &&
           order(sim, &(command){COMMAND_END_ROUND, player_id, .end_round = {team}}, error);
}

bool lockon_sim_hurt(lockon_sim *sim, lockon_id actor_id, float amount, lockon_id source_id,
                     lockon_error *error) {
    return order(sim, &(command){COMMAND_HURT, .hurt = {actor_id, source_id, amount}}, error);
}

static bool order_effect(lockon_sim *sim, command c, const char *effect, lockon_error *error) {
    int index = settings_find_effect(world_settings(sim->world), effect ? effect : "");
    if (index < 0)
        return error_fail(error, "there is no effect called \"%s\"", effect ? effect : "");
    c.apply.effect = (uint32_t)index + 1;
    return order(sim, &c, error);
}

bool lockon_sim_apply(lockon_sim *sim, lockon_id actor_id, const char *effect, lockon_id source_id,
                      lockon_error *error) {
    return order_effect(sim, (command){COMMAND_APPLY, .apply = {actor_id, .source_id = source_id}},
                        effect, error);
}

bool lockon_sim_end_effect(lockon_sim *sim, lockon_id actor_id, const char *effect,
                           lockon_error *error) {
    return order_effect(sim, (command){COMMAND_END_EFFECT, .apply.actor_id = actor_id}, effect,
                        error);
}

static lockon_id spawn(lockon_sim *sim, command c, const lockon_vec3 *position, const char *limit,
                       lockon_error *error) {
    c.spawn.placed = position != NULL;
    if (position) c.spawn.position = *position;
    if (world_prepare_spawn(sim->world, sim->commands, sim->order_count, &c))
        return order(sim, &c, error) ? c.spawn.id : 0;
    error_set(error, "%s leaves no room for another", limit);
    return 0;
}

lockon_id lockon_sim_spawn_object(lockon_sim *sim, const char *name, const lockon_vec3 *position,
                                  lockon_id owner_id, lockon_error *error) {
    int index = settings_find_object(world_settings(sim->world), name ? name : "");
    command c = {COMMAND_SPAWN_OBJECT, .spawn = {.index = (uint32_t)index, .owner_id = owner_id}};
    if (index >= 0) return spawn(sim, c, position, "rules.maxObjects", error);
    error_set(error, "there is no object called \"%s\"", name ? name : "");
    return 0;
}

lockon_id lockon_sim_spawn_enemy(lockon_sim *sim, const char *name, const lockon_vec3 *position,
                                 lockon_id owner_id, lockon_error *error) {
    int index = settings_find_enemy(world_settings(sim->world), name ? name : "");
    command c = {COMMAND_SPAWN_ENEMY, .spawn = {.index = (uint32_t)index, .owner_id = owner_id}};
    if (index >= 0) return spawn(sim, c, position, "rules.maxSpawnedEnemies", error);
    error_set(error, "there is no enemy called \"%s\"", name ? name : "");
    return 0;
}

bool lockon_sim_remove(lockon_sim *sim, lockon_id id, lockon_error *error) {
    return order(sim, &(command){COMMAND_REMOVE, .remove_id = id}, error);
}

bool lockon_sim_set_goal(lockon_sim *sim, const lockon_sim_goal *goal, size_t size,
                         lockon_error *error) {
    lockon_sim_goal given;
    embed_read_struct(&given, sizeof given, goal, size);
    goal_command c = {given.team, given.actor_id, given.target_id, given.position, given.radius_m};
    return has_team(sim, given.team, error) &&
           order(sim, &(command){COMMAND_GOAL, given.player_id, .goal = c}, error);
}

// Whether the world will have room for it, after the orders that wait.
static bool has_room_for(const lockon_sim *sim, const lockon_named_value *entry) {
    lockon_named_value list[MAX_PUBLISHED];
    size_t count;
    const lockon_named_value *now = world_values(sim->world, &count);
    if (count + sim->order_count < MAX_PUBLISHED) return true;
    memcpy(list, now, count * sizeof *list);
    for (const command *c = sim->commands; c < sim->commands + sim->order_count; c++) {
        if (c->type == COMMAND_PUBLISH) values_put(list, &count, &c->publish);
    }
    return values_admit(list, count, entry);
}

bool lockon_sim_publish(lockon_sim *sim, const char *key, const lockon_value *value,
                        lockon_error *error) {
    command c = {.type = COMMAND_PUBLISH};
    if (!key || !text_is_utf8(key, strlen(key)) ||
        !text_copy(c.publish.key, sizeof c.publish.key, key))
        return error_fail(error, "a key is 1 to %d bytes of UTF-8", LOCKON_NAME_BYTES - 1);
    if (value) c.publish.value = *value;
    if (!has_room_for(sim, &c.publish))
        return error_fail(error, "past the limit of %d published values", MAX_PUBLISHED);
    return order(sim, &c, error);
}

const lockon_named_value *lockon_sim_value(const lockon_sim *sim, size_t index) {
    size_t count;
    const lockon_named_value *values = world_values(sim->world, &count);
    return index < count ? &values[index] : NULL;
}
