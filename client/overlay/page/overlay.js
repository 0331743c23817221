// The overlay: takes the feed, and draws the panels that the options ask for.
/** @import {Scene} from "./stream/game.js" */
/** @import {Options} from "./options.js" */
/** @import {Actor, GameEvent, Playback, Player} from "./types.js" */
import { ArenaView } from "./draw/arena.js";
import { drawThroughCamera } from "./draw/camera.js";
import { Look } from "./draw/look.js";
import { arrange } from "./layout.js";
import { PANELS } from "./options.js";
import { cardPanel } from "./panels/card.js";
import { byId, patch } from "./panels/dom.js";
import { rosterPanel } from "./panels/roster.js";
import { scorePanel } from "./panels/score.js";
import { statusOf } from "./panels/status.js";
import { Ticker } from "./panels/ticker.js";
import { trainingPanel } from "./panels/training.js";
import { Controls } from "./replay/controls.js";
import { Connection } from "./stream/connection.js";
import { Director } from "./stream/director.js";
import { Game } from "./stream/game.js";
import { Schedule } from "./stream/schedule.js";

const TEXT_INTERVAL_MS = 100;
// The roster is last, since it takes the room that the others leave.
const TEXT_PANELS = {
    score: scorePanel, card: cardPanel, training: trainingPanel, roster: rosterPanel,
};

/**
 * @typedef {object} Frame All that a panel may draw from.
 * @property {Game} game
 * @property {Scene} scene
 * @property {Options} options
 * @property {Look} look
 * @property {Player | undefined} player The followed one.
 * @property {Actor | undefined} actor Its present life.
 * @property {Playback | undefined} playback
 */

export class Overlay {
    game = new Game();
    /** The followed player, or 0. */
    followedId = 0;
    #stage = byId("stage", HTMLElement);
    #schedule = new Schedule();
    #director = new Director();
    #ticker = new Ticker();
    #arenaView = new ArenaView();
    #controls = new Controls((order) => this.#connection.send(order),
        (changes) => this.configure({ ...this.#options, ...changes }));
    /** @type {Playback | undefined} */
    #playback;
    #isSeeking = false;
    #isSuspended = false;
    #textMs = -Infinity;
    #options;
    #connection;

    /** @param {Options} options */
    constructor(options) {
        this.#options = options;
        this.#connection = this.#connect();
        this.configure(options);
        new ResizeObserver(() => arrange(this.#stage, this.#options)).observe(this.#stage);
        const paint = () => {
            requestAnimationFrame(paint);
            const frame = this.#advance();
            if (this.#stage.offsetWidth > 0) this.#draw(frame);
        };
        paint();
    }

    /** @param {Options} options */
    configure(options) {
        const isOtherFeed = this.#isSuspended || options.arena !== this.#options.arena ||
            options.ticket !== this.#options.ticket;
        this.#isSuspended = false;
        this.#options = options;
        if (isOtherFeed) {
            this.#connection.close();
            this.game = new Game();
            this.#schedule = new Schedule();
            this.#ticker.clear();
            this.#connection = this.#connect();
        }
        for (const name of PANELS) byId(name, HTMLElement).hidden = !options.panels.includes(name);
        arrange(this.#stage, options);
    }

    /** Gives up its place on the feed, until it is configured again. */
    suspend() {
        this.#connection.close();
        this.#isSuspended = true;
    }

    #connect() {
        return new Connection(this.#options, (message) => {
            if (message.type === "playback") this.#playback = message;
            // After a seek, what led up to the new position is shown all at once.
            if (message.type === "map") this.#isSeeking = !!this.#playback;
            const speed = this.#isSeeking ? Infinity : this.#playback?.speed ?? 1;
            this.#schedule.add(message, performance.now(), speed);
            if (message.type === "playback") this.#isSeeking = false;
            if (document.hidden) this.#advance(); // which gets no animation frames
        });
    }

    get #shownMs() {
        return performance.now() - this.#options.offsetMs;
    }

    /** Applies the messages that are due. @returns {Frame} */
    #advance() {
        const { game } = this;
        const options = this.#options;
        const nowMs = this.#shownMs;
        /** @type {GameEvent[]} */
        let news = [];
        for (const { message, dueMs } of this.#schedule.take(nowMs)) {
            if (message.type === "map") {
                this.#ticker.clear();
                news = [];
            }
            game.apply(message, dueMs);
            const isEvent = "actorId" in message || "key" in message;
            if (isEvent && message.type !== "inspection") news.push(message);
        }
        // The feed may have gone on to the empty arena before it let a match's ticket go.
        if (this.#connection.isMatchOver && game.result) game.match = game.result;
        const scene = game.sceneAt(this.#schedule, nowMs);
        const player = this.#director.choose(game, scene, options.player);
        this.followedId = player?.playerId ?? 0;
        const actor = [...scene.actors.values()].find((one) => one.playerId === player?.playerId);
        const look = new Look(this.#stage, options, game.arena);
        const frame = { game, scene, options, look, player, actor, playback: this.#playback };
        for (const event of news) this.#ticker.consider(frame, event);
        return frame;
    }

    /** @param {Frame} frame */
    #draw(frame) {
        const { panels } = frame.options;
        if (panels.includes("arena")) this.#arenaView.draw(frame);
        if (panels.includes("camera")) drawThroughCamera(frame);
        if (performance.now() - this.#textMs < TEXT_INTERVAL_MS) return;
        this.#textMs = performance.now();
        const { status, notices } =
            statusOf(frame, this.#connection, this.#shownMs - this.game.stateMs);
        this.#stage.dataset.status = status;
        patch(byId("status", HTMLElement), ...notices);
        for (const [name, build] of Object.entries(TEXT_PANELS)) {
            if (panels.includes(name)) patch(byId(name, HTMLElement), ...build(frame));
        }
        this.#ticker.expire(frame);
        if (!this.#connection.isOpen) this.#playback = undefined; // the next feed may be live
        this.#controls.show(this.#playback, this.game.tickRate);
    }
}
