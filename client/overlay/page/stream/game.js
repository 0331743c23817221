// What the stream has said so far, and how things stand between two states.
/** @import {Actor, Arena, Camera, GameEvent, GameMap, GameObject, Inspection} from "../types.js" */
/** @import {Match, Message, Person, Projectile, State, Vec3} from "../types.js" */
/** @import {Schedule} from "./schedule.js" */
import { Trails } from "./trails.js";
import { clamp, dot, length, minus, mix } from "../draw/vector.js";

const MAX_REMEMBERED_ACTORS = 4096;
const CAMERA_LIFE_S = 1;
const RESULT_LIFE_MS = 8000;
const CUT_DISTANCE_M = 8;

/**
 * @typedef {object} Scene One instant.
 * @property {number} tick With a fraction.
 * @property {Map<number, Actor>} actors
 * @property {Map<number, Projectile>} projectiles
 * @property {Map<number, GameObject>} objects
 * @property {Camera | undefined} camera
 */

/** @type {(a: Camera, b: Camera) => boolean} */
const isCut = (a, b) => a.playerId !== b.playerId || dot(a.forward, b.forward) < 0 ||
    length(minus(a.position, b.position)) > CUT_DISTANCE_M;

/** @type {(fromMs: number, toMs: number, nowMs: number) => number} */
const shareOf = (fromMs, toMs, nowMs) => clamp((nowMs - fromMs) / (toMs - fromMs || 1), 0, 1);

/**
 * Moves each thing that is in both a share of the way to its next position.
 * @template {{id: number, position: Vec3}} T
 * @param {Map<number, T>} things
 * @param {T[]} next
 * @param {number} share
 */
function glide(things, next, share) {
    for (const to of next) {
        const from = things.get(to.id);
        if (from) things.set(to.id, { ...from, position: mix(from.position, to.position, share) });
    }
}

export class Game {
    /** @type {GameMap | undefined} */
    map;
    /** @type {Arena | undefined} */
    arena;
    /** @type {Match | undefined} */
    match;
    /** How the last match ended, until play begins in the next. @type {Match | undefined} */
    result;
    #resultMs = 0;
    /** The stream's own, which `match` may be kept from by a result. @type {Match | undefined} */
    #latestMatch;
    /** @type {State | undefined} */
    state;
    stateMs = -Infinity;
    trails = new Trails();
    /** By actor id, and kept past its death: its missiles fly on. @type {Map<number, Person>} */
    people = new Map();
    /** By actor id. @type {Map<number, Inspection>} */
    inspections = new Map();
    /** @type {{pose: Camera, tick: number, ms: number} | undefined} */
    #camera;

    get tickRate() {
        return this.arena?.tickRate ?? 60;
    }

    /** Whether the match has more than one round. An early replay only shows it by having them. */
    get hasRounds() {
        const { round = 0, phase } = this.match ?? {};
        return (this.arena?.rounds ?? 0) > 1 || round > 1 || phase === "roundOver";
    }

    /** @param {string | null | undefined} name */
    weapon(name) {
        return this.arena?.weapons.find((weapon) => weapon.name === name);
    }

    /** @param {string} name */
    effect(name) {
        return this.arena?.effects.find((effect) => effect.name === name);
    }

    /**
     * @param {Message} message
     * @param {number} ms When it was due.
     */
    apply(message, ms) {
        switch (message.type) {
        case "map": return this.#startAfresh(message);
        case "arena": this.arena = message; return;
        case "match": return this.#takeMatch(message, ms);
        case "state": return this.#takeState(message, ms);
        case "camera": this.#camera = { pose: message, tick: message.tick, ms }; return;
        case "inspection": this.inspections.set(message.actorId, message); return;
        case "spawned": this.people.set(message.actorId, message); return;
        case "launched": return this.#launch(message);
        case "projectileEnded": return this.trails.end(message);
        case "lock":
        case "lockFailed": return this.#keepCandidates(message);
        }
    }

    /** A map opens every connection, match and seek. @param {GameMap} map */
    #startAfresh(map) {
        this.map = map;
        this.trails = new Trails();
        this.people.clear();
        this.inspections.clear();
        this.#camera = undefined;
    }

    /**
     * @param {Match & {tick: number}} match
     * @param {number} ms
     */
    #takeMatch(match, ms) {
        const isRewound = match.tick < (this.state?.tick ?? 0);
        if (isRewound || !["ended", "waiting"].includes(match.phase)) this.result = undefined;
        if (match.phase === "ended") {
            const known = this.result?.matchId === match.matchId ? this.result : undefined;
            if (!known) this.#resultMs = ms;
            // Players leave while the result is up, and it is not to lose them.
            this.result = { ...match, players: (known ?? match).players };
        }
        this.#latestMatch = match;
        this.#chooseMatch(ms);
    }

    /** An arena moves on at once from a match that is cut short. @param {number} ms */
    #chooseMatch(ms) {
        const isUp = this.#latestMatch?.phase === "ended" || ms - this.#resultMs < RESULT_LIFE_MS;
        this.match = (isUp && this.result) || this.#latestMatch;
    }

    /**
     * @param {State} state
     * @param {number} ms
     */
    #takeState(state, ms) {
        this.state = state;
        this.stateMs = ms;
        this.#chooseMatch(ms);
        this.trails.follow(state, this.tickRate);
        for (const actor of state.actors) this.people.set(actor.id, actor);
        for (const id of this.people.keys()) {
            if (this.people.size <= MAX_REMEMBERED_ACTORS) break;
            this.people.delete(id);
            this.inspections.delete(id);
        }
    }

    /** @param {GameEvent} event */
    #launch(event) {
        const owner = this.state?.actors.find((actor) => actor.id === event.actorId);
        const weapon = this.weapon(event.weapon);
        if (!owner || !weapon) return;
        const straightTicks = weapon.straightFor * this.tickRate;
        this.trails.launch(event, owner.position, weapon.law === "none" ? Infinity : straightTicks);
    }

    /** Where the server streams no inspections, these stand in. @param {GameEvent} event */
    #keepCandidates({ actorId, evidence }) {
        if (!evidence?.candidates.length || this.inspections.get(actorId)?.cone) return;
        this.inspections.set(actorId, { actorId, candidates: evidence.candidates });
    }

    /**
     * @param {Schedule} schedule
     * @param {number} nowMs
     * @returns {Scene}
     */
    sceneAt(schedule, nowMs) {
        const { tick = 0, actors = [], projectiles = [], objects = [] } = this.state ?? {};
        const scene = {
            tick,
            actors: new Map(actors.map((actor) => [actor.id, actor])),
            projectiles: new Map(projectiles.map((projectile) => [projectile.id, projectile])),
            objects: new Map(objects.map((object) => [object.id, object])),
            camera: this.#cameraAt(schedule, nowMs, tick),
        };
        const { message: next, dueMs = 0 } = schedule.peek("state") ?? {};
        if (next?.type !== "state" || next.tick <= tick || next.tick > tick + this.tickRate) {
            return scene;
        }
        const share = shareOf(this.stateMs, dueMs, nowMs);
        scene.tick += (next.tick - tick) * share;
        for (const to of next.actors) {
            const from = scene.actors.get(to.id);
            if (!from || from.teleports !== to.teleports) continue;
            const position = mix(from.position, to.position, share);
            scene.actors.set(to.id, { ...from, position, aim: mix(from.aim, to.aim, share) });
        }
        glide(scene.projectiles, next.projectiles, share);
        glide(scene.objects, next.objects, share);
        return scene;
    }

    /**
     * @param {Schedule} schedule
     * @param {number} nowMs
     * @param {number} tick
     */
    #cameraAt(schedule, nowMs, tick) {
        const last = this.#camera;
        if (!last || tick - last.tick > CAMERA_LIFE_S * this.tickRate) return undefined;
        const { message: next, dueMs = 0 } = schedule.peek("camera") ?? {};
        if (next?.type !== "camera" || isCut(last.pose, next)) return last.pose;
        const share = shareOf(last.ms, dueMs, nowMs);
        return {
            position: mix(last.pose.position, next.position, share),
            forward: mix(last.pose.forward, next.forward, share),
            up: mix(last.pose.up, next.up, share),
            fov: last.pose.fov + (next.fov - last.pose.fov) * share,
            playerId: next.playerId,
        };
    }
}
