// What the arena view and the camera view both draw.
/** @import {Frame} from "../overlay.js" */
/** @import {Ink, Pen} from "./pen.js" */
/** @import {Trail} from "../stream/trails.js" */
/** @import {Actor} from "../types.js" */
/** @import {Point, View} from "./views.js" */
import { TRAIL_S } from "../stream/trails.js";
import { clamp } from "./vector.js";

const EXPIRING_S = 0.8;
const BURST_S = 0.35;
// Past this many, the projectiles of other players than the followed one are only dots.
const MAX_FULL_TRAILS = 300;

/** Points along +X. @type {[number, number][]} */
export const DART = [[1, 0], [-0.8, 0.7], [-0.35, 0], [-0.8, -0.7]];

/** @type {(from: Point, to: Point) => number} */
export const bearing = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);

/** @param {Actor} actor */
export function lockKind(actor) {
    if (!actor.lockTargetId) return "none";
    return actor.lockPhase === "acquiring" ? "acquiring" : actor.lockMode;
}

/**
 * A soft lock is dotted, one that is being acquired dashed, and a hard one solid.
 * @param {Pen} pen
 * @param {Actor} owner
 * @returns {Ink}
 */
export function lockInk(pen, owner) {
    const color = pen.look.variable("lock-line") || pen.look.kit(owner).color;
    const kind = lockKind(owner);
    if (kind === "soft") return { color, dash: [0.1, 7] };
    return kind === "acquiring" ? { color, dash: [8, 8] } : { color };
}

/**
 * The corners of a box, which close in as the lock completes.
 * @param {Pen} pen
 * @param {Point} centre
 * @param {Point} half Half the box, in the canvas's pixels.
 * @param {Actor} owner Of the lock.
 * @param {Ink} ink
 */
export function drawBrackets(pen, centre, half, owner, ink) {
    const gap = lockKind(owner) === "acquiring" ? (1 - owner.lockProgress) * 14 * pen.unit : 0;
    const arm = Math.min(half.x, half.y) * (lockKind(owner) === "soft" ? 0.25 : 0.55);
    pen.path([[-1, -1], [1, -1], [1, 1], [-1, 1]].flatMap(([sideX, sideY]) => {
        const x = centre.x + sideX * (half.x + gap);
        const y = centre.y + sideY * (half.y + gap);
        return [{ x: x - sideX * arm, y }, { x, y }, { x, y: y - sideY * arm }, undefined];
    })).stroke({ ...ink, dash: [] });
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {NonNullable<Trail["end"]>} end
 * @param {number} ageS
 * @param {number} size
 */
function drawBurst(pen, at, end, ageS, size) {
    const share = ageS / BURST_S;
    if (share >= 1 || end.cause === "expired" || end.cause === "range") return;
    const isHit = end.cause === "hit";
    pen.ring(at, size * (3 + share * (isHit ? 20 : 7))).stroke({
        color: pen.look.variable(isHit ? "text" : "muted"), alpha: 1 - share, bare: true });
}

/**
 * A trail thins with its age, and the whole of it fades as the projectile's time runs out.
 * @param {Pen} pen
 * @param {View} view
 * @param {Frame} frame
 * @param {number} size
 */
export function drawProjectiles(pen, view, { game, scene, actor }, size) {
    const isCrowded = game.trails.byId.size > MAX_FULL_TRAILS;
    for (const [id, trail] of game.trails.byId) {
        const flying = trail.end ? undefined : scene.projectiles.get(id);
        const lifeS = (trail.projectile?.lifeTicks ?? Infinity) / game.tickRate;
        const fade = clamp(lifeS / EXPIRING_S, 0.15, 1);
        const { color } = pen.look.kit(game.people.get(trail.actorId));
        const points = flying
            ? [...trail.points, { tick: scene.tick, position: flying.position }] : trail.points;
        const spots = points.map((point) => view.project(point.position));
        const [before, head] = [spots.at(-2), spots.at(-1)];
        if (isCrowded && trail.actorId !== actor?.id) {
            if (flying && head) pen.ring(head, 2 * size).fill(color, fade);
            continue;
        }
        pen.context.lineCap = "butt";
        for (let i = 1; i < points.length; i++) {
            const youth = clamp(1 - (scene.tick - points[i].tick) / game.tickRate / TRAIL_S, 0, 1);
            pen.path([spots[i - 1], spots[i]]).stroke(
                { color, width: size * (0.5 + 4.5 * youth), alpha: fade * youth, bare: true });
        }
        pen.context.lineCap = "round";
        if (!head) continue;
        if (trail.end) {
            const ageS = Math.max(0, scene.tick - trail.end.tick) / game.tickRate;
            drawBurst(pen, head, trail.end, ageS, size);
        } else if (flying) {
            // One that has lost its target is hollow.
            const tip = pen.look.variable("text");
            pen.figure(head, DART, 7 * size, before ? bearing(before, head) : 0)
                .stroke({ color: tip, width: 1, alpha: fade });
            if (flying.phase !== "lost") pen.fill(tip, fade);
        }
    }
}
