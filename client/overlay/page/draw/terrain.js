// The map from above, as a cutaway: no roof, and outer walls only knee high.
/** @import {GameMap, Vec3} from "../types.js" */
/** @import {Pen} from "./pen.js" */
/** @import {Overhead} from "./views.js" */
import { along, cross, dot, minus, unit } from "./vector.js";

const RIM_M = 0.8;
const HEADROOM_M = 2.5;

/** @typedef {{kind: string, min: Vec3, max: Vec3, triangle?: Vec3[]}} Shape */

/** @type {(points: Vec3[], pick: (...values: number[]) => number) => Vec3} */
const extreme = (points, pick) =>
    /** @type {Vec3} */ ([0, 1, 2].map((axis) => pick(...points.map((point) => point[axis]))));

/** @type {(shape: {min: Vec3, max: Vec3}) => number} */
const footprint = ({ min, max }) => (max[0] - min[0]) * (max[2] - min[2]);

/** @type {(shape: Shape) => boolean} */
const isLevel = (shape) => !shape.triangle || shape.max[1] - shape.min[1] < 0.1;

/**
 * The shapes worth showing, their bounds, and the height of the ground.
 * @param {GameMap} map
 */
export function cutaway(map) {
    /** @type {Shape[]} */
    const all = [...map.boxes, ...map.triangles.map(({ a, b, c, kind }) => (
        { kind, min: extreme([a, b, c], Math.min), max: extreme([a, b, c], Math.max),
            triangle: [a, b, c] }))];
    const floors = all.filter((shape) => isLevel(shape) && footprint(shape) > footprint(map) / 4);
    const ground = floors.length ? Math.min(...floors.map((floor) => floor.max[1])) : map.min[1];

    const summit = all.filter((shape) => isLevel(shape) && shape.max[1] >= map.max[1] - 0.01);
    const isCeiling = summit.reduce((sum, shape) => sum + footprint(shape), 0) > footprint(map) / 4;
    const overhead = new Set([...floors, ...(isCeiling ? summit : [])]);
    /** @type {(shape: Shape) => boolean} */
    const isRoof = (shape) => overhead.has(shape) && shape.min[1] > ground + HEADROOM_M;
    /** @type {(shape: Shape) => boolean} */
    const isRim = ({ min, max }) => max[1] - min[1] > HEADROOM_M && [0, 2].some((axis) => {
        const margin = (map.max[axis] - map.min[axis]) / 25;
        return max[axis] <= map.min[axis] + margin || min[axis] >= map.max[axis] - margin;
    });
    /** @type {(point: Vec3) => Vec3} */
    const lowered = ([x, y, z]) => [x, Math.min(y, ground + RIM_M), z];

    const shapes = all.filter((shape) => !isRoof(shape)).map((shape) => (isRim(shape)
        ? { ...shape, min: lowered(shape.min), max: lowered(shape.max),
            triangle: shape.triangle?.map(lowered) }
        : shape));
    if (!floors.some((floor) => !floor.triangle)) {
        // A plate behind a mesh, whose seams and gaps would otherwise show the video.
        const height = map.max[1] - map.min[1];
        const plate = { kind: "wall", min: map.min, max: along(map.max, [0, -1, 0], height) };
        shapes.unshift(plate);
        floors.push(plate);
    }
    const top = Math.max(ground + 2 * HEADROOM_M, ...shapes.map((shape) => shape.max[1]));
    /** @type {Vec3} */
    const max = [map.max[0], top, map.max[2]];
    return { shapes, floors, ground, min: map.min, max };
}

/**
 * The faces that can be seen, each with how much light it gets, from -1 to 1.
 * @param {Shape} shape
 * @param {number} ground
 * @returns {{corners: Vec3[], light: number}[]}
 */
function faces({ min: [x0, y0, z0], max: [x1, y1, z1], triangle }, ground) {
    const raised = Math.min(0.22, Math.max(0, y1 - ground) * 0.045);
    if (triangle) {
        const [a, b, c] = triangle;
        const normal = unit(cross(minus(b, a), minus(c, a)), [0, 1, 0]);
        const light = Math.abs(dot(normal, [-0.2, 0.95, 0.2])) * (0.45 + raised) - 0.45;
        return [{ corners: triangle, light }];
    }
    return [
        { corners: [[x0, y0, z1], [x1, y0, z1], [x1, y1, z1], [x0, y1, z1]], light: -0.4 },
        { corners: [[x0, y1, z0], [x1, y1, z0], [x1, y1, z1], [x0, y1, z1]], light: raised },
    ];
}

/**
 * Lines a round number of metres apart, on a floor.
 * @param {Pen} pen
 * @param {Overhead} view
 * @param {Shape} floor
 */
function drawGrid(pen, view, { min: [x0, , z0], max: [x1, y, z1] }) {
    const step = 5 * 2 ** Math.max(0, Math.ceil(Math.log2(8 * pen.unit / view.scale)));
    const ink = { color: pen.look.variable("text"), width: 1, alpha: 0.07, bare: true };
    for (let x = Math.ceil(x0 / step) * step; x < x1; x += step) {
        pen.path([view.project([x, y, z0]), view.project([x, y, z1])]).stroke(ink);
    }
    for (let z = Math.ceil(z0 / step) * step; z < z1; z += step) {
        pen.path([view.project([x0, y, z]), view.project([x1, y, z])]).stroke(ink);
    }
}

/**
 * Smoke has a dotted edge, a hazard a dashed one, and cover a bright one.
 * @type {Record<string, {alpha: number, edge: number, dash?: number[]}>}
 */
const FINISHES = {
    wall: { alpha: 1, edge: 0.14 },
    cover: { alpha: 1, edge: 0.55 },
    smoke: { alpha: 0.2, edge: 0.6, dash: [0.1, 5] },
    hazard: { alpha: 0.25, edge: 0.9, dash: [7, 6] },
};

/**
 * @param {Pen} pen
 * @param {Overhead} view
 * @param {ReturnType<typeof cutaway>} terrain
 */
export function drawTerrain(pen, view, { shapes, floors, ground }) {
    /** @type {(shape: Shape) => number} */
    const nearness = ({ min, max }) => (max[1] <= ground ? max[1] - 1e6
        : min[2] * view.sin + min[1] * view.cos + (max[1] + max[2] * view.sin) / 1000);
    for (const shape of [...shapes].sort((a, b) => nearness(a) - nearness(b))) {
        const kind = shape.kind in FINISHES ? shape.kind : "wall";
        const { alpha, edge, dash } = FINISHES[kind];
        const isGround = kind === "wall" && shape.max[1] <= ground;
        const color = pen.look.variable(isGround ? "map-floor" : `map-${kind}`);
        for (const { corners, light } of faces(shape, ground)) {
            pen.path(corners.map((corner) => view.project(corner)), true).fill(color, alpha);
            if (!dash) pen.fill(light < 0 ? "black" : "white", Math.abs(light));
            if (shape.triangle && !dash) continue;
            const edgeColor = dash ? color : pen.look.variable("text");
            pen.stroke({ color: edgeColor, width: dash ? 1.5 : 1, alpha: edge, dash, bare: true });
        }
        if (isGround && !shape.triangle && floors.includes(shape)) drawGrid(pen, view, shape);
    }
}
