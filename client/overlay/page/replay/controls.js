// Pause, seek and speed, when the feed comes from `lockon-lab replay serve`.
/** @import {Playback} from "../types.js" */
import { byId } from "../panels/dom.js";
import { clockText } from "../panels/words.js";

const SKIP_S = 5;

export class Controls {
    #bar = byId("controls", HTMLElement);
    #pause = byId("pause", HTMLButtonElement);
    #seek = byId("seek", HTMLInputElement);
    #speed = byId("speed", HTMLSelectElement);
    #time = byId("time", HTMLOutputElement);
    /** @type {Playback | undefined} */
    #playback;
    #tickRate = 60;
    #isDragging = false;
    #send;

    /** @param {(order: {paused?: boolean, seek?: number, speed?: number}) => void} send */
    constructor(send) {
        this.#send = send;
        this.#pause.onclick = () => this.#toggle();
        this.#speed.onchange = () => send({ speed: Number(this.#speed.value) });
        this.#seek.oninput = () => send({ seek: this.#seek.valueAsNumber });
        this.#seek.onpointerdown = () => this.#isDragging = true;
        this.#seek.onpointerup = this.#seek.onpointercancel = () => this.#isDragging = false;
        addEventListener("keydown", (event) => this.#press(event));
    }

    #toggle() {
        if (!this.#playback) return;
        const { paused, tick, firstTick, lastTick } = this.#playback;
        this.#send({ paused: !paused, seek: paused && tick >= lastTick ? firstTick : undefined });
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (!this.#playback || event.target !== document.body) return;
        const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (event.key === " ") this.#toggle();
        else if (!direction) return;
        else this.#send({ seek: this.#playback.tick + direction * SKIP_S * this.#tickRate });
        event.preventDefault();
    }

    /**
     * @param {Playback | undefined} playback
     * @param {number} tickRate
     */
    show(playback, tickRate) {
        this.#playback = playback;
        this.#tickRate = tickRate;
        this.#bar.hidden = !playback;
        if (!playback) return;
        const { tick, firstTick, lastTick, paused, speed } = playback;
        const label = paused ? "Play" : "Pause";
        if (this.#pause.textContent !== label) this.#pause.textContent = label;
        this.#seek.min = String(firstTick);
        this.#seek.max = String(lastTick);
        if (!this.#isDragging) this.#seek.valueAsNumber = tick;
        if (![...this.#speed.options].some((option) => option.value === String(speed))) {
            this.#speed.add(new Option(`${speed}×`, String(speed)));
        }
        if (document.activeElement !== this.#speed) this.#speed.value = String(speed);
        const [now, end] = [tick, lastTick].map((t) => clockText((t - firstTick) / tickRate));
        this.#time.value = `${now} / ${end} · tick ${tick}`;
    }
}
