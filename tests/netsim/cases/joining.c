// lockon/client.h, from the options to the end of a connection.
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

#include "arena/admin.h"
#include "fixture.h"
#include "transport/transport.h"

TestSuite(joining, .fini = finish);

static void expect_bad_options(lockon_client_options options, const char *cause) {
    lockon_error error = {""};
    cr_assert_null(lockon_client_connect(&options, sizeof options, 0, &error));
    cr_assert(strstr(error.message, cause), "\"%s\" lacks \"%s\"", error.message, cause);
    cr_assert_null(lockon_client_connect(&options, sizeof options, 0, NULL));
}

Test(joining, wrong_options_are_named_before_anything_is_sent) {
    const char *here = "127.0.0.1:1";
    char long_name[LOCKON_NAME_BYTES + 1] = "";
    memset(long_name, 'n', LOCKON_NAME_BYTES);
    expect_bad_options((lockon_client_options){0}, "HOST");
    expect_bad_options((lockon_client_options){.address = "127.0.0.1:70000"}, "70000");
    expect_bad_options((lockon_client_options){.address = here, .name = long_name}, "64 bytes");
    expect_bad_options((lockon_client_options){.address = here, .name = "\xff"}, "UTF-8");
    expect_bad_options((lockon_client_options){.address = here, .arena = 257}, "256");
    expect_bad_options((lockon_client_options){.address = here, .ticket = "hello"}, "ticket");
}

static void expect_empty(lockon_client *c) {
    const lockon_vec3 ahead = {1, 0, 0};
    cr_assert(!lockon_client_self(c) && !lockon_client_actor(c, 0));
    cr_assert(!lockon_client_find_actor(c, 1) && !lockon_client_projectile(c, 0));
    cr_assert(!lockon_client_player(c, 0) && !lockon_client_team(c, 0));
    cr_assert(!lockon_client_weapon_name(c, 0) && !lockon_client_class_name(c, 0));
    cr_assert(!lockon_client_weapon(c, 0) && !lockon_client_hud_slot(c, 0));
    cr_assert(!lockon_client_map_serial(c) && !lockon_client_map_triangle(c, 0));
    cr_assert(!lockon_client_next_event(c) && !lockon_client_next_message(c));
    cr_assert_eq(lockon_client_hud(c)->range_m, 0);
    cr_assert_str_empty(lockon_client_match(c)->id);
    cr_assert_eq(lockon_client_cast(c, ahead, ahead, 0, ~0u), 1);
    cr_assert_eq(lockon_client_assist_move(c, ahead, ahead).x, 1);
    cr_assert_not(lockon_client_send_message(c, "hi", 2, false));
}

Test(joining, every_call_is_safe_before_an_answer_and_after_five_seconds_without_one) {
    transport_limits limits = transport_default_limits();
    transport *never_polled =
        transport_listen((transport_address){0x7f000001, 0}, 1, &limits, NULL);
    char address[TRANSPORT_ADDRESS_BYTES];
    lockon_client_options options = {
        .address = transport_address_text(transport_local_address(never_polled), address)};
    lockon_client *c = lockon_client_connect(&options, sizeof options, 0, NULL);
    lockon_client_set_input(c, &(lockon_input){.pressed = ~0u}, sizeof(lockon_input));
    cr_assert_eq(lockon_client_update(c, 0), LOCKON_CLIENT_CONNECTING);
    expect_empty(c);
    cr_assert_eq(lockon_client_update(c, MS(4999)), LOCKON_CLIENT_CONNECTING);
    cr_assert_eq(lockon_client_update(c, MS(5000)), LOCKON_CLIENT_CLOSED);
    cr_assert_str_eq(lockon_client_get_status(c)->reason, "unreachable");
    cr_assert(strstr(lockon_client_get_status(c)->cause, address));
    expect_empty(c);
    lockon_client_destroy(c);
    transport_destroy(never_polled);
}

Test(joining, a_ticket_holder_refuses_a_server_that_would_seal_nothing) {
    start(YARD);
    char pass[TICKET_PASS_BYTES];
    memcpy(pass, netsim_add(net, NULL)->pass, sizeof pass);
    start_with((netsim_plan){.settings = YARD, .open = true});
    player *with = netsim_add(net, NULL), *without = enter(clean_link, NULL);
    netsim_connect(net, with, &(client_plan){.options.ticket = pass});
    run(MS(200));
    cr_assert_str_eq(player_status(with)->reason, "badTicket");
    cr_assert_null(lockon_client_player(without->client, 1));
}

Test(joining, a_goodbye_is_safe_to_show_and_the_last_view_stays) {
    start(YARD);
    player *p = enter(clean_link, NULL);
    host_kick(net->host, &(player_choice){.identity = "p1"}, "be \x1b[31mnice");
    run(MS(100));
    const lockon_client_status *status = player_status(p);
    cr_assert_str_eq(status->reason, "kicked");
    cr_assert(strstr(status->cause, "nice") && !strchr(status->cause, '\x1b'));
    cr_assert(lockon_client_self(p->client));
}

Test(joining, a_ticket_decides_name_team_class_and_loadout_and_everyone_gets_its_data) {
    start(YARD);
    player *earlier = enter(clean_link, NULL),
           *p = netsim_add(net, &(ticket_claims){.audience = TICKET_DEFAULT_AUDIENCE,
                                                 .expires_s = NETSIM_WALL_START_S + 60,
                                                 .player = "7",
                                                 .name = "Zoë",
                                                 .team = "red",
                                                 .class_name = "mech",
                                                 .loadout = {"sabre"},
                                                 .loadout_count = 1,
                                                 .data = "hat=3"});
    netsim_connect(net, p, &(client_plan){.options = {.name = "other", .class_name = "medic"}});
    run(MS(500));
    player *later = enter(clean_link, NULL);
    run(MS(500));

    const lockon_actor *self = lockon_client_self(p->client);
    cr_assert_str_eq(lockon_client_class_name(p->client, self->class_index), "mech");
    cr_assert_str_eq(lockon_client_team(p->client, self->team - 1)->name, "red");
    uint32_t weapon = lockon_client_hud_slot(p->client, 0)->weapon;
    cr_assert_str_eq(lockon_client_weapon_name(p->client, weapon), "sabre");
    cr_assert_null(lockon_client_hud_slot(p->client, 1));
    for (player **other = (player *[]){earlier, later, NULL}; *other; other++) {
        cr_assert_str_eq(lockon_client_find_player((*other)->client, self->player_id)->name, "Zoë");
        cr_assert_str_eq(lockon_client_player_data((*other)->client, self->player_id), "hat=3");
    }
}

// Slabs of random sizes, enough of them to take several chunks however they are compressed.
static char *large_map(void) {
    char *yaml;
    size_t size;
    FILE *out = open_memstream(&yaml, &size);
    fputs("map:\n  spawns: [{position: [0, 0, 0]}]\n  boxes:\n"
          "    - {min: [-9, -1, -9], max: [9, 0, 9]}\n",
          out);
    rng r = {1};
    for (int i = 0; i < 4000; i++) {
        float x = rng_between(&r, 20, 900), y = rng_unit(&r), z = rng_between(&r, 20, 900);
        fprintf(out, "    - {min: [%f, %f, %f], max: [%f, %f, %f]}\n", x, y, z,
                x + 1 + rng_unit(&r), y + 1 + rng_unit(&r), z + 1 + rng_unit(&r));
    }
    fclose(out);
    return yaml;
}

static uint64_t bytes_to_join(player *p, const char *map_cache) {
    netsim_connect(net, p, &(client_plan){.options.map_cache = map_cache});
    for (int wait = 0; wait < 1000 && !lockon_client_self(p->client); wait++) run(MS(10));
    cr_assert(lockon_client_map_triangle(p->client, 4001 * 12 - 1));
    cr_assert_eq(player_status(p)->map_progress, 1);
    return player_status(p)->bytes_received;
}

Test(joining, a_map_is_fetched_once_and_again_if_its_cached_copy_is_damaged) {
    char directory[] = "/tmp/lockon-maps-XXXXXX", path[512] = "", *yaml = large_map();
    cr_assert(mkdtemp(directory));
    start(yaml);
    free(yaml);
    player *p = netsim_add(net, NULL);
    p->faults = poor_link;
    const uint64_t window_bytes = 4 * MAP_CHUNK_BYTES;
    cr_assert_gt(bytes_to_join(p, directory), window_bytes);
    cr_assert_lt(bytes_to_join(p, directory), MAP_CHUNK_BYTES);

    DIR *listing = opendir(directory);
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_name[0] != '.') snprintf(path, sizeof path, "%s/%s", directory, entry->d_name);
    closedir(listing);
    FILE *file = fopen(path, "r+b");
    cr_assert(file && fseek(file, 1000, SEEK_SET) == 0 && fputs("damage", file) >= 0);
    fclose(file);
    cr_assert_gt(bytes_to_join(p, directory), window_bytes);
    cr_assert_lt(bytes_to_join(p, directory), MAP_CHUNK_BYTES);

    cr_assert(remove(path) == 0 && rmdir(directory) == 0);
    cr_assert_gt(bytes_to_join(p, directory), window_bytes, "a missing cache is no fault");
}

Test(joining, a_server_that_keeps_changing_its_map_cannot_fill_the_disk) {
    char directory[] = "/tmp/lockon-maps-XXXXXX", text[512];
    cr_assert(mkdtemp(directory));
    start(YARD "match: {timeLimit: 1 s, results: 1 s}\n");
    player *p = netsim_add(net, NULL);
    netsim_connect(net, p, &(client_plan){.options.map_cache = directory});
    run(MS(500));
    for (uint32_t maps = 1; maps < 20; maps++) {
        snprintf(text, sizeof text,
                 "match: {timeLimit: 1 s, results: 1 s}\n"
                 "map: {spawns: [{position: [0, 0, 0]}], "
                 "boxes: [{min: [-9, -1, -9], max: [9, 0, %u]}]}\n",
                 9 + maps);
        netsim_reload(net, text);
        for (int wait = 0; wait < 100 && lockon_client_map_serial(p->client) <= maps; wait++)
            run(MS(100));
    }
    cr_assert_eq(lockon_client_map_serial(p->client), 20);

    int files = 0;
    DIR *listing = opendir(directory);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        snprintf(text, sizeof text, "%s/%s", directory, entry->d_name);
        files += entry->d_name[0] != '.' && remove(text) == 0;
    }
    closedir(listing);
    cr_assert(rmdir(directory) == 0);
    cr_assert_eq(files, 16);
}

Test(joining, a_reload_changes_the_weapons_at_once_and_the_map_with_the_next_match) {
    start(YARD "match: {timeLimit: 3 s, results: 1 s}\n");
    player *p = enter((faults){.round_trip_us = MS(100)}, pilot_wanderer);
    uint32_t hornet = lockon_client_hud_slot(p->client, 0)->weapon;
    netsim_reload(net, PLAIN "match: {timeLimit: 3 s, results: 1 s}\n"
                             "weapons: {hornet: {damage: 55}}\n");
    run(MS(500));
    cr_assert_eq(lockon_client_weapon(p->client, hornet)->damage, 55);
    cr_assert_eq(lockon_client_map_serial(p->client), 1);
    run(SECONDS(5));
    cr_assert_eq(lockon_client_map_serial(p->client), 2);
    cr_assert_null(lockon_client_map_triangle(p->client, 12));
    cr_assert_eq(player_status(p)->state, LOCKON_CLIENT_ACTIVE);
    uint64_t corrections = player_status(p)->corrections;
    run(SECONDS(1));
    cr_assert_eq(player_status(p)->corrections, corrections, "it still walks the old map");
}

static const char *cached_path(const char *directory, int number) {
    static char path[512];
    snprintf(path, sizeof path, "%s/%064x.map.zst", directory, number);
    return path;
}

// Joins with so many maps of that size in the cache, and returns how many of them have gone.
static int count_evicted(int count, off_t size) {
    char directory[] = "/tmp/lockon-maps-XXXXXX", other[512];
    cr_assert(mkdtemp(directory));
    snprintf(other, sizeof other, "%s/the-game's-own.map.zst", directory);
    for (int age = 0; age <= count; age++) {
        const char *path = age < count ? cached_path(directory, age) : other;
        FILE *file = fopen(path, "wb");
        cr_assert(file && fclose(file) == 0 && truncate(path, size) == 0);
        cr_assert(utime(path, &(struct utimbuf){.modtime = 100000 - age}) == 0);
    }
    start(YARD);
    player *p = netsim_add(net, NULL);
    netsim_connect(net, p, &(client_plan){.options.map_cache = directory});
    run(MS(500));

    int kept = 0, others = 0;
    while (remove(cached_path(directory, kept)) == 0) kept++;
    cr_assert(remove(other) == 0);
    DIR *listing = opendir(directory);
    for (const struct dirent *entry; (entry = readdir(listing));)
        others += unlinkat(dirfd(listing), entry->d_name, 0) == 0;
    closedir(listing);
    cr_assert(rmdir(directory) == 0);
    cr_assert_eq(others, 1, "beside the new map, an older one outlived a newer");
    return count - kept;
}

Test(joining, a_map_cache_with_room_loses_nothing) {
    cr_assert_eq(count_evicted(255, 1), 0);
}

Test(joining, the_oldest_maps_leave_a_cache_of_256) {
    cr_assert_eq(count_evicted(2560, 1), 2560 - 255);
}

Test(joining, the_oldest_maps_leave_a_cache_of_512_mib) {
    cr_assert_eq(count_evicted(40, 16 << 20), 40 - 31);
}
