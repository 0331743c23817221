// The tables against their structs, and what their `who` column decides.
#include <criterion/criterion.h>
#include <string.h>

#include "wire/snapshot.h"

#if __has_builtin(__builtin_clear_padding)
// Sets every member, clears those that have a row, and looks for what is left.
#define CLEAR(member, ...) memset(&probe.member, 0, sizeof probe.member);
#define COVERS(TABLE, type) \
    Test(tables, every_member_of_##type##_has_a_row) { \
        type probe; \
        memset(&probe, 0xff, sizeof probe); \
        __builtin_clear_padding(&probe); \
        TABLE(CLEAR) \
        for (size_t at = 0; at < sizeof probe; at++) \
            cr_assert_eq(((uint8_t *)&probe)[at], 0, "the member at byte %zu has no row", at); \
    }
#else
#define COVERS(TABLE, type) \
    Test(tables, every_member_of_##type##_has_a_row) { \
        cr_skip("this compiler cannot tell a member from padding"); \
    }
#endif

#define CLEAR_IF_OWN(member, key, kind, who, ...) IF_OWN_##who(CLEAR(member, key))
#define WHOLE_OWN_TABLE(X) OWN_TABLE(X) ACTOR_TABLE(CLEAR_IF_OWN)

COVERS(ACTOR_TABLE, lockon_actor)
COVERS(MARK_TABLE, lockon_mark)
COVERS(PROJECTILE_TABLE, lockon_projectile)
COVERS(OBJECT_TABLE, lockon_object)
COVERS(EFFECT_TABLE, lockon_effect)
COVERS(ACTIVE_EFFECT_TABLE, lockon_active_effect)
COVERS(EVENT_TABLE, lockon_event)
COVERS(PLAYER_TABLE, lockon_player)
COVERS(TEAM_TABLE, lockon_team)
COVERS(MATCH_TABLE, lockon_match)
COVERS(VALUE_TABLE, lockon_named_value)
COVERS(WEAPON_TABLE, weapon_summary)
COVERS(WHOLE_OWN_TABLE, own_state)
COVERS(LOADOUT_TABLE, slot_status)

static uint64_t set_of(schema parts) {
    uint64_t set = 0;
    for (size_t i = 0; i < parts.count; i++) set |= UINT64_C(1) << parts.order[i];
    return set & ~(UINT64_C(1) << PART_EVIDENCE);
}

Test(tables, every_event_type_has_the_same_parts_for_players_and_spectators) {
    uint64_t types = 1 << LOCKON_EVENT_MATCH;
    uint64_t parts = 1 << PART_TYPE | 1 << PART_TICK | 1 << PART_PROGRESS;
#define SAME_PARTS(type, wire, stream) \
    cr_assert_eq(set_of((schema){EVENT_ORDER wire}), set_of((schema){EVENT_ORDER stream}), #type); \
    parts |= set_of((schema){EVENT_ORDER wire}); \
    types |= UINT64_C(1) << LOCKON_EVENT_##type;
    EVENT_TYPE_TABLE(SAME_PARTS)
    cr_assert_eq(types, (UINT64_C(1) << event_type_names.count) - 1, "a type has no row");
    cr_assert_eq(parts, (UINT64_C(1) << PART_EVIDENCE) - 1, "no type has one of the parts");
}

// A byte that makes a modest float and a modest integer alike.
enum { TRUE_BYTE = 0x40, VEILED_BYTE = 0x41 };

static void expect_shown(const void *member, const char *key, known_to who) {
    uint8_t byte = who == WHO_ALL ? TRUE_BYTE : who == WHO_ALLIES ? 0 : VEILED_BYTE;
    cr_assert_eq(*(const uint8_t *)member, byte, "%s", key);
}

#define EXPECT_SHOWN(member, key, kind, who, ...) expect_shown(&shown.member, key, WHO_##who);
#define CONCEALS(TABLE, name) \
    Test(tables, the_veil_alters_only_the_veiled_members_of_each_##name) { \
        lockon_##name truth = {0}, shown = {0}; \
        cr_assert_not(name##_conceal(&shown, &truth)); \
        memset(&truth, TRUE_BYTE, sizeof truth); \
        memset(&shown, VEILED_BYTE, sizeof shown); \
        cr_assert(name##_conceal(&shown, &truth)); \
        TABLE(EXPECT_SHOWN) \
    }

CONCEALS(ACTOR_TABLE, actor)
CONCEALS(PROJECTILE_TABLE, projectile)
CONCEALS(EVENT_TABLE, event)

Test(tables, what_is_the_owners_travels_in_the_own_row_and_no_other) {
    lockon_actor plain = {.id = 1}, warned = {.id = 1, .locked_by = 2, .profile = 3};
    int32_t plain_row[ACTOR_FIELDS], warned_row[ACTOR_FIELDS], own_row[OWN_FIELDS];
    actor_quantise(&plain, plain_row);
    actor_quantise(&warned, warned_row);
    cr_assert_arr_eq(plain_row, warned_row, sizeof plain_row);

    own_state sent = {0}, got = {0};
    own_take_from_actor(&sent, &warned);
    own_quantise(&sent, own_row);
    own_expand(own_row, &got);
    own_give_to_actor(&got, &plain);
    cr_assert(plain.locked_by == 2 && plain.profile == 3);
}

Test(tables, a_record_may_use_every_bit_of_its_mask) {
    uint8_t bytes[128];
    pack_writer w = pack_into(bytes, sizeof bytes);
    pack_array(&w, 1 + MASK_BITS);
    pack_int(&w, (INT64_C(1) << MASK_BITS) - 1);
    for (int bit = 0; bit < MASK_BITS; bit++) pack_int(&w, bit + 1);
    unpacker *u = unpacker_create();
    pack_reader r = unpack(u, bytes, w.size);
    int32_t row[ACTOR_FIELDS] = {0};
    record_read_values(&r, TABLE_ACTORS, row);
    cr_assert(read_ok(&r) && read_left(&r) == 0);
    for (int bit = 0; bit < ACTOR_FIELDS; bit++) cr_assert_eq(row[bit], bit + 1);
    unpacker_destroy(u);
}
