// What a script's orders do to the world.
#include "stand.h"

TestSuite(orders, .fini = stand_close);

static int32_t team_score(uint32_t team) {
    size_t count;
    return world_teams(range_world, &count)[team - 1].score;
}

Test(orders, a_players_points_count_for_its_team_and_reach_the_limit) {
    stand_open("match: {scoreLimit: 7}",
               "function on.tick() game.score{playerId = 2, points = 3} end");
    play(1);
    cr_assert_eq(team_score(BLUE), 0);
    play(10);
    cr_assert(team_score(BLUE) == 9 && world_find_player(range_world, FOE)->score == 9);
    const lockon_match *m = world_match(range_world);
    cr_assert(m->end == LOCKON_ENDED_SCORE_LIMIT && m->winner_team == BLUE);
}

Test(orders, a_score_cannot_overflow) {
    stand_open("", "function on.tick()\n"
                   "  for _ = 1, 200 do game.score{team = 'red', points = 1e6} end\n"
                   "end");
    play(20);
    cr_assert_eq(team_score(RED), 1000000000);
}

Test(orders, kill_score_says_what_a_kill_gives) {
    stand_open("match: {killScore: 5}",
               "function on.round() game.hurt{actorId = 2, amount = 500, sourceId = 1} end");
    play(2);
    cr_assert_eq(nth_event(LOCKON_EVENT_DIED, 0)->other_id, ME);
    cr_assert(team_score(RED) == 5 && world_find_player(range_world, ME)->kills == 1);
}

Test(orders, the_first_call_ends_the_round_and_the_next_round_begins) {
    stand_open("match: {rounds: 3, betweenRounds: 0 s}",
               "function on.round() game.endRound{playerId = 2}; game.endRound{team = 'red'} end\n"
               "function on.match(m) print(m.round, m.phase, m['end'], m.winnerTeam) end");
    play(10);
    assert_log("1 playing none nil\n1 roundOver script blue\n"
               "2 playing none nil\n2 ended script blue\n");
}

Test(orders, a_draw_has_no_winner_even_with_one_player) {
    stand_open("match: {mode: freeForAll, holdSeat: 0 s}",
               "function on.left() game.endRound{} end");
    play(1);
    leave(FOE);
    play(2);
    const lockon_match *m = world_match(range_world);
    cr_assert(m->end == LOCKON_ENDED_SCRIPT && !m->winner_player_id);
}

Test(orders, harm_spares_the_invulnerable_and_healing_stops_at_full_health) {
    stand_open("", "function on.round()\n"
                   "  game.hurt{actorId = 1, amount = 30}; game.hurt{actorId = 1, amount = -50}\n"
                   "  game.hurt{actorId = 2, amount = 30}\n"
                   "end\n"
                   "function on.damage(hit) print(hit.victimId, hit.verdict, hit.weapon) end");
    set_flags(FOE, LOCKON_FLAG_INVULNERABLE);
    play(2);
    assert_log("1 ok nil\n1 ok nil\n2 invulnerable nil\n");
    cr_assert(actor_of(ME)->health == 100 && actor_of(FOE)->health == 100);
}

Test(orders, an_order_about_what_has_gone_is_ignored) {
    stand_open("match: {respawn: 0 s}",
               "function on.round() game.set{actorId = 2, health = 0} end\n"
               "game.after(0.1, function()\n"
               "  game.hurt{actorId = 2, amount = 9}; game.set{actorId = 2, health = 1}\n"
               "  game.score{playerId = 77, points = 1}; game.score{playerId = 0, points = 1}\n"
               "  game.endRound{playerId = 77}; game.endRound{playerId = 0}\n"
               "end)");
    play(20);
    assert_log("");
    cr_assert(actor_of(FOE)->id != FOE && actor_of(FOE)->health == 100);
    cr_assert_eq(world_match(range_world)->phase, LOCKON_MATCH_PLAYING);
}

#define ARMOURY \
    "weapons: {pistol: {kind: hitscan, damage: 1, magazine: 6, reserve: 12, reload: 1 s},\n" \
    "          cannon: {kind: hitscan, damage: 40}}\n" \
    "classes: {scout: {loadout: [pistol]}, giant: {health: 400, tier: boss, loadout: [cannon]}}\n"

Test(orders, a_new_class_brings_its_loadout_and_keeps_the_share_of_health) {
    stand_open(ARMOURY, "function on.round()\n"
                        "  game.set{actorId = 1, health = 50}\n"
                        "  game.set{actorId = 1, class = 'giant', position = {1, 0, 0}}\n"
                        "end");
    play(2);
    const lockon_actor *me = actor_of(ME);
    cr_assert(me->class_index == 1 && me->health == 200 && me->tier == LOCKON_TIER_BOSS);
    cr_assert(me->weapon == 1 && me->id == ME && me->teleports > 0);
    assert_near(me->position, V(1, 0, 0), 1e-3);
}

Test(orders, ammo_fills_the_magazine_and_then_the_reserve) {
    stand_open(ARMOURY, "function on.message(m)\n"
                        "  game.set{actorId = 1, loadout = {'cannon', 'pistol'}, ammo = "
                        "load('return ' .. m.bytes)()}\n"
                        "end");
    const struct {
        const char *ammo;
        int32_t magazine, reserve;
    } cases[] = {{"0", 0, 0}, {"4", 4, 0}, {"10", 6, 4}, {"math.huge", 6, 12}};
    play(1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        say(cases[i].ammo);
        play(2);
        slot_status pistol = status_of(ME).slots[1];
        cr_assert(pistol.magazine == cases[i].magazine && pistol.reserve == cases[i].reserve);
    }
}

Test(orders, a_value_has_an_event_only_for_a_change_and_can_be_withdrawn) {
    stand_open(
        "",
        "game.publish('goal', 3)\n"
        "function on.tick() game.publish('goal', 3.0); game.publish('open', game.tick > 1) end\n"
        "game.after(0.1, function() game.publish('goal', nil); on.tick = nil end)\n"
        "function on.value(e) print(e.key, e.value) end");
    play(20);
    assert_log("goal 3\nopen false\nopen true\ngoal nil\n");
    cr_assert(!published("goal") && published("open")->kind == LOCKON_VALUE_BOOLEAN);
}

// ---- Enemies and goals

#define GRUNTS \
    "rules: {maxSpawnedEnemies: 2}\n" \
    "map: {boxes: [{min: [-40, -2, -40], max: [40, -1, 40]}]}\n" \
    "enemies: {grunt: {class: default, count: 0}}\n"

Test(orders, an_enemy_has_the_id_that_was_foretold_and_takes_orders_in_the_same_tick) {
    stand_open(GRUNTS,
               "function on.round()\n"
               "  local id = game.spawn{enemy = 'grunt', position = {5, -1, 5}, ownerId = 2}\n"
               "  game.set{actorId = id, health = 7}\n"
               "  print(id, game.spawn{enemy = 'grunt'}, game.spawn{enemy = 'grunt'})\n"
               "end\n"
               "function on.spawned(e) print(e.actorId, e.name, e.team) end");
    play(1);
    ball(RED, V(0, 0, 9));
    play(1);
    assert_log("3 4 nil\n1 t red\n2 t blue\n3 grunt blue\n4 grunt nil\n5 t red\n");
    cr_assert_eq(world_find_actor(range_world, 3)->health, 7);
}

Test(orders, spawned_enemies_come_and_go_without_end_and_leave_with_the_round) {
    stand_open(GRUNTS,
               "local last\n"
               "function on.tick()\n"
               "  assert(not last or game.actor(last))\n"
               "  if last and game.tick % 2 == 0 then game.remove(last) end\n"
               "  if last and game.tick % 2 == 1 then game.set{actorId = last, health = 0} end\n"
               "  game.remove(1)\n"
               "  last = assert(game.spawn{enemy = 'grunt'})\n"
               "end\n"
               "function on.round(n) if last then on.tick = nil end end");
    play(401);
    assert_log("");
    cr_assert(count_events(LOCKON_EVENT_DIED) == 200 && actor_of(ME));
    order((command){COMMAND_MATCH, .match = MATCH_RESTART_ROUND});
    play(1);
    size_t count;
    world_players(range_world, &count);
    cr_assert_eq(count, 2);
}

Test(orders, an_enemy_goes_to_its_goal_stays_there_and_hunts_again_without_it) {
    stand_open(GRUNTS, "local id\n"
                       "function on.round()\n"
                       "  id = game.spawn{enemy = 'grunt', position = {5, -1, 5}}\n"
                       "  game.goal{actorId = id, position = {-10, 0, 20}, radius = 3}\n"
                       "end\n"
                       "function on.message() game.goal{actorId = id} end");
    play(8 * 60);
    for (int tick = 0; tick < 5 * 60; tick++) {
        play(1);
        assert_near(vec3_horizontal(world_find_actor(range_world, 3)->position), V(-10, 0, 20), 3);
    }
    say("");
    play(8 * 60);
    assert_near(world_find_actor(range_world, 3)->position, V(0, 0, 0), 4);
}

Test(orders, fillers_keep_their_teams_goal_across_lives_and_their_own_comes_first) {
    stand_open("match: {fill: 6, respawn: 0 s}\n"
               "map: {boxes: [{min: [-40, -2, -40], max: [40, -1, 40]}], spawns: [{position: [0, "
               "-1, 9]}]}",
               "function on.round()\n"
               "  game.goal{position = {-20, 0, 0}}\n"
               "  game.goal{team = 'blue', position = {20, 0, 20}}\n"
               "  game.goal{playerId = game.players()[6].playerId, targetId = 2}\n"
               "  game.set{actorId = game.players()[3].actorId, health = 0}\n"
               "end");
    play(10 * 60);
    assert_log("");
    size_t count;
    const lockon_actor *all = world_actors(range_world, &count);
    cr_assert_eq(count, 6);
    for (size_t i = 2; i < count; i++) {
        vec3 goal = i == 5 ? V(10, 0, 0) : all[i].team == BLUE ? V(20, 0, 20) : V(-20, 0, 0);
        assert_near(vec3_horizontal(all[i].position), goal, 1.5);
    }
}

// ---- Effects and objects

#define PROPS \
    "effects: {burn: {duration: 1 s, damage: {amount: 60, interval: 0.5 s}}}\n" \
    "objects: {cloud: {kind: smoke, radius: 3}}\n"

Test(orders, an_effect_credits_its_source_and_spares_the_invulnerable) {
    stand_open(PROPS, "function on.round()\n"
                      "  game.apply{actorId = 2, effect = 'burn', sourceId = 1}\n"
                      "  game.apply{actorId = 1, effect = 'burn'}\n"
                      "end\n"
                      "game.after(0.1, function() print(game.actor(2).effects[1]) end)\n"
                      "function on.damage(hit) print(hit.victimId, hit.effect, hit.verdict) end\n"
                      "function on.died(e) print(e.actorId, 'by', e.killerId) end");
    set_flags(ME, LOCKON_FLAG_INVULNERABLE);
    play(90);
    assert_log("burn\n1 burn invulnerable\n2 burn ok\n1 burn invulnerable\n2 burn ok\n2 by 1\n");
}

Test(orders, an_effect_can_be_ended_early_or_before_it_begins) {
    stand_open(PROPS, "function on.round()\n"
                      "  for id = 1, 2 do game.apply{actorId = id, effect = 'burn'} end\n"
                      "  game.endEffect{actorId = 1, effect = 'burn'}\n"
                      "end\n"
                      "game.every(0.2, function()\n"
                      "  for id = 0, 3 do game.endEffect{actorId = id, effect = 'burn'} end\n"
                      "end)\n"
                      "function on.effect(e) print(e.actorId, e.active, e.tick) end");
    play(90);
    assert_log("2 true 1\n2 false 13\n");
    cr_assert(actor_of(ME)->health == 100 && actor_of(FOE)->health == 100);
}

Test(orders, an_object_has_an_id_that_no_actor_has_holds_those_within_it_and_can_be_removed) {
    stand_open(PROPS "rules: {maxObjects: 1}",
               "function on.round()\n"
               "  print(game.spawn{object = 'cloud', position = {8, 0, 0}},\n"
               "        game.spawn{object = 'cloud', ownerId = 1})\n"
               "end\n"
               "function on.object(e)\n"
               "  local inside = game.inside(e.objectId)\n"
               "  print(e.objectId, e.object, e.change, #game.objects(), #inside, inside[1] and "
               "inside[1].id)\n"
               "  if e.objectId ~= 3 or e.change == 'ended' then return end\n"
               "  game.remove(3)\n"
               "  print(game.spawn{object = 'cloud', ownerId = 1})\n"
               "end");
    play(4);
    assert_log("3 nil\n3 cloud spawned 1 1 2\n4\n3 cloud ended 1 0 nil\n4 cloud spawned 1 1 1\n");
}

Test(orders, an_actors_marks_are_copied_with_it) {
    stand_open("weapons: {w: {kind: projectile, damage: 1, speed: 9, multiLock: {max: 2}}}",
               "local kept\n"
               "function on.mark() kept = kept or game.actor(1) end\n"
               "game.after(0.2, function() print(#kept.marks, kept.marks[1].targetId) end)");
    play(20);
    assert_log("1 2\n");
}
