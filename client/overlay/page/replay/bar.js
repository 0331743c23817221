// The bar that pauses, seeks and sets the speed, and its keys. The viewer and the bare overlay
// each have one.
/** @import {Order, Position} from "./types.js" */
import { byId } from "../panels/dom.js";
import { RECORDING_FAULTS, timeText } from "./words.js";

const SKIP_S = 5;
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];

/** False while typing, and for the browser's own shortcuts. @param {KeyboardEvent} event */
export function isShortcut({ target, altKey, ctrlKey, metaKey }) {
    const isField = target instanceof Element && target.matches("input, textarea, form *");
    return !(altKey || ctrlKey || metaKey) && (!isField || target.id === "seek");
}

export class Bar {
    #pause = byId("pause", HTMLButtonElement);
    #seek = byId("seek", HTMLInputElement);
    #speed = byId("speed", HTMLSelectElement);
    #time = byId("time", HTMLOutputElement);
    /** @type {Position | undefined} */
    #position;
    #tickRate = 60;
    #isDragging = false;
    #send;

    /** @param {(order: Order) => void} send */
    constructor(send) {
        this.#send = send;
        this.#speed.replaceChildren(...SPEEDS.map((speed) => new Option(`${speed}×`, `${speed}`)));
        this.#pause.onclick = () => send({ paused: "toggle" });
        this.#speed.onchange = () => send({ speed: Number(this.#speed.value) });
        this.#seek.oninput = () => send({ seek: this.#seek.valueAsNumber });
        this.#seek.onpointerdown = () => this.#isDragging = true;
        this.#seek.onpointerup = this.#seek.onpointercancel = () => this.#isDragging = false;
        addEventListener("keydown", (event) => this.#press(event));
        // Some browsers click the focused button when Space comes up.
        addEventListener("keyup", (event) => this.#orderFor(event) && event.preventDefault());
    }

    /**
     * @param {KeyboardEvent} event
     * @returns {Order | undefined}
     */
    #orderFor(event) {
        if (!this.#position || !isShortcut(event)) return undefined;
        if (event.key === " ") return { paused: "toggle" };
        const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!direction) return undefined;
        return { skip: direction * (event.shiftKey ? 1 : SKIP_S * this.#tickRate) };
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const order = this.#orderFor(event);
        if (!order) return;
        event.preventDefault();
        if (!(event.repeat && order.paused)) this.#send(order);
    }

    /**
     * @param {Position | undefined} position
     * @param {number} tickRate
     */
    show(position, tickRate) {
        const before = this.#position;
        this.#position = position;
        this.#tickRate = tickRate;
        this.#pause.disabled = this.#seek.disabled = this.#speed.disabled = !position;
        if (!position) return;
        const { tick, firstTick, lastTick, paused, speed, recording = "" } = position;
        const label = !paused ? "Pause" : tick < lastTick ? "Play" : "Restart";
        if (this.#pause.textContent !== label) this.#pause.textContent = label;
        this.#seek.min = String(firstTick);
        this.#seek.max = String(lastTick);
        if (!this.#isDragging) this.#seek.valueAsNumber = tick;
        if (speed !== before?.speed) this.#showSpeed(speed);
        const [now, end] = [tick, lastTick].map((t) => timeText(t - firstTick, tickRate));
        const fault = RECORDING_FAULTS[recording];
        this.#seek.ariaValueText = now;
        this.#time.value = `${now} / ${end}${fault ? ` (${fault})` : ""} · tick ${tick}`;
    }

    /** @param {number} speed */
    #showSpeed(speed) {
        if (![...this.#speed.options].some((option) => option.value === String(speed))) {
            this.#speed.add(new Option(`${speed}×`, String(speed)));
        }
        this.#speed.value = String(speed);
    }
}
