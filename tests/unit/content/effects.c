// The mistakes that the keys of effects and objects allow.
#include <stdio.h>

#include "reading.h"

#define HORNET "weapons:\n  hornet:\n    "
#define AT_HORNET "my.yaml:3: weapons.hornet."

Test(effects, an_unknown_effect_or_object_is_refused_with_its_line) {
    expect_refused(HORNET "onHit: {effect: brun}\neffects: {burn: {duration: 1 s}}",
                   AT_HORNET "onHit.effect:", "did you mean \"burn\"?");
    expect_refused(HORNET "onUse: {effect: x}", AT_HORNET "onUse.effect:", "nothing in effects");
    expect_refused(HORNET "onUse: {spawn: x}", AT_HORNET "onUse.spawn:", "nothing in objects");
    expect_refused(HORNET "onEnd: {spawn: x}", AT_HORNET "onEnd.spawn:", "nothing in objects");
}

Test(effects, what_cannot_work_is_refused) {
    expect_refused("effects:\n  e: {shield: 5}", "my.yaml:2: effects.e.duration:", "missing");
    expect_refused("effects:\n  e: {duration: 1 s, damage: {amount: 5}}",
                   "my.yaml:2: effects.e.damage.interval:", "missing");
    expect_refused("effects:\n  e: {duration: 1 s, flags: [flying]}", "my.yaml:2: effects.e.flags:",
                   "stealthed, phased, invulnerable, superArmor, jammed)");
    expect_refused("objects:\n  o: {kind: smoke}", "my.yaml:2: objects.o.radius:", "missing");
    expect_refused("objects: {o: {kind: smoke, radius: 1}}\nweapons:\n"
                   "  w: {kind: hitscan, onEnd: {spawn: o}}",
                   "my.yaml:3: weapons.w.onEnd.spawn:", "needs a projectile");
}

Test(effects, a_limit_that_is_passed_is_refused_with_its_line) {
    expect_refused("rules: {maxObjects: 1}\nobjects:\n  o:\n    kind: smoke\n    radius: 1\n"
                   "    posts: [[0, 0, 0], [1, 1, 1]]",
                   "my.yaml:6: objects.o.posts:", "past rules.maxObjects of 1");
    char yaml[2048];
    int length = sprintf(yaml, "effects:\n");
    for (int n = 0; n <= MAX_EFFECTS; n++)
        length += sprintf(yaml + length, "  e%d: {duration: 1 s}\n", n);
    expect_refused(yaml, "my.yaml:34: effects:", "past the limit of 32");
}

Test(effects, an_object_needs_the_shape_that_its_kind_has) {
    expect_refused("objects:\n  o: {kind: barrier, radius: 2}",
                   "my.yaml:2: objects.o.size:", "missing");
    expect_refused("objects:\n  o: {kind: barrier, size: [1, 0, 1]}",
                   "my.yaml:2: objects.o.size:", "each side");
    expect_refused("objects:\n  o: {kind: zone}", "my.yaml:2: objects.o.radius:", "or a size");
    expect_refused("objects:\n  o: {kind: zone, radius: 1, size: [1, 1, 1]}",
                   "my.yaml:2: objects.o.size:", "not both");
    expect_refused("objects:\n  o: {kind: pickup, effect: x}",
                   "my.yaml:2: objects.o.effect:", "nothing in effects");
}
