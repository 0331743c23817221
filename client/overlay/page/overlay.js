// The overlay: takes the feed, and draws the panels that the options ask for.
/** @import {Scene} from "./stream/game.js" */
/** @import {Options} from "./options.js" */
/** @import {Actor, GameEvent, Playback, Player} from "./types.js" */
import { ArenaView } from "./draw/arena.js";
import { drawThroughCamera } from "./draw/camera.js";
import { cardPanel } from "./panels/card.js";
import { Connection } from "./stream/connection.js";
import { Controls } from "./replay/controls.js";
import { Director } from "./stream/director.js";
import { byId, el, fill } from "./panels/dom.js";
import { Game } from "./stream/game.js";
import { Look } from "./draw/look.js";
import { PANELS } from "./options.js";
import { Schedule } from "./stream/schedule.js";
import { rosterPanel, scorePanel } from "./panels/score.js";
import { Ticker } from "./panels/ticker.js";
import { trainingPanel } from "./panels/training.js";

const STALE_MS = 2000;
const TEXT_INTERVAL_MS = 100;
const DESIGN = { width: 1920, height: 1080, fontSize: 16 };
const TEXT_PANELS = {
    score: scorePanel, roster: rosterPanel, card: cardPanel, training: trainingPanel,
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

/** Relative to the page, so that it works under a proxy's prefix. @param {Options} options */
function feedUrl({ arena, ticket }) {
    const url = new URL("feed", location.href);
    url.search = String(new URLSearchParams(ticket ? { arena, ticket } : { arena }));
    return url.href.replace(/^http/, "ws");
}

export class Overlay {
    game = new Game();
    #stage = byId("stage", HTMLElement);
    #schedule = new Schedule();
    #director = new Director();
    #ticker = new Ticker();
    #arenaView = new ArenaView();
    #controls = new Controls((order) => this.#connection.send(order));
    /** @type {Playback | undefined} */
    #playback;
    #isSeeking = false;
    #textMs = -Infinity;
    #options;
    #connection;

    /** @param {Options} options */
    constructor(options) {
        this.#options = options;
        this.#connection = this.#connect();
        this.configure(options);
        new ResizeObserver(() => this.#fit()).observe(this.#stage);
        const paint = () => {
            requestAnimationFrame(paint);
            this.#draw(this.#advance());
        };
        paint();
    }

    /** @param {Options} options */
    configure(options) {
        const isOtherFeed = feedUrl(options) !== feedUrl(this.#options);
        this.#options = options;
        if (isOtherFeed) {
            this.#connection.close();
            this.game = new Game();
            this.#schedule = new Schedule();
            this.#ticker.clear();
            this.#connection = this.#connect();
        }
        for (const name of PANELS) byId(name, HTMLElement).hidden = !options.panels.includes(name);
        this.#stage.dataset.layout = options.layout;
        this.#fit();
    }

    #connect() {
        return new Connection(feedUrl(this.#options), (message) => {
            if (message.type === "playback") this.#playback = message;
            // After a seek, what led up to the new position is shown all at once.
            if (message.type === "map") this.#isSeeking = !!this.#playback;
            const speed = this.#isSeeking ? Infinity : this.#playback?.speed ?? 1;
            this.#schedule.add(message, performance.now(), speed);
            if (message.type === "playback") this.#isSeeking = false;
            if (document.hidden) this.#advance(); // which gets no animation frames
        });
    }

    /** Every length in the style sheet is in rem. */
    #fit() {
        const { clientWidth, clientHeight } = this.#stage;
        const fit = Math.min(clientWidth / DESIGN.width, clientHeight / DESIGN.height);
        const pixels = DESIGN.fontSize * fit * this.#options.scale;
        document.documentElement.style.fontSize = `${pixels}px`;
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
            if ("actorId" in message && message.type !== "inspection") news.push(message);
        }
        const scene = game.sceneAt(this.#schedule, nowMs);
        const player = this.#director.choose(game, scene, options.player);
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
        for (const [name, build] of Object.entries(TEXT_PANELS)) {
            if (panels.includes(name)) fill(byId(name, HTMLElement), ...build(frame));
        }
        this.#ticker.expire(frame);
        if (!this.#connection.isOpen) this.#playback = undefined; // the next feed may be live
        this.#controls.show(this.#playback, this.game.tickRate);
        this.#showStatus();
    }

    #showStatus() {
        const { isOpen, cause } = this.#connection;
        const ageMs = this.#shownMs - this.game.stateMs;
        const status = !this.game.state ? "waiting" : ageMs > STALE_MS ? "stale" : "live";
        const link = cause || (isOpen ? "waiting for the delayed feed" : "connecting");
        const title = this.game.state ? `No data for ${Math.floor(ageMs / 1000)} s` : "Standing by";
        const isPaused = status === "live" && this.game.match?.phase === "paused";
        this.#stage.dataset.status = status;
        fill(byId("status", HTMLElement),
            status !== "live" && el("div", el("b", title), link),
            isPaused && el("div", el("b", "Paused"), "waiting for play to resume"),
            ...this.#options.faults.map((fault) => el("div", el("b", "Address"), fault)));
    }
}
