// From the world to a canvas: from above, or through an observer's camera.
/** @import {Actor, Camera, GameMap, Vec3} from "../types.js" */
/** @import {Pen} from "./pen.js" */
import { axesOf, DEGREE, dot, minus } from "./vector.js";

const NEAR_M = 0.2;

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {scale: number}} Spot With the pixels that a metre takes there. */
/** @typedef {{project(point: Vec3): Spot | undefined}} View Undefined is behind the camera. */

/** Fits the whole map, with -Z away from the viewer and no perspective. */
export class Overhead {
    /**
     * @param {Pick<GameMap, "min" | "max">} bounds
     * @param {number} tiltDeg From straight down.
     * @param {number} width
     * @param {number} height
     */
    constructor({ min, max }, tiltDeg, width, height) {
        this.sin = Math.sin(tiltDeg * DEGREE);
        this.cos = Math.cos(tiltDeg * DEGREE);
        const top = min[2] * this.cos - max[1] * this.sin;
        const bottom = max[2] * this.cos - min[1] * this.sin;
        this.scale = Math.min(width / (max[0] - min[0] || 1), height / (bottom - top || 1));
        this.x = width / 2 - this.scale * (min[0] + max[0]) / 2;
        this.y = height / 2 - this.scale * (top + bottom) / 2;
    }

    /** @param {Vec3} point */
    project([x, y, z]) {
        const { scale } = this;
        return { x: this.x + scale * x, y: this.y + scale * (z * this.cos - y * this.sin), scale };
    }
}

export class Perspective {
    /**
     * @param {Camera} camera
     * @param {number} width
     * @param {number} height
     */
    constructor(camera, width, height) {
        this.position = camera.position;
        this.axes = axesOf(camera.forward, camera.up);
        this.centre = { x: width / 2, y: height / 2 };
        this.focal = height / 2 / Math.tan(camera.fov * DEGREE / 2);
    }

    /** To the right, down and ahead of the camera. @param {Vec3} point */
    relative(point) {
        const offset = minus(point, this.position);
        const { right, up, forward } = this.axes;
        return { x: dot(offset, right), y: -dot(offset, up), depth: dot(offset, forward) };
    }

    /** @param {Vec3} point */
    project(point) {
        const { x, y, depth } = this.relative(point);
        if (depth < NEAR_M) return undefined;
        const scale = this.focal / depth;
        return { x: this.centre.x + x * scale, y: this.centre.y + y * scale, scale };
    }

    /**
     * Where an arrow to the point goes, on an ellipse that keeps clear of the corners' panels.
     * @param {Vec3} point
     */
    edge(point) {
        const { x, y, depth } = this.relative(point);
        // What is behind is shown below, even if it is level with the camera.
        const down = depth < 0 ? Math.max(y, 0) - depth / 2 : y;
        const angle = Math.atan2(down, x);
        const reach = 1 / Math.hypot(Math.cos(angle) / (0.5 * this.centre.x),
            Math.sin(angle) / (0.72 * this.centre.y));
        return {
            x: this.centre.x + reach * Math.cos(angle),
            y: this.centre.y + reach * Math.sin(angle),
            angle,
        };
    }
}

/**
 * Of a circle that holds an actor as the view shows it, in pixels of the design.
 * @param {Pen} pen
 * @param {View} view
 * @param {Actor} actor
 * @param {Spot} at Where it is.
 * @param {number} size Of the view's symbols.
 */
export function bodyRadius(pen, view, { radius, height }, at, size) {
    const metres = view instanceof Overhead ? radius : height / 2;
    return Math.max(13 * size, metres * at.scale / pen.unit);
}
