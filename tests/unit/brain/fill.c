// match.fill: server-run players who make up the numbers.
#include <stdlib.h>

#include "cast.h"

TestSuite(fill, .fini = range_close);

#define MATCH(keys) "extends: classes\n" FLOOR "match: {" keys "}\n"

enum { ANY_TEAM = -1 };

static size_t count_present(int32_t team, bool only_fillers) {
    size_t count, found = 0;
    for (const lockon_player *p = world_players(range_world, &count); count; count--, p++)
        found += p->present && (team == ANY_TEAM || (int32_t)p->team == team) &&
                 (!only_fillers || (p->npc && p->filler));
    return found;
}

static size_t fillers(void) {
    return count_present(ANY_TEAM, true);
}

// A person whom the fillers cannot see.
static lockon_id onlooker(int32_t team) {
    lockon_id who = ball(team, V(0, 30, 0));
    set_flags(who, LOCKON_FLAG_PHASED);
    return who;
}

static void drop(lockon_id who, bool hold_seat) {
    order((command){COMMAND_LEAVE, who, .leave.hold_seat = hold_seat});
}

static void come_back(lockon_id who) {
    order((command){COMMAND_JOIN, who, .join = {.team = COMMAND_ANY, .class_index = COMMAND_ANY}});
}

static void award(lockon_id who, int32_t points) {
    order((command){COMMAND_SCORE, who, .score.points = points});
}

static lockon_match_phase phase(void) {
    return world_match(range_world)->phase;
}

Test(fill, fillers_come_with_the_first_person_give_way_to_each_and_go_with_the_last) {
    range_open(MATCH("fill: 4"));
    run(5);
    assert_equal(fillers(), 0);
    for (size_t people = 1; people <= 6; people++) {
        onlooker(COMMAND_ANY);
        run(1);
        assert_equal(fillers(), people < 4 ? 4 - people : 0);
        if (people <= 4) assert_equal(count_present(RED, false), 2);
    }
    for (lockon_id people = 6; people-- > 0;) {
        drop(people + 1, false);
        run(1);
        assert_equal(fillers(), people && people < 4 ? 4 - people : 0);
    }
}

Test(fill, fillers_even_out_teams_that_people_have_chosen) {
    range_open(MATCH("fill: 6"));
    for (int i = 0; i < 3; i++) {
        onlooker(RED);
        run(1);
        assert_equal(count_present(RED, false), 3);
        assert_equal(count_present(BLUE, true), 3);
    }
}

Test(fill, a_filler_stands_in_for_a_held_seat_until_its_player_is_back) {
    range_open(MATCH("fill: 2"));
    onlooker(RED);
    lockon_id away = onlooker(BLUE);
    run(1);
    drop(away, true);
    run(1);
    assert_equal(count_present(BLUE, true), 1);
    come_back(away);
    run(1);
    assert_equal(fillers(), 0);
}

Test(fill, fillers_score_respawn_and_win_by_the_rules_of_players) {
    range_open(MATCH("fill: 5, mode: freeForAll, respawn: 1 s, scoreLimit: 3"));
    onlooker(COMMAND_ANY);
    for (int tick = 0; tick < 120 * 60 && phase() != LOCKON_MATCH_ENDED; tick++) run(1);
    assert_equal(world_match(range_world)->end, LOCKON_ENDED_SCORE_LIMIT);
    cr_assert(world_find_player(range_world, world_match(range_world)->winner_player_id)->filler);
    cr_assert_gt(count_events(LOCKON_EVENT_SPAWNED), 5);
    // A lock can end in the very tick of a press, as a person's can.
    size_t attacks = count_events(LOCKON_EVENT_ATTACK), accepted = 0;
    for (size_t i = 0; i < attacks; i++)
        accepted += nth_event(LOCKON_EVENT_ATTACK, i)->verdict == LOCKON_VERDICT_OK;
    cr_assert_geq(accepted, 0.95 * (double)attacks);
}

Test(fill, fillers_stand_still_while_every_person_is_away) {
    range_open(MATCH("fill: 5, holdSeat: 20 s"));
    onlooker(RED);
    run(60);
    drop(ME, true);
    run(60);
    size_t attacks = count_events(LOCKON_EVENT_ATTACK);
    run(18 * 60);
    assert_equal(count_events(LOCKON_EVENT_ATTACK), attacks);
    assert_equal(fillers(), 4);
    run(2 * 60);
    assert_equal(fillers(), 0);
}

Test(fill, only_people_count_towards_the_start_and_only_they_need_be_ready) {
    range_open(MATCH("fill: 4, minPlayers: 2, readyCheck: true"));
    press(onlooker(RED), LOCKON_BUTTON_READY);
    run(5);
    assert_equal(fillers(), 3);
    assert_equal(phase(), LOCKON_MATCH_WAITING);
    lockon_id second = onlooker(BLUE);
    run(5);
    assert_equal(phase(), LOCKON_MATCH_WAITING);
    press(second, LOCKON_BUTTON_READY);
    run(1);
    assert_equal(phase(), LOCKON_MATCH_PLAYING);
}

Test(fill, fillers_do_not_save_a_side_from_a_forfeit) {
    range_open(MATCH("fill: 4, minPlayers: 2"));
    onlooker(RED);
    lockon_id quitter = onlooker(BLUE);
    run(5);
    drop(quitter, false);
    run(1);
    assert_equal(world_match(range_world)->end, LOCKON_ENDED_FORFEIT);
    assert_equal(world_match(range_world)->winner_team, RED);
}

Test(fill, a_duel_begins_against_a_filler_and_never_has_more_than_two) {
    range_open(MATCH("fill: 8, mode: duel"));
    onlooker(COMMAND_ANY);
    run(5);
    assert_equal(phase(), LOCKON_MATCH_PLAYING);
    assert_equal(fillers(), 1);
    onlooker(COMMAND_ANY);
    run(5);
    assert_equal(fillers(), 0);
    assert_equal(phase(), LOCKON_MATCH_PLAYING);
}

Test(fill, a_duel_begins_afresh_when_a_person_takes_the_place_of_the_filler) {
    for (int eliminates = 0; eliminates < 2; eliminates++) {
        range_open(MATCH("fill: 2, mode: duel, rounds: 3, scoreLimit: 5, betweenRounds: 1 s, "
                         "elimination: %s"),
                   eliminates ? "true" : "false");
        onlooker(COMMAND_ANY);
        run(5);
        award(ME, 5);
        run(70);
        award(ME, 4);
        run(1);
        assert_equal(world_find_player(range_world, ME)->rounds_won, 1);
        lockon_id challenger = walker(COMMAND_ANY, V(5, 0, 0));
        run(2);
        const lockon_player *first = world_find_player(range_world, ME);
        cr_assert(first->score == 0 && first->rounds_won == 0 && first->kills == 0);
        assert_equal(world_match(range_world)->round, 1);
        assert_equal(fillers(), 0);
        cr_assert_gt(actor_of(challenger)->health, 0);
    }
}

Test(fill, a_duel_of_two_people_stays_between_them_and_leaving_it_is_a_forfeit) {
    range_open(MATCH("fill: 2, mode: duel"));
    onlooker(COMMAND_ANY);
    run(5);
    lockon_id rival = onlooker(COMMAND_ANY);
    run(5);
    award(ME, 3);
    drop(rival, true);
    run(5);
    assert_equal(fillers(), 0);
    come_back(rival);
    run(5);
    assert_equal(world_find_player(range_world, ME)->score, 3);
    drop(rival, false);
    run(1);
    assert_equal(world_match(range_world)->end, LOCKON_ENDED_FORFEIT);
    assert_equal(world_match(range_world)->winner_player_id, ME);
}

Test(fill, leaving_gives_a_side_no_earlier_life_than_dying) {
    for (int hold_seat = 0; hold_seat < 2; hold_seat++) {
        range_open(MATCH("fill: 2, respawn: 3 s"));
        onlooker(RED);
        lockon_id fallen = onlooker(BLUE);
        run(5);
        set_health(fallen, 0);
        run(60);
        drop(fallen, hold_seat);
        run(110);
        assert_equal(nth_npc(0)->actor_id, 0);
        run(20);
        cr_assert_gt(npc_actor(0)->health, 0);
    }
}

Test(fill, a_leader_cannot_run_out_the_clock_by_staying_away) {
    range_open(MATCH("fill: 2, timeLimit: 5 s, holdSeat: 20 s"));
    onlooker(RED);
    run(60);
    award(ME, 1);
    drop(ME, true);
    run(10 * 60);
    come_back(ME);
    run(1);
    assert_equal(phase(), LOCKON_MATCH_PLAYING);
    cr_assert_geq(world_match(range_world)->ticks_left, 4 * 60 - 2);
}

Test(fill, joining_never_takes_away_the_filler_that_leads) {
    range_open(MATCH("fill: 3, mode: freeForAll"));
    onlooker(COMMAND_ANY);
    run(5);
    lockon_id leader = nth_npc(0)->id;
    award(leader, 5);
    set_health(leader, 0);
    run(2);
    onlooker(COMMAND_ANY);
    run(1);
    assert_equal(fillers(), 1);
    assert_equal(nth_npc(0)->id, leader);
}

Test(fill, nobody_decides_a_round_of_elimination_by_joining_it) {
    range_open(MATCH("fill: 2, elimination: true, rounds: 3, betweenRounds: 1 s"));
    onlooker(RED);
    run(5);
    lockon_id late = walker(BLUE, V(5, 0, 0));
    run(60);
    assert_equal(phase(), LOCKON_MATCH_PLAYING);
    assert_equal(fillers(), 1);
    set_health(nth_npc(0)->id, 0);
    run(2);
    assert_equal(world_match(range_world)->winner_team, RED);
    assert_equal(fillers(), 0);
    run(70);
    cr_assert_gt(actor_of(late)->health, 0);
}

Test(fill, a_new_round_gives_fillers_a_new_life) {
    range_open(MATCH("fill: 4, elimination: true"));
    onlooker(RED);
    run(5);
    set_health(nth_npc(0)->id, 0);
    run(5 * 60);
    assert_equal(npc_actor(0)->health, 0);
    order((command){COMMAND_MATCH, .match = MATCH_RESTART_ROUND});
    run(1);
    cr_assert_gt(npc_actor(0)->health, 0);
}

Test(fill, under_pve_fillers_fight_beside_the_people) {
    range_open("extends: pve\nmap: {builtIn: always}\nmatch: {fill: 4}");
    onlooker(RED);
    run(30 * 60);
    assert_equal(count_present(RED, true), 3);
    size_t count;
    cr_assert_gt(world_teams(range_world, &count)[0].score, 0);
}

// Where the filler is after five seconds beside a walled-in person, at one of two places.
static vec3 place_of_filler(vec3 hideout) {
    range_open("extends: classes\nmatch: {fill: 2}\n"
               "map: {spawns: [{position: [0, 0, 0]}],\n"
               "      boxes: [{min: [-20, -1, -20], max: [20, 0, 20]}]}");
    ball(RED, hideout);
    run(5 * 60);
    return npc_actor(0)->position;
}

Test(fill, a_filler_knows_nothing_of_an_enemy_that_it_cannot_see) {
    vec3 first = place_of_filler(V(5, -3, 5));
    assert_near(place_of_filler(V(-5, -3, -5)), first, 0);
    cr_assert_gt(vec3_distance(place_of_filler(V(5, 1, 5)), first), 0.1);
}

Test(fill, a_reload_can_lower_the_fill_and_raise_it_again_but_no_further) {
    range_open(MATCH("fill: 4"));
    onlooker(RED);
    settings *next = range_settings(MATCH("fill: 4"));
    lockon_error error;
    for (uint32_t fill = 0; fill <= 4; fill += 2) {
        next->match.fill = fill;
        cr_assert(world_retune(range_world, next, &error), "%s", error.message);
        run(2);
        assert_equal(fillers(), fill ? fill - 1 : 0);
    }
    next->match.fill = 5;
    cr_assert_not(world_retune(range_world, next, &error));
    free(next);
}

Test(fill, a_restored_world_plays_on_as_it_did_before) {
    range_open(MATCH("fill: 6, respawn: 1 s"));
    onlooker(RED);
    run(200);
    lockon_error error;
    world_plan plan = {world_settings(range_world), range_map(), .player_capacity = RANGE_SEATS,
                       .projectile_capacity = 1024};
    world *saved = world_create(&plan, &error);
    cr_assert(saved, "%s", error.message);
    world_copy(saved, range_world);
    run(900);
    uint64_t hash = world_hash(range_world);
    world_copy(range_world, saved);
    run(900);
    cr_assert_eq(world_hash(range_world), hash);
    world_destroy(saved);
}

Test(fill, fillers_count_towards_the_limit_of_actors) {
    settings *s = range_settings("extends: [classes, bestiary]\nmatch: {fill: 200}\n"
                                 "enemies: {horde: {class: grunt, count: 700}}");
    lockon_error error;
    cr_assert(world_check_plan(&(world_plan){s, .player_capacity = 124}, &error));
    cr_assert_not(world_check_plan(&(world_plan){s, .player_capacity = 125}, &error));
    cr_assert(strstr(error.message, "200 of match.fill"), "%s", error.message);
    free(s);
}
