// The arena view: the map, and on it the players, their locks and their missiles.
/** @import {Frame} from "../overlay.js" */
/** @import {Actor, GameMap} from "../types.js" */
import { byId } from "../panels/dom.js";
import { bearing, DART, drawBrackets, drawProjectiles, lockInk, lockKind } from "./symbols.js";
import { Pen } from "./pen.js";
import { cutaway, drawTerrain } from "./terrain.js";
import { drawTrainingLabels, drawTrainingLines } from "./guides.js";
import { along, clamp } from "./vector.js";
import { Overhead } from "./views.js";
import { nameText } from "../panels/words.js";

const FULL_TILT_DEG = 42;
const MAX_NAMED_ACTORS = 40;
const MAP_VARIABLES = ["floor", "wall", "cover", "smoke", "hazard"];

/** @type {([number, number] | undefined)[]} */
const CROSS = [[-1, -1], [1, 1], undefined, [1, -1], [-1, 1]];

/**
 * @param {Pen} pen
 * @param {Overhead} view
 * @param {Frame} frame
 * @param {number} size
 */
function drawLocks(pen, view, { scene, actor }, size) {
    const owners = [...scene.actors.values()]
        .sort((a, b) => Number(a === actor) - Number(b === actor));
    for (const owner of owners) {
        const target = scene.actors.get(owner.lockTargetId);
        if (!target) continue;
        const [from, to] = [view.project(owner.position), view.project(target.position)];
        const angle = bearing(from, to);
        const span = Math.hypot(to.x - from.x, to.y - from.y);
        const gap = Math.min(22 * size * pen.unit, span / 2);
        // Each keeps to its own right, so that two who lock each other show two lines.
        const side = 2.5 * size * pen.unit;
        /** @param {number} distance */
        const at = (distance) => ({
            x: from.x + distance * Math.cos(angle) - side * Math.sin(angle),
            y: from.y + distance * Math.sin(angle) + side * Math.cos(angle),
        });
        const isFollowed = owner === actor;
        const thinnest = lockKind(owner) === "soft" ? 2.8 : 1.6; // finer dots are lost on air
        const ink = {
            ...lockInk(pen, owner),
            width: (isFollowed ? 3.5 : thinnest) * Math.max(size, 0.75),
            alpha: isFollowed ? 1 : 0.7,
            bare: !isFollowed,
        };
        const end = at(span - gap);
        pen.path([at(gap * 0.7), end]).stroke(ink);
        if (lockKind(owner) === "hard") {
            pen.figure(end, DART, (isFollowed ? 9 : 6) * size, angle).fill(ink.color, ink.alpha);
        }
        const half = (isFollowed ? 21 : 18) * size * pen.unit;
        drawBrackets(pen, to, { x: half, y: half }, owner,
            isFollowed ? { color: pen.look.variable("accent"), width: 3 * size } : ink);
    }
}

/**
 * Its team's shape, inside a ring of health, with a tick where it aims.
 * @param {Pen} pen
 * @param {Overhead} view
 * @param {Actor} actor
 * @param {number} ground
 * @param {number} size
 */
function drawActor(pen, view, actor, ground, size) {
    const { color, shape } = pen.look.kit(actor);
    const at = view.project(actor.position);
    if (actor.action === "dead") {
        pen.figure(at, CROSS, 6 * size, 0, false).stroke({ color, width: 2.5 * size, alpha: 0.7 });
        return;
    }
    const alpha = actor.flags.includes("stealthed") ? 0.35 : 1;
    const [x, y, z] = actor.position;
    if (y - actor.height > ground) {
        pen.path([at, view.project([x, ground, z])]).stroke({ color, width: 1, alpha: 0.5 });
    }
    const radius = Math.max(13 * size, actor.radius * at.scale / pen.unit);
    const angle = bearing(at, view.project(along(actor.position, actor.aim, 1)));
    const light = pen.look.variable("text");
    pen.figure(at, [[1.5, 0], [0.9, 0.42], [0.9, -0.42]], radius, angle).fill(light, alpha);
    pen.ring(at, radius).fill(pen.look.variable("casing"), 0.9 * alpha);
    pen.ring(at, radius - size, clamp(actor.health / actor.fullHealth, 0, 1))
        .stroke({ color: light, width: 2 * size, alpha: 0.9 * alpha, bare: true });
    pen.figure(at, shape, 0.56 * radius).fill(color, alpha);
}

export class ArenaView {
    #panel = byId("arena", HTMLElement);
    #terrainCanvas = byId("terrain", HTMLCanvasElement);
    #actionCanvas = byId("action", HTMLCanvasElement);
    /** @type {{map: GameMap, style: string, view: Overhead, ground: number} | undefined} */
    #drawn;

    /**
     * The map is drawn again only when it, the panel's size or its colours change.
     * @param {Frame} frame
     * @param {GameMap} map
     */
    #terrain({ look, options }, map) {
        const { clientWidth, clientHeight } = this.#terrainCanvas;
        const style = [clientWidth, clientHeight, devicePixelRatio, options.layout,
            ...MAP_VARIABLES.map((name) => look.variable(`map-${name}`))].join();
        if (this.#drawn?.map === map && this.#drawn.style === style) return this.#drawn;
        const pen = new Pen(this.#terrainCanvas, look);
        const terrain = cutaway(map);
        const tilt = options.layout === "full" ? FULL_TILT_DEG : 0;
        const view = new Overhead(terrain, tilt, pen.width, pen.height);
        drawTerrain(pen, view, terrain);
        return this.#drawn = { map, style, view, ground: terrain.ground };
    }

    /** @param {Frame} frame */
    draw(frame) {
        const { game, scene, look, options, actor } = frame;
        this.#panel.classList.toggle("empty", !game.map);
        if (!game.map || this.#terrainCanvas.clientWidth === 0) return;
        const { view, ground } = this.#terrain(frame, game.map);
        const pen = new Pen(this.#actionCanvas, look);
        const isFull = options.layout === "full";
        const isCrowded = scene.actors.size > MAX_NAMED_ACTORS;
        const size = (isFull ? 1 : 0.62) * (isCrowded ? 0.65 : 1);
        const isTraining = options.panels.includes("training");

        if (isTraining) drawTrainingLines(pen, view, frame);
        drawLocks(pen, view, frame, size);
        drawProjectiles(pen, view, frame, size);
        for (const other of scene.actors.values()) drawActor(pen, view, other, ground, size);
        if (actor) {
            const color = look.variable("accent");
            pen.ring(view.project(actor.position), 17 * size).stroke({ color, width: 2.5 * size });
        }

        // The labels that matter most go first, since a later one gives way.
        const named = new Set([actor, scene.actors.get(actor?.lockTargetId ?? 0),
            ...(isFull && !isCrowded ? scene.actors.values() : [])]);
        for (const other of named) {
            if (!other || other.action === "dead") continue;
            const drop = 22 * size + 10;
            pen.label(nameText(other.name), view.project(other.position), [-drop, drop],
                other === actor ? { color: look.variable("accent"), size: 15 } : {});
        }
        if (isTraining && isFull) drawTrainingLabels(pen, view, frame);
    }
}
