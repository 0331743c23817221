// The replay viewer: the overlay as its picture, with a timeline and the list of events.
/** @import {Options} from "../options.js" */
/** @import {Order, Position, Replay} from "./types.js" */
import { byId, el, fill } from "../panels/dom.js";
import { spaced } from "../panels/words.js";
import { ask } from "./ask.js";
import { Bar, isShortcut } from "./bar.js";
import { EventList } from "./list.js";
import { Timeline } from "./timeline.js";
import { countText, describeEnding } from "./words.js";

/** A small picture is all arena. @param {HTMLElement} picture */
function panelsFor({ clientWidth, clientHeight }) {
    if (clientWidth < 420 || clientHeight < 340) return ["arena"];
    return clientWidth < 1000 ? ["score", "arena"] : ["score", "arena", "card", "roster"];
}

/**
 * @param {string} [title] None takes the notice down.
 * @param {string} [detail]
 */
function notify(title, detail) {
    const notice = byId("notice", HTMLElement);
    notice.hidden = !title;
    fill(notice, el("b", title), el("span", detail));
}

/** @param {Replay} replay */
function showHeading(replay) {
    const { matchId, arena, arenaName, mode, startedAt, players, omitted } = replay;
    const date = new Date(1000 * startedAt).toJSON()?.replace(/T(.{8}).*/, " $1 UTC");
    const people = players.filter((player) => !player.npc).length;
    const facts = [date, `arena ${arenaName || arena}`, spaced(mode),
        `${people} ${people === 1 ? "player" : "players"}`,
        omitted > 0 && `${countText(omitted)} late events are not listed`];
    const { tone, title, detail } = describeEnding(replay);
    document.title = `${matchId} · Lockon replay`;
    byId("match", HTMLElement).textContent = matchId;
    byId("facts", HTMLElement).textContent = facts.filter(Boolean).join(" · ");
    byId("ending", HTMLElement).className = tone;
    fill(byId("ending", HTMLElement), el("b", title), el("span", detail));
}

class Viewer {
    #picture = byId("picture", HTMLIFrameElement);
    #bar = new Bar((order) => this.#steer(order));
    /** @type {Partial<Options>} */
    #options = {};
    #replay;
    #timeline;
    #list;

    /** @param {Replay} replay */
    constructor(replay) {
        this.#replay = replay;
        this.#timeline = new Timeline(replay, (seek) => this.#steer({ seek }),
            (pin) => this.#list.openPin(pin));
        this.#list = new EventList(replay, {
            opened: ({ tick, playerId }) => {
                this.#tell({ order: { paused: true, seek: tick } });
                if (playerId) this.#adjust({ player: String(playerId) });
            },
            filtered: (pins, playerId) => {
                this.#timeline.showPins(pins);
                this.#adjust({ player: playerId ? String(playerId) : "" });
            },
        });
        addEventListener("message", ({ source, data }) => {
            if (source === this.#picture.contentWindow) this.#show(data.position);
        });
        addEventListener("keydown", (event) => this.#press(event));
        this.#bar.show(undefined, replay.tickRate);
        const fit = () => this.#adjust({ panels: panelsFor(this.#picture) });
        new ResizeObserver(fit).observe(this.#picture);
        this.#picture.onload = fit;
        this.#picture.src = `./?layout=full&panels=${panelsFor(this.#picture)}`;
    }

    /** @param {Partial<Options>} changes */
    #adjust(changes) {
        Object.assign(this.#options, changes); // the picture may have missed earlier ones
        this.#tell({ options: this.#options });
    }

    /** @param {{order: Order} | {options: Partial<Options>}} message For controls.js. */
    #tell(message) {
        this.#picture.contentWindow?.postMessage(message, location.origin);
    }

    /** @param {Order} order */
    #steer(order) {
        this.#tell({ order });
        this.#list.follow();
    }

    /** In a menu, a letter finds a name. @param {KeyboardEvent} event */
    #press(event) {
        if (!isShortcut(event) || event.target === byId("who", HTMLElement)) return;
        const key = event.key.toLowerCase();
        if (key !== "n" && key !== "p") return;
        event.preventDefault();
        this.#list.step(key === "n" ? 1 : -1);
    }

    /** @param {Position | undefined} position */
    #show(position) {
        const { rounds, tickRate, lastTick, end } = this.#replay;
        this.#bar.show(position, tickRate);
        if (!position) return;
        const { tick } = position;
        this.#timeline.showPosition(tick);
        this.#list.showPosition(tick);
        const round = rounds.filter((one) => one.tick <= tick).at(-1)?.round;
        fill(byId("round", HTMLElement), round ? `Round ${round}` : "Before play");
        // The picture itself shows a result.
        const { title, detail } = describeEnding(this.#replay);
        notify(tick >= lastTick && !end ? title : undefined, detail);
    }
}

ask("match").then((replay) => {
    showHeading(replay);
    new Viewer(replay);
}, () => notify("There is no replay here", "this page is for lockon-lab replay serve"));
