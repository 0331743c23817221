// The missile warning, worked out as the client library does for a player.
/** @import {Actor} from "../types.js" */
/** @import {Game, Scene} from "./game.js" */
import { along, axesOf, clamp, dot, length, minus, unit } from "../draw/vector.js";

/**
 * The harmful projectiles that are after the actor, from the soonest. A `bearing` is in radians to
 * the right of its heading, and `impactS` is infinite while it outruns the missile.
 * @param {Game} game
 * @param {Scene} scene
 * @param {Actor} actor
 */
export function threatsTo(game, scene, actor) {
    const { forward, right } = axesOf([actor.aim[0], 0, actor.aim[2]]);
    const halfAxis = Math.max(0, actor.height / 2 - actor.radius);
    return [...scene.projectiles.values()]
        .filter(({ targetId, phase, decoyId, weapon }) => targetId === actor.id &&
            phase !== "lost" && !decoyId && (game.weapon(weapon)?.damage ?? 0) >= 0)
        .map(({ position, velocity }) => {
            const offset = minus(position, actor.position);
            const fromAxis = along(offset, [0, -1, 0], clamp(offset[1], -halfAxis, halfAxis));
            const gap = Math.max(0, length(fromAxis) - actor.radius);
            const closing = length(velocity) + dot(actor.velocity, unit(offset, forward));
            return {
                position,
                bearing: Math.atan2(dot(offset, right), dot(offset, forward)),
                impactS: closing > 0 ? gap / closing : Infinity,
            };
        }).sort((a, b) => a.impactS - b.impactS || 0);
}
