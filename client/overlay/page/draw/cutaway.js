// Which parts of a map to show from above. A court or a landscape is shown whole, less its lid. An
// indoor level becomes a floor plan: whatever hangs over a floor is lifted off, except that where
// floors lie above each other, the one that the followed player is on is shown.
/** @import {GameMap, Vec3} from "../types.js" */
import { clamp, cross, length, minus, mix } from "./vector.js";

export const HEADROOM_M = 1.8;
const STEP_M = 0.3;
const RIM_M = 0.8;
const CELLS = 32;

/**
 * @typedef {object} Shape
 * @property {string} kind
 * @property {Vec3} min
 * @property {Vec3} max
 * @property {Vec3[]} [triangle]
 * @property {number} upward Its unit normal's Y: 1 for a floor or a box, -1 for a ceiling.
 * @property {Vec3[]} samples Points spread over its underside, its middle first.
 */

/** @type {(points: Vec3[], pick: (...values: number[]) => number) => Vec3} */
const extreme = (points, pick) =>
    /** @type {Vec3} */ ([0, 1, 2].map((axis) => pick(...points.map((point) => point[axis]))));

/** @type {(shape: Shape) => boolean} */
export const isSteep = (shape) => Math.abs(shape.upward) < 0.5;

/** @type {(shape: Shape) => boolean} */
export const isSolid = ({ kind }) => kind !== "smoke" && kind !== "hazard";

/** @type {(middle: Vec3, corners: Vec3[]) => Vec3[]} */
const spreadOver = (middle, corners) => [middle, ...corners.map((one) => mix(middle, one, 0.6))];

/**
 * @param {GameMap} map
 * @returns {Shape[]} From the lowest up.
 */
function shapesOf({ boxes, triangles }) {
    return [
        ...boxes.map(({ kind, min, max }) => {
            const [[x0, y, z0], [x1, , z1]] = [min, max];
            const samples = spreadOver([(x0 + x1) / 2, y, (z0 + z1) / 2],
                [[x0, y, z0], [x1, y, z0], [x0, y, z1], [x1, y, z1]]);
            return { kind, min, max, upward: 1, samples };
        }),
        ...triangles.map(({ kind, a, b, c }) => {
            const [triangle, normal] = [[a, b, c], cross(minus(b, a), minus(c, a))];
            return { kind, triangle, upward: normal[1] / (length(normal) || 1),
                min: extreme(triangle, Math.min), max: extreme(triangle, Math.max),
                samples: spreadOver(mix(mix(a, b, 1 / 2), c, 1 / 3), triangle) };
        }),
    ].sort((a, b) => a.min[1] - b.min[1]);
}

/**
 * The height of its top over or under a point, or NaN.
 * @param {Shape} shape
 * @param {Vec3} point
 */
function topAt({ min, max, triangle }, [x, , z]) {
    if (x < min[0] || x > max[0] || z < min[2] || z > max[2]) return NaN;
    if (!triangle) return max[1];
    const [a, b, c] = triangle;
    /** @type {(from: Vec3, to: Vec3) => number} */
    const area = (from, to) => (from[0] - x) * (to[2] - z) - (from[2] - z) * (to[0] - x);
    const [u, v, w] = [area(b, c), area(c, a), area(a, b)];
    const sum = u + v + w;
    const isInside = Math.min(u / sum, v / sum, w / sum) > -1e-6;
    return isInside ? (u * a[1] + v * b[1] + w * c[1]) / sum : NaN;
}

/** What can be stood on or sheltered under, in a grid so that it is quick to ask about a point. */
class Surfaces {
    /** @type {Shape[][]} */
    #cells = Array.from({ length: CELLS * CELLS }, () => []);
    #map;

    /**
     * @param {GameMap} map
     * @param {Shape[]} shapes
     */
    constructor(map, shapes = []) {
        this.#map = map;
        for (const shape of shapes) this.add(shape);
    }

    /** @param {Vec3} point */
    #cellOf(point) {
        const { min, max } = this.#map;
        return [0, 2].map((axis) => clamp(
            Math.floor(CELLS * (point[axis] - min[axis]) / (max[axis] - min[axis] || 1)),
            0, CELLS - 1));
    }

    /** @param {Shape} shape */
    add(shape) {
        if (isSteep(shape) || !isSolid(shape)) return;
        const [[x0, z0], [x1, z1]] = [this.#cellOf(shape.min), this.#cellOf(shape.max)];
        for (let x = x0; x <= x1; x++) {
            for (let z = z0; z <= z1; z++) this.#cells[x * CELLS + z].push(shape);
        }
    }

    /** @param {Vec3} point */
    #near(point) {
        const [x, z] = this.#cellOf(point);
        return this.#cells[x * CELLS + z];
    }

    /**
     * The highest floor at a point that is no higher than `limit`, or -Infinity. Not every model
     * is wound the same way, so a face that looks down will do where none looks up.
     * @param {Vec3} point
     */
    floorAt(point, limit = point[1] + STEP_M) {
        let [up, down] = [-Infinity, Infinity];
        for (const shape of this.#near(point)) {
            const top = topAt(shape, point);
            if (!(top <= limit)) continue;
            if (shape.upward > 0) up = Math.max(up, top);
            else down = Math.min(down, top);
        }
        return up === -Infinity && down < Infinity ? down : up;
    }

    /** Whether something hangs over a point, with room to stand beneath it. @param {Vec3} point */
    shelters(point) {
        return this.#near(point).some((shape) =>
            shape.min[1] > point[1] + STEP_M && topAt(shape, point) >= point[1] + HEADROOM_M);
    }

    /** Its lowest floor in the middle of each cell that has one. */
    groundPoints() {
        const { min, max } = this.#map;
        return this.#cells.flatMap((shapes, cell) => {
            const [x, z] = [Math.floor(cell / CELLS), cell % CELLS].map((i, axis) =>
                min[2 * axis] + (i + 0.5) / CELLS * (max[2 * axis] - min[2 * axis]));
            const y = shapes.map((shape) => topAt(shape, [x, 0, z])).filter(Number.isFinite)
                .reduce((low, top) => Math.min(low, top), Infinity);
            return y < Infinity ? [/** @type {Vec3} */ ([x, y, z])] : [];
        });
    }
}

/** @type {(shape: {min: Vec3, max: Vec3}) => number} */
export const footprint = ({ min, max }) => (max[0] - min[0]) * (max[2] - min[2]);

/** About as much as it hides from one side. @type {(shape: Shape) => number} */
const frontage = ({ min, max, triangle }) => (max[1] - min[1]) *
    Math.max(max[0] - min[0], max[2] - min[2]) / (triangle ? 4 : 1);

export class Cutaway {
    #map;
    /** @type {Shape[]} */
    #shapes;
    #all;
    #shown;

    /** @param {GameMap} map */
    constructor(map) {
        this.#map = map;
        this.#shapes = shapesOf(map);
        this.#all = this.#shown = new Surfaces(map, this.#shapes);
        const points = this.#all.groundPoints();
        const heights = points.map((point) => point[1]).sort((a, b) => a - b);
        this.ground = heights[heights.length >> 1] ?? map.min[1];

        /** @param {Surfaces} surfaces */
        const isRoofed = (surfaces) =>
            points.filter((point) => surfaces.shelters(point)).length > 0.4 * points.length;
        const hasRoof = isRoofed(this.#all);
        const open = this.#shapes.filter((shape) => !hasRoof || !this.#isLid(shape));
        // Seen at a slant, enough walls hide the floor as a roof does.
        const walls = open.filter((shape) => isSolid(shape) && !this.#isRim(shape) &&
            (shape.triangle ? isSteep(shape) : shape.max[1] > this.ground + HEADROOM_M));
        const floorArea = footprint(map) * points.length / CELLS ** 2;
        const wallShare = walls.reduce((sum, wall) => sum + frontage(wall), 0) / floorArea;
        this.isIndoor = wallShare > (hasRoof ? 0.25 : 0.5) || isRoofed(new Surfaces(map, open));
        if (!this.isIndoor) this.#shapes = open;
    }

    /** @param {Shape} shape */
    #isLid(shape) {
        return !isSteep(shape) && shape.max[1] >= this.#map.max[1] - HEADROOM_M &&
            shape.min[1] > this.ground + HEADROOM_M;
    }

    /** Whether it is an outer wall. @param {Shape} shape */
    #isRim({ min, max }) {
        const map = this.#map;
        return max[1] - min[1] > HEADROOM_M && [0, 2].some((axis) => {
            const margin = (map.max[axis] - map.min[axis]) / 25;
            return max[axis] <= map.min[axis] + margin || min[axis] >= map.max[axis] - margin;
        });
    }

    /** An outer wall of a court is shown knee high. @param {Shape} shape */
    #lowered(shape) {
        if (this.isIndoor || !this.#isRim(shape)) return shape;
        /** @type {(point: Vec3) => Vec3} */
        const lower = ([x, y, z]) => [x, Math.min(y, this.ground + RIM_M), z];
        const { min, max, triangle } = shape;
        return { ...shape, min: lower(min), max: lower(max), triangle: triangle?.map(lower) };
    }

    /** Whether most of it hangs over a floor that is shown. @param {Shape} shape */
    #isOverhead({ samples, min, upward }) {
        const over = samples.filter((point) => {
            const floor = this.#shown.floorAt(point);
            return floor > -Infinity && (upward < -0.1 ? point : min)[1] - floor >= HEADROOM_M;
        });
        return 2 * over.length >= samples.length;
    }

    /**
     * A floor of that storey, or of a lower one. What has only sky above it is a roof, unless the
     * storey is up there.
     * @param {Shape} shape
     * @param {number} storey
     */
    #isUnderfoot(shape, storey) {
        const [x, , z] = shape.samples[0];
        const top = shape.max[1];
        return shape.upward >= 0.5 && shape.min[1] <= storey + STEP_M &&
            (top >= storey - HEADROOM_M / 2 || this.#all.shelters([x, top, z]));
    }

    /**
     * The shapes that are shown, and those that hang over them.
     * @param {number} storey The height of the floor that matters most.
     */
    cut(storey) {
        /** @type {{shown: Shape[], overhead: Shape[]}} */
        const parts = { shown: [], overhead: [] };
        this.#shown = new Surfaces(this.#map);
        for (const shape of this.#shapes) {
            const isShown = !this.#isOverhead(shape) || this.#isUnderfoot(shape, storey);
            if (isShown) this.#shown.add(shape);
            (isShown ? parts.shown : parts.overhead).push(this.#lowered(shape));
        }
        return parts;
    }

    /** The height of the floor beneath a point, or -Infinity. @param {Vec3} point */
    floorUnder(point) {
        return this.#all.floorAt(point);
    }

    /**
     * 1 if a point is on a floor above the one that a plan shows there, -1 if below, and else 0.
     * @param {Vec3} point
     */
    storeyOf(point) {
        if (!this.isIndoor) return 0;
        const rise = this.floorUnder(point) - this.#shown.floorAt(point, Infinity);
        return Number.isFinite(rise) && Math.abs(rise) >= HEADROOM_M ? Math.sign(rise) : 0;
    }
}
