/** @import {Vec3} from "../types.js" */

export const DEGREE = Math.PI / 180;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(from: Vec3, direction: Vec3, amount: number) => Vec3} */
export const along = (from, [x, y, z], amount) =>
    [from[0] + x * amount, from[1] + y * amount, from[2] + z * amount];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const minus = (a, b) => along(a, b, -1);

/** @type {(a: Vec3, b: Vec3, share: number) => Vec3} */
export const mix = (a, b, share) => along(a, minus(b, a), share);

/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const cross = (a, b) =>
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(v: Vec3) => number} */
export const length = (v) => Math.hypot(...v);

/** @type {(v: Vec3, fallback: Vec3) => Vec3} */
export const unit = (v, fallback) =>
    (length(v) > 1e-6 ? along([0, 0, 0], v, 1 / length(v)) : fallback);

/**
 * The axes of something that looks along `direction`, even straight up.
 * @param {Vec3} direction
 * @param {Vec3} [skyward]
 */
export function axesOf(direction, skyward = [0, 1, 0]) {
    const forward = unit(direction, [1, 0, 0]);
    const level = unit(cross(forward, [0, 1, 0]), [0, 0, 1]);
    const right = unit(cross(forward, skyward), level);
    return { forward, right, up: cross(right, forward) };
}

/**
 * Points on an arc around `origin`, centred on `forward` and spread towards `side`.
 * @param {Vec3} origin
 * @param {Vec3} forward
 * @param {Vec3} side
 * @param {number} fullAngleDeg
 * @param {number} radius
 */
export function arc(origin, forward, side, fullAngleDeg, radius) {
    const steps = 24;
    return Array.from({ length: steps + 1 }, (_, step) => {
        const angle = (step / steps - 0.5) * fullAngleDeg * DEGREE;
        const ahead = along(origin, forward, radius * Math.cos(angle));
        return along(ahead, side, radius * Math.sin(angle));
    });
}
