// The whole match at a glance: its rounds, and a pin wherever there were kills or refusals.
/** @import {Pin, Replay} from "./types.js" */
import { byId, el } from "../panels/dom.js";
import { countText, timeText } from "./words.js";

const LANES = { kill: "kills", refusal: "refusals" };
const LEAST_PIN_HEIGHT = 0.35;

export class Timeline {
    #element = byId("timeline", HTMLElement);
    /** @type {Pin[]} */
    #pins = [];
    #replay;

    /**
     * @param {Replay} replay
     * @param {(tick: number) => void} seek
     * @param {(pin: Pin) => void} open
     */
    constructor(replay, seek, open) {
        this.#replay = replay;
        byId("rounds", HTMLElement).append(...replay.rounds.map(({ round, tick }, i) => {
            const until = replay.rounds[i + 1]?.tick ?? replay.lastTick;
            const label = [el("span", "Round "), el("b", `${round}`)];
            const band = this.#placed(tick, el("button", ...label));
            band.style.width = `${100 * (this.#share(until) - this.#share(tick))}%`;
            band.title = `Round ${round}`;
            band.onclick = () => seek(tick);
            return band;
        }));
        for (const [kind, id] of Object.entries(LANES)) {
            const lane = byId(id, HTMLElement);
            lane.onclick = ({ clientX }) => {
                const { left, width } = lane.getBoundingClientRect();
                const pin = this.#nearest(kind, (clientX - left) / width);
                if (pin) open(pin);
            };
        }
    }

    /** @param {number} tick */
    #share(tick) {
        const { firstTick, lastTick } = this.#replay;
        return (tick - firstTick) / (lastTick - firstTick || 1);
    }

    /**
     * @param {number} tick
     * @param {HTMLElement} element
     */
    #placed(tick, element) {
        element.style.left = `${100 * this.#share(tick)}%`;
        return element;
    }

    /**
     * A pin is too thin for a finger, so a click anywhere in its lane finds one.
     * @param {string} kind
     * @param {number} share
     */
    #nearest(kind, share) {
        const distance = (/** @type {Pin} */ pin) => Math.abs(this.#share(pin.tick) - share);
        return this.#pins.filter((pin) => pin.kind === kind)
            .sort((a, b) => distance(a) - distance(b)).at(0);
    }

    /** A pin is taller for more events, so that a burst stands out. @param {Pin[]} pins */
    showPins(pins) {
        const { firstTick, tickRate } = this.#replay;
        this.#pins = pins;
        for (const [kind, id] of Object.entries(LANES)) {
            const own = pins.filter((pin) => pin.kind === kind);
            const most = Math.max(...own.map((pin) => pin.count));
            byId(id, HTMLElement).replaceChildren(...own.map(({ tick, count }) => {
                const pin = this.#placed(tick, el("i"));
                pin.style.height = `${100 * Math.max(count / most, LEAST_PIN_HEIGHT)}%`;
                pin.title = `${timeText(tick - firstTick, tickRate)}: ${countText(count)} ` +
                    (count === 1 ? kind : id);
                return pin;
            }));
        }
    }

    /** @param {number} tick */
    showPosition(tick) {
        this.#element.style.setProperty("--played", String(this.#share(tick)));
    }
}
