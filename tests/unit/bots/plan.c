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
