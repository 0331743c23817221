// The overlay's part in steering a replay. By itself it shows a bar. As the viewer's picture it
// lends the viewer its connection, so that the feed is sent only once.
/** @import {Options} from "../options.js" */
/** @import {Order, Position} from "./types.js" */
import { byId } from "../panels/dom.js";
import { Bar } from "./bar.js";

export class Controls {
    /** @type {Bar | undefined} */
    #bar;

    /**
     * @param {(order: Order) => void} send
     * @param {(changes: Partial<Options>) => void} adjust Changes the overlay's options.
     */
    constructor(send, adjust) {
        // A page of another origin is no frameElement.
        if (frameElement?.id !== "picture") {
            this.#bar = new Bar(send);
            return;
        }
        addEventListener("message", ({ source, data }) => {
            if (source !== parent) return;
            if (data.order) send(data.order);
            else adjust(data.options);
        });
    }

    /**
     * @param {Position | undefined} position
     * @param {number} tickRate
     */
    show(position, tickRate) {
        byId("controls", HTMLElement).hidden = !position || !this.#bar;
        if (this.#bar) this.#bar.show(position, tickRate);
        else parent.postMessage({ position }, location.origin);
    }
}
