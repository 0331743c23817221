// Lockon's rules inside a server that keeps its own movement: one player locks another and hits it
// with a homing missile, and a forged claim is refused.
//
//     cc sim.c $(pkg-config --cflags --libs lockon-sim) && ./a.out
#include <lockon/sim.h>
#include <stdio.h>
#include <stdlib.h>

enum { ANA = 1, BO = 2, WINDOW_TICKS = 12 };

static const char rules[] = "targeting: {default: {lockTime: 250 ms}}\n"
                            "weapons:\n"
                            "  seeker:\n"
                            "    kind: projectile\n"
                            "    damage: 20\n"
                            "    speed: 20\n"
                            "    needsLock: atLaunch\n"
                            "    guidance: {law: pn, turnRate: 6 deg/frame}\n";

static lockon_error error;

static void check(bool ok) {
    if (ok) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static void join(lockon_sim *sim, lockon_id player, const char *name, const char *team) {
    lockon_sim_join_options options = {.name = name, .team = team};
    check(lockon_sim_join(sim, player, &options, sizeof options, &error));
}

// Call this each tick with what your own movement worked out.
static void pose(lockon_sim *sim, lockon_id player, lockon_vec3 position, lockon_vec3 velocity) {
    lockon_sim_change change = {.fields = LOCKON_CHANGE_POSITION | LOCKON_CHANGE_VELOCITY,
                                .position = position,
                                .velocity = velocity};
    check(lockon_sim_set(sim, player, &change, sizeof change, &error));
}

// What would arrive from Ana's client: her buttons, and the lock that her screen showed.
static void press(lockon_sim *sim, uint32_t button, lockon_lock seen, lockon_tick seen_at) {
    lockon_input input = {.aim = {1, 0, 0}, .pressed = button};
    lockon_claim claim = {.lock_target_id = seen.target_id,
                          .switch_seq = seen.switch_seq,
                          .lock_tick = seen_at,
                          .view_tick = seen_at};
    check(lockon_sim_remote_input(sim, ANA, &input, sizeof input, &claim, sizeof claim,
                                  WINDOW_TICKS, &error));
}

static void print_events(const lockon_sim *sim) {
    const lockon_event *event;
    for (size_t i = 0; (event = lockon_sim_event(sim, i)); i++) {
        printf("tick %3lld  %s", (long long)event->tick, lockon_event_type_name(event->type));
        if (event->type == LOCKON_EVENT_ATTACK || event->type == LOCKON_EVENT_DAMAGE) {
            printf(": %s", lockon_verdict_name(event->verdict));
        }
        char why[512];
        printf("%s", lockon_sim_explain(sim, i, why, sizeof why) ? " - " : "\n");
        fputs(why, stdout);
    }
}

static const lockon_actor *actor_of(const lockon_sim *sim, lockon_id player) {
    return lockon_sim_find_actor(sim, lockon_sim_find_player(sim, player)->actor_id);
}

int main(void) {
    lockon_settings *settings = lockon_settings_create(&error);
    check(settings && lockon_settings_add_text(settings, rules, &error) &&
          lockon_settings_set(settings, "targeting.default.range.max", "60", &error));
    lockon_sim *sim = lockon_sim_create(settings, NULL, 0, &error);
    check(sim != NULL);
    lockon_settings_destroy(settings);

    join(sim, ANA, "ana", "red");
    join(sim, BO, "bo", "blue");
    lockon_lock seen = {0};
    for (lockon_tick tick = 0; tick < 120; tick++) {
        pose(sim, ANA, (lockon_vec3){0, 0, 0}, (lockon_vec3){0, 0, 0});
        pose(sim, BO, (lockon_vec3){20, 0, 3 * (float)tick / 60}, (lockon_vec3){0, 0, 3});
        if (tick == 0) press(sim, LOCKON_BUTTON_LOCK, seen, tick);
        if (tick == 30) press(sim, LOCKON_BUTTON_ATTACK, seen, tick - 6); // 100 ms late
        if (tick == 40) {
            lockon_lock forged = {.target_id = seen.target_id, .switch_seq = 7};
            press(sim, LOCKON_BUTTON_ATTACK, forged, tick - 6);
        }
        lockon_sim_step(sim);
        print_events(sim);
        seen = actor_of(sim, ANA)->lock;
    }

    float health = actor_of(sim, BO)->health;
    printf("bo has %g health\n", health);
    lockon_sim_destroy(sim);
    return health == 80 ? 0 : 1;
}
