#include "probe.h"

TestSuite(match, .fini = range_close);

#define GUN "weapons: {gun: {kind: hitscan, damage: 100}}\n"

static const lockon_match *match(void) {
    return world_match(range_world);
}

static const lockon_player *player(lockon_id id) {
    return world_find_player(range_world, id);
}

static lockon_team team(uint32_t id) {
    size_t count;
    const lockon_team *teams = world_teams(range_world, &count);
    cr_assert_leq(id, count);
    return teams[id - 1];
}

static void direct(match_command what) {
    order((command){COMMAND_MATCH, .match = what});
    run(1);
}

static void drop(lockon_id who) {
    order((command){COMMAND_LEAVE, who, .leave = {.hold_seat = true}});
}

static void rejoin(lockon_id who) {
    order((command){COMMAND_JOIN, who, .join = {.team = COMMAND_ANY, .class_index = COMMAND_ANY}});
}

static void open_duel(const char *keys) {
    range_open(GUN "match: {%s}", keys);
    duel(AHEAD);
    run(1);
}

#define assert_phase(name) cr_assert_str_eq(name_of(&match_phase_names, match()->phase), name)

Test(match, each_mode_has_its_target_mask) {
    const struct {
        const char *mode;
        bool across_teams, within_team;
    } cases[] = {{"teams", true, false},
                 {"freeForAll", true, true},
                 {"duel", true, true},
                 {"pve", false, false},
                 {"training", false, false}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        range_open(GUN "match: {mode: %s}", cases[i / 2].mode);
        ball(RED, V(0, 0, 0));
        ball(i % 2 ? RED : BLUE, AHEAD);
        bool hostile = i % 2 ? cases[i / 2].within_team : cases[i / 2].across_teams;
        cr_assert_eq(pick() == FOE, hostile, "case %zu", i);
        attempt(ME, 0);
        cr_assert_eq(count_hits(FOE, LOCKON_VERDICT_OK), hostile, "case %zu", i);
    }
}

Test(match, in_pve_players_and_the_servers_enemies_lock_each_other) {
    range_open(GUN FLOOR
               "match: {mode: pve}\nenemies: {grunt: {class: default, posts: [[9, 0, 0]]}}");
    ball(BLUE, V(0, 1, 0));
    run(1);
    const lockon_actor *enemy = world_find_actor(range_world, pick());
    cr_assert(enemy && player(enemy->player_id)->npc);
    run(180);
    const lockon_event *attack = nth_event(LOCKON_EVENT_ATTACK, 0);
    cr_assert(attack->actor_id == enemy->id && attack->lock.target_id == ME);
}

Test(match, a_duel_waits_for_two_and_seats_no_third) {
    range_open("match: {mode: duel}");
    ball(RED, AHEAD);
    run(5);
    assert_phase("waiting");
    ball(RED, AHEAD);
    lockon_id third = ball(RED, AHEAD);
    run(1);
    assert_phase("playing");
    cr_assert_null(player(third));
}

Test(match, the_warm_up_waits_for_everyone_to_be_ready_and_scores_nothing) {
    open_duel("minPlayers: 2, readyCheck: true, warmup: 1 s");
    tap(LOCKON_BUTTON_READY);
    assert_phase("waiting");
    press(FOE, LOCKON_BUTTON_READY);
    run(1);
    attempt(ME, 0);
    run(58);
    assert_phase("warmup");
    cr_assert(actor_of(FOE)->health == 0 && !player(ME)->kills && !player(FOE)->deaths);
    run(1);
    assert_phase("playing");
    cr_assert(match()->round == 1 && actor_of(FOE)->health == 100 && actor_of(ME)->id != ME);
}

Test(match, a_warm_up_that_loses_a_player_waits_again_unless_it_is_started) {
    open_duel("minPlayers: 2, warmup: 1 s");
    leave(FOE);
    run(120);
    assert_phase("waiting");
    direct(MATCH_START);
    assert_phase("warmup");
    direct(MATCH_START);
    assert_phase("playing");
}

Test(match, a_kill_scores_one_and_killing_an_ally_costs_one) {
    range_open(GUN "rules: {friendlyFire: true}");
    duel(AHEAD);
    attempt(ME, 0);
    cr_assert(player(ME)->score == 1 && team(RED).score == 1 && player(FOE)->deaths == 1);
    ball(RED, V(5, 0, 0));
    attempt(ME, 0);
    cr_assert(player(ME)->score == 0 && team(RED).score == 0 && player(ME)->kills == 1);
}

Test(match, a_death_by_command_is_scored_before_the_next_command) {
    range_open("weapons: {gun: {kind: hitscan, damage: 1}}");
    duel(AHEAD);
    attempt(ME, 0);
    set_health(FOE, 0);
    direct(MATCH_END);
    cr_assert(player(ME)->kills == 1 && player(FOE)->deaths == 1 && match()->winner_team == RED);
}

Test(match, a_respawn_is_a_new_actor_after_the_wait_and_is_protected_until_it_attacks) {
    open_duel("respawn: 1 s, spawnProtection: 2 s");
    run(120);
    attempt(ME, 0);
    run(59);
    cr_assert_eq(actor_of(FOE)->id, FOE);
    run(1);
    cr_assert(actor_of(FOE)->id > FOE && !world_find_actor(range_world, FOE));
    cr_assert_eq(pick(), 0);
    attempt(FOE, 0);
    cr_assert_not(actor_of(FOE)->flags & LOCKON_FLAG_INVULNERABLE);
}

Test(match, the_host_can_place_a_posed_body_for_its_next_life) {
    open_duel("respawn: 1 s");
    attempt(ME, 0);
    place(FOE, BEHIND);
    run(60);
    cr_assert_eq(actor_of(FOE)->health, 100);
    assert_near(actor_of(FOE)->position, BEHIND, 0);
}

Test(match, the_score_limit_ends_the_match_and_later_kills_do_not_count) {
    open_duel("mode: freeForAll, scoreLimit: 2, respawn: 0 s, results: 1 s");
    attempt(FOE, 0);
    assert_phase("playing");
    attempt(FOE, 0);
    assert_phase("ended");
    cr_assert(match()->end == LOCKON_ENDED_SCORE_LIMIT && match()->winner_player_id == FOE);
    attempt(FOE, 0);
    run(100);
    cr_assert(player(FOE)->score == 2 && match()->ticks_left == 0);
}

Test(match, the_time_limit_gives_the_match_to_the_leader_or_to_nobody) {
    for (int kills = 0; kills < 2; kills++) {
        open_duel("timeLimit: 1 s");
        if (kills) fire(FOE, 0);
        run(58);
        assert_phase("playing");
        run(1);
        cr_assert_eq(match()->end, LOCKON_ENDED_TIME_LIMIT);
        cr_assert_eq(match()->winner_team, kills ? BLUE : 0);
    }
}

Test(match, the_best_of_three_ends_at_two_rounds_won) {
    open_duel("rounds: 3, elimination: true, respawn: 0 s, betweenRounds: 1 s");
    attempt(ME, 0);
    run(60);
    assert_phase("roundOver");
    cr_assert(match()->end == LOCKON_ENDED_ELIMINATION && match()->winner_team == RED);
    cr_assert_eq(actor_of(FOE)->health, 0, "no respawn within a round");
    run(1);
    cr_assert(match()->round == 2 && match()->end == LOCKON_ENDED_NOT && team(RED).score == 0);
    attempt(ME, 0);
    assert_phase("ended");
    cr_assert(match()->winner_team == RED && team(RED).rounds_won == 2 && player(ME)->kills == 2);
}

Test(match, a_latecomer_to_an_elimination_waits_for_the_next_round) {
    open_duel("rounds: 3, elimination: true, betweenRounds: 0 s");
    lockon_id late = ball(RED, BEHIND);
    run(60);
    cr_assert_null(actor_of(late));
    attempt(ME, 0);
    run(1);
    cr_assert_not_null(actor_of(late));
}

Test(match, a_restart_ends_locks_and_projectiles_and_takes_back_the_rounds_kills) {
    range_open("weapons: {gun: {kind: hitscan, damage: 100},"
               " dart: {kind: projectile, damage: 1, speed: 1}}\nmatch: {timeLimit: 10 s}");
    duel(AHEAD);
    ball(BLUE, BEHIND);
    attempt(ME, 0);
    tap(LOCK);
    attempt(ME, 1);
    direct(MATCH_RESTART_ROUND);
    cr_assert_eq(nth_event(LOCKON_EVENT_LOCK, 1)->lock.break_reason, LOCKON_BREAK_RULES_CHANGED);
    cr_assert_eq(world_projectile_count(range_world), 0);
    cr_assert(!player(ME)->kills && !player(FOE)->deaths && !team(RED).score);
    cr_assert(match()->round == 1 && match()->ticks_left == 599);
}

Test(match, training_never_ends_by_itself) {
    open_duel("mode: training, timeLimit: 1 s, minPlayers: 8");
    run(120);
    assert_phase("playing");
    direct(MATCH_END);
    cr_assert_eq(match()->end, LOCKON_ENDED_COMMAND);
    direct(MATCH_PAUSE);
    assert_phase("ended");
}

Test(match, a_held_seat_keeps_its_team_and_score_and_is_no_quick_way_to_heal) {
    open_duel("holdSeat: 2 s, respawn: 1 s");
    attempt(FOE, 0);
    drop(FOE);
    run(30);
    cr_assert(!player(FOE)->present && !actor_of(FOE));
    rejoin(FOE);
    run(29);
    cr_assert(player(FOE)->present && player(FOE)->team == BLUE && player(FOE)->score == 1);
    cr_assert_null(actor_of(FOE));
    run(1);
    cr_assert_not_null(actor_of(FOE));
}

Test(match, a_side_forfeits_only_once_its_held_seat_runs_out) {
    open_duel("minPlayers: 2, holdSeat: 1 s");
    drop(FOE);
    run(59);
    assert_phase("playing");
    run(1);
    cr_assert_null(player(FOE));
    cr_assert(match()->end == LOCKON_ENDED_FORFEIT && match()->winner_team == RED);
}

Test(match, newcomers_fill_the_smaller_team_and_a_lopsided_one_evens_out_at_a_respawn) {
    range_open("match: {balanceTeams: true, respawn: 0 s}");
    for (int i = 0; i < 4; i++) ball(COMMAND_ANY, AHEAD);
    run(1);
    for (lockon_id id = 1; id <= 4; id++) cr_assert_eq(player(id)->team, id % 2 ? RED : BLUE);
    leave(2);
    leave(4);
    set_health(1, 0);
    set_health(3, 0);
    run(1);
    cr_assert(actor_of(1)->team == BLUE && actor_of(3)->team == RED);
}

Test(match, a_pause_stops_lock_progress_grace_flight_and_every_timer) {
    range_open(
        SCREEN("wall") "targeting: {default: {lockTime: 30 frames}}\n"
                       "weapons: {dart: {kind: projectile, damage: 1, speed: 1, cooldown: 1 s}}\n"
                       "match: {timeLimit: 10 s, respawn: 1 s, holdSeat: 1 s}");
    duel(AHEAD);
    lockon_id dead = ball(RED, V(0, 9, 0)), away = ball(RED, V(0, 9, 0));
    tap(LOCK | ATTACK);
    place(FOE, BEHIND);
    set_health(dead, 0);
    drop(away);
    run(15);
    lockon_projectile before = shot(0);
    direct(MATCH_PAUSE);
    tap(UNLOCK | DODGE);
    run(600);
    assert_phase("paused");
    assert_equal(my_lock().progress, 0.5);
    cr_assert(shot(0).life_ticks == before.life_ticks && shot(0).position.x == before.position.x);
    cr_assert(match()->ticks_left == 600 - 16 && player(away) && actor_of(dead)->health == 0);
    direct(MATCH_RESUME);
    assert_phase("playing");
    cr_assert_eq(attempt(ME, 0), LOCKON_VERDICT_BUSY);
    cr_assert_eq(ticks_until_change(60), 36 - 17);
}

Test(match, a_lock_on_one_who_leaves_in_a_pause_ends_at_once) {
    open_duel("");
    tap(LOCK);
    direct(MATCH_PAUSE);
    leave(FOE);
    run(1);
    assert_lock(0, 2, TARGET_LEFT);
}

Test(match, an_event_is_sent_on_a_change_and_not_for_the_clock) {
    open_duel("timeLimit: 10 s");
    run(60);
    cr_assert_eq(count_events(LOCKON_EVENT_MATCH), 1);
    attempt(ME, 0);
    direct(MATCH_RESUME);
    cr_assert_eq(count_events(LOCKON_EVENT_MATCH), 2);
}

Test(match, a_side_that_is_away_wins_no_forfeit_until_it_is_back) {
    open_duel("minPlayers: 2, holdSeat: 1 s");
    drop(ME);
    leave(FOE);
    run(30);
    assert_phase("playing");
    rejoin(ME);
    run(1);
    cr_assert(match()->end == LOCKON_ENDED_FORFEIT && match()->winner_team == RED);
}

Test(match, no_limit_decides_a_match_that_all_have_left) {
    const char *limits[] = {"timeLimit: 1 s", "elimination: true", "scoreLimit: 1"};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        range_open("weapons: {gun: {kind: hitscan, damage: 60}}\n"
                   "match: {minPlayers: 2, holdSeat: 2 s, %s}",
                   limits[i]);
        duel(AHEAD);
        attempt(ME, 0);
        drop(ME);
        drop(FOE);
        run(180);
        cr_assert_eq(team(RED).score, 1);
        cr_assert(match()->end == LOCKON_ENDED_ABANDONED && !match()->winner_team, "%s", limits[i]);
    }
}

Test(match, one_who_gave_up_its_seat_waits_as_after_a_death) {
    open_duel("respawn: 1 s");
    leave(FOE);
    run(30);
    rejoin(FOE);
    run(29);
    cr_assert_null(actor_of(FOE));
    run(1);
    cr_assert_not_null(actor_of(FOE));
}

Test(match, with_no_respawn_one_who_left_waits_for_the_next_round) {
    for (int away_ticks = 1; away_ticks < 120; away_ticks += 100) {
        open_duel("respawn: never, holdSeat: 1 s");
        drop(FOE);
        run(away_ticks);
        rejoin(FOE);
        run(300);
        cr_assert_null(actor_of(FOE));
        leave(FOE);
        direct(MATCH_RESTART_ROUND);
        rejoin(FOE);
        run(1);
        cr_assert_not_null(actor_of(FOE));
    }
}
