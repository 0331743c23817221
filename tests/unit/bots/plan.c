#include "bots/plan.h"

#include <criterion/criterion.h>
#include <string.h>

#include "bots/search.h"

Test(plan, every_arena_gets_its_share_of_the_mix_and_of_the_cheaters) {
    plan p = {.players = 160, .cheaters = 10};
    behaviour dealt[160];
    cr_assert(plan_read_mix(&p, "fighter=60%, Idler=30", NULL));
    plan_deal_behaviours(&p, dealt);
    for (int arena = 0; arena < 10; arena++) {
        int counts[BEHAVIOUR_COUNT] = {0};
        for (int seat = 0; seat < 16; seat++) counts[dealt[16 * arena + seat]]++;
        cr_assert_eq(counts[BEHAVIOUR_CHEATER], 1);
        cr_assert_eq(counts[BEHAVIOUR_FIGHTER], 10);
        cr_assert_eq(counts[BEHAVIOUR_IDLER], 5);
    }
}

Test(plan, a_bad_mix_names_what_is_wrong) {
    const char *cases[][2] = {
        {"sniper", "'sniper'"}, {"idler=nan", "'nan'"}, {"idler=0", "above 0"}, {"", "above 0"}};
    for (size_t i = 0; i < 4; i++) {
        plan p;
        lockon_error error;
        cr_assert_not(plan_read_mix(&p, cases[i][0], &error));
        cr_assert_not_null(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

Test(search, ends_within_three_percent_under_any_capacity) {
    for (int64_t capacity = 0; capacity <= 4100; capacity++) {
        search s = {.limit = 4000};
        int runs = 0;
        for (int64_t players; (players = search_next(&s)); runs++) {
            search_record(&s, players, players <= capacity);
        }
        cr_assert(s.held <= capacity && s.held >= 0.97 * (double)capacity && runs <= 15);
    }
}

Test(plan, threads_follow_the_bots_and_leave_a_core_to_a_local_server) {
    plan p = {.players = 400, .servers = {{0xc0000201, 7777}}, .server_count = 1};
    cr_assert_eq(plan_thread_count(&p, 8), 1);
    p.players = 401;
    cr_assert_eq(plan_thread_count(&p, 8), 2);
    p.players = 20000;
    cr_assert_eq(plan_thread_count(&p, 8), 8);
    p.servers[0].ip = 0x7f000001;
    cr_assert_eq(plan_thread_count(&p, 8), 7);
    cr_assert_eq(plan_thread_count(&p, 1), 1);
    p.threads = 12;
    cr_assert_eq(plan_thread_count(&p, 8), 12);
    p.players = 3;
    cr_assert_eq(plan_thread_count(&p, 8), 3);
}

Test(plan, a_bandwidth_is_in_bits_and_never_taken_for_bytes) {
    const char *good[] = {"128k", "128kbit", "128 kbit/s", "128Kbps", "0.128Mbit"};
    const char *bad[] = {"128", "128kB", "128kB/s", "128kBps", "fast", "0k", "-1M", "2000M", ""};
    lockon_error error;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        plan p = {0};
        cr_assert(plan_read_bandwidth(&p, good[i], &error), "%s", good[i]);
        cr_assert_float_eq(p.network.down_bits_per_s, 128000, 0.001);
    }
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_assert_not(plan_read_bandwidth(&(plan){0}, bad[i], &error), "%s", bad[i]);
}
