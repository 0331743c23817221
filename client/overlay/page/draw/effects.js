// What effects do to an actor. Each look goes by what an effect does, so a new one needs none.
/** @import {Actor, Effect} from "../types.js" */
/** @import {Layer} from "./layers.js" */
import { nameText, spaced } from "../panels/words.js";
import { bodyRadius } from "./views.js";

/** @type {[number, number][]} */
const BOLT = [[0.35, -1], [-0.6, 0.2], [-0.05, 0.2], [-0.35, 1], [0.6, -0.2], [0.05, -0.2]];
/** @type {[number, number][]} */
const FLAME = [[0.1, -1], [0.65, 0.15], [0.45, 0.75], [0, 0.95], [-0.5, 0.75], [-0.65, 0.1],
    [-0.3, -0.4], [-0.15, -0.05]];
/** @type {[number, number][]} */
const PLUS = [[-0.3, -0.9], [0.3, -0.9], [0.3, -0.3], [0.9, -0.3], [0.9, 0.3], [0.3, 0.3],
    [0.3, 0.9], [-0.3, 0.9], [-0.3, 0.3], [-0.9, 0.3], [-0.9, -0.3], [-0.3, -0.3]];
/** @type {[number, number][]} */
const STAR = [[0, -1], [0.3, -0.3], [1, 0], [0.3, 0.3], [0, 1], [-0.3, 0.3], [-1, 0], [-0.3, -0.3]];

/** The CSS variable of each tone, and the sign of one that has no ring. */
const SIGNS = new Map([["jam", BOLT], ["harm", FLAME], ["heal", PLUS], ["text", STAR]]);

/**
 * The name of the CSS variable that has its colour.
 * @param {Effect | undefined} effect
 * @returns {string}
 */
export function toneOf(effect) {
    if (!effect) return "text";
    if (effect.flags.includes("jammed")) return "jam";
    if (effect.flags.includes("stealthed")) return "cloak";
    if (effect.shield > 0) return "shield";
    if (effect.damage) return effect.damage > 0 ? "harm" : "heal";
    return "text";
}

/** A shield is a bubble, a cloak a dotted ring, and any other a sign. @type {Layer} */
export function drawEffects(pen, view, { game, scene }, size) {
    for (const actor of scene.actors.values()) {
        const at = actor.effects.length > 0 && view.project(actor.position);
        if (!at) continue;
        const radius = bodyRadius(pen, view, actor, at, size);
        const tones = new Set(actor.effects.map((name) => toneOf(game.effect(name))));
        if (tones.has("shield")) {
            const color = pen.look.variable("shield");
            pen.ring(at, radius + 8 * size).fill(color, 0.22).stroke({ color, width: 2 * size });
        }
        if (tones.has("cloak")) {
            pen.ring(at, radius + 3 * size)
                .stroke({ color: pen.look.variable("cloak"), width: 3 * size, dash: [0.1, 6] });
        }
        [...SIGNS].filter(([tone]) => tones.has(tone)).forEach(([tone, sign], i) => {
            const place = { x: at.x - (radius + (17 + 15 * i) * size) * pen.unit, y: at.y };
            const color = pen.look.variable(tone);
            pen.figure(place, sign, 8 * size).stroke({ color, width: 0.5 }).fill(color);
        });
    }
}

/** @param {Actor} actor */
const effectsText = ({ effects: [first, ...more] }) =>
    nameText(spaced(first)) + (more.length ? ` +${more.length}` : "");

/** Names them, since a game's own effect, such as carrying a flag, says it all. @type {Layer} */
export function labelEffects(pen, view, { game, scene }, size) {
    for (const actor of scene.actors.values()) {
        const at = actor.effects.length > 0 && view.project(actor.position);
        if (!at) continue;
        const drop = bodyRadius(pen, view, actor, at, size) + 19 * size + 8;
        pen.label(effectsText(actor), at, [drop, drop + 17],
            { color: pen.look.variable(toneOf(game.effect(actor.effects[0]))) });
    }
}
