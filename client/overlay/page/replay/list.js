// The list of events. It holds one page at a time, however long the match, and keeps up with the
// picture until the user turns to another part of it.
/** @import {Page, Pin, Replay, Row} from "./types.js" */
import { byId, el } from "../panels/dom.js";
import { ask } from "./ask.js";
import { Filters } from "./filters.js";
import { evidenceElement, rowElement } from "./rows.js";
import { countText } from "./words.js";

const FOLLOW_INTERVAL_MS = 400;

/** @typedef {{tick?: number, id?: number, position?: number, step?: number}} Anchor */

/**
 * @typedef {object} Listener
 * @property {(row: Row) => void} opened
 * @property {(pins: Pin[], playerId: number) => void} filtered
 */

export class EventList {
    #list = byId("rows", HTMLElement);
    #earlier = byId("earlier", HTMLButtonElement);
    #later = byId("later", HTMLButtonElement);
    #now = byId("now", HTMLButtonElement);
    /** @type {Page} */
    #page = { total: 0, first: 0, anchor: 0, kinds: {}, verdicts: {}, pins: [], rows: [] };
    #shownQuery = "";
    /** The row that the picture was sent to, until the user steers it. @type {Row | undefined} */
    #opened;
    #follows = true;
    #followed = { tick: -1, ms: -Infinity };
    #queue = Promise.resolve();
    #waiting = 0;
    #tick;
    #replay;
    #listener;
    #filters;

    /**
     * @param {Replay} replay
     * @param {Listener} listener
     */
    constructor(replay, listener) {
        this.#replay = replay;
        this.#listener = listener;
        this.#tick = replay.firstTick;
        this.#filters = new Filters(replay, () => this.#returnToPicture());
        this.#earlier.onclick = () => this.#turn(() => this.#page.first - 1);
        this.#later.onclick = () => this.#turn(() => this.#page.first + this.#page.rows.length);
        this.#now.onclick = () => this.#returnToPicture();
        for (const type of ["wheel", "touchmove", "pointerdown"]) {
            this.#list.addEventListener(type, () => this.#setFollowing(false), { passive: true });
        }
        this.#returnToPicture();
    }

    /** Call when the user has steered the picture. */
    follow() {
        this.#opened = undefined;
        this.#setFollowing(true);
    }

    /** @param {boolean} follows */
    #setFollowing(follows) {
        this.#follows = follows;
        this.#now.classList.toggle("away", !follows);
    }

    /** @param {Pin} pin */
    openPin({ kind, id }) {
        this.#filters.include(kind);
        this.#openAt(() => ({ id }));
    }

    /** Opens the next or the previous of the listed events. @param {1 | -1} step */
    step(step) {
        this.#openAt(() => this.#opened
            ? { id: this.#opened.id, step }
            : { tick: this.#tick, step: Math.max(step, 0) });
    }

    /** @param {number} tick */
    showPosition(tick) {
        const hasMoved = tick !== this.#tick;
        this.#tick = tick;
        if (hasMoved) this.#dimFuture();
        const isDue = tick !== this.#followed.tick &&
            performance.now() - this.#followed.ms > FOLLOW_INTERVAL_MS;
        if (!this.#follows || !isDue || this.#waiting) return;
        this.#followed = { tick, ms: performance.now() };
        this.#inTurn(async () => {
            if (!this.#covers(tick)) await this.#load({ tick });
            this.#revealPresent();
        });
    }

    /** Each step starts from the page that the last one left. @param {() => Promise<void>} task */
    #inTurn(task) {
        this.#waiting++;
        this.#queue = this.#queue.then(task).catch((error) => {
            this.#shownQuery = "";
            this.#list.replaceChildren(el("li.empty", `Cannot get the events: ${error.message}.`));
        }).finally(() => this.#waiting--);
    }

    #returnToPicture() {
        this.follow();
        this.#inTurn(async () => {
            await this.#load({ tick: this.#tick });
            this.#revealPresent();
        });
    }

    /** @param {() => number} position Of a row of the page to turn to. */
    #turn(position) {
        this.#setFollowing(false);
        this.#inTurn(async () => {
            await this.#load({ position: Math.max(position(), 0) });
            this.#reveal(this.#page.anchor - this.#page.first);
        });
    }

    /** @param {() => Anchor} anchor */
    #openAt(anchor) {
        this.#inTurn(async () => {
            await this.#load(anchor());
            const index = this.#page.anchor - this.#page.first;
            if (!this.#page.rows[index]) return;
            await this.#open(index);
            this.#reveal(index);
        });
    }

    /** @param {number} index */
    async #open(index) {
        const row = this.#opened = this.#page.rows[index];
        this.#setFollowing(false);
        this.#listener.opened(row);
        const evidence = await evidenceElement(this.#replay, row);
        this.#list.querySelector(".evidence")?.remove();
        this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
        this.#list.children[index].append(evidence);
        this.#list.children[index].ariaCurrent = "true";
    }

    /** @param {Anchor} anchor */
    async #load(anchor) {
        const { query } = this.#filters;
        /** @type {Page} */
        const page = await ask("events", { ...query, ...anchor });
        const isOtherFilter = JSON.stringify(query) !== this.#shownQuery;
        const isOtherPage = isOtherFilter || page.first !== this.#page.first;
        this.#page = page;
        this.#shownQuery = JSON.stringify(query);
        if (isOtherPage) this.#showPage();
        if (!isOtherFilter) return;
        this.#filters.showCounts(page);
        this.#listener.filtered(page.pins, query.player);
    }

    #showPage() {
        const { rows, first, total } = this.#page;
        this.#list.replaceChildren(...rows.map((row, index) => {
            const item = rowElement(this.#replay, row);
            item.children[0].addEventListener("click", () => this.#inTurn(async () => {
                if (!item.isConnected) return;
                await this.#open(index);
                item.scrollIntoView({ block: "nearest" });
            }));
            return item;
        }));
        if (total === 0) this.#list.append(el("li.empty", "Nothing matches these filters."));
        const last = first + rows.length;
        byId("range", HTMLOutputElement).value = total === 0 ? "" :
            `${countText(first + 1)}–${countText(last)} of ${countText(total)}`;
        this.#earlier.disabled = first === 0;
        this.#later.disabled = last === total;
        this.#dimFuture();
    }

    /** @param {number} tick */
    #covers(tick) {
        const { rows, first, total } = this.#page;
        return this.#shownQuery !== "" && (first === 0 || rows[0].tick <= tick) &&
            (first + rows.length === total || tick < rows[rows.length - 1].tick);
    }

    #dimFuture() {
        this.#page.rows.forEach((row, index) =>
            this.#list.children[index]?.classList.toggle("future", row.tick > this.#tick));
    }

    #revealPresent() {
        const past = this.#page.rows.filter((row) => row.tick <= this.#tick).length;
        if (this.#follows) this.#reveal(Math.max(past - 1, 0));
    }

    /** Scrolls the list alone, since on a phone the page scrolls too. @param {number} index */
    #reveal(index) {
        const list = this.#list;
        const item = list.children[index];
        if (!(item instanceof HTMLElement)) return;
        const top = item.offsetTop - list.scrollTop;
        if (top >= 0 && top + item.offsetHeight <= list.clientHeight) return;
        list.scrollTop = item.offsetTop - Math.max(list.clientHeight - item.offsetHeight, 0) / 3;
    }
}
