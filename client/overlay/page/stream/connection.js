// The WebSocket, kept open for as long as the page is.
/** @import {Message} from "../types.js" */

const RETRY_MS = 1000;
const REFUSED_RETRY_MS = 5000;
const REFUSAL_CODES = [4403, 4404];
// A feed that has started never goes quiet for this long, but a dead link may never close.
const SILENCE_MS = 10000;

export class Connection {
    isOpen = false;
    /** Why the server last closed it, if it said. */
    cause = "";
    /** @type {WebSocket | undefined} */
    #socket;
    #timer = 0;
    #url;
    #receive;

    /**
     * @param {string} url
     * @param {(message: Message) => void} receive
     */
    constructor(url, receive) {
        this.#url = url;
        this.#receive = receive;
        this.#open();
    }

    /** @param {object} order */
    send(order) {
        if (this.isOpen) this.#socket?.send(JSON.stringify(order));
    }

    close() {
        clearTimeout(this.#timer);
        this.isOpen = false;
        if (!this.#socket) return;
        this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
        this.#socket.close();
    }

    /** @param {number} delayMs */
    #openIn(delayMs) {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#open(), delayMs);
    }

    #open() {
        this.close();
        const socket = this.#socket = new WebSocket(this.#url);
        this.#openIn(SILENCE_MS);
        socket.onopen = () => {
            clearTimeout(this.#timer); // a delayed feed starts late
            this.isOpen = true;
        };
        socket.onmessage = ({ data }) => {
            this.cause = "";
            this.#openIn(SILENCE_MS);
            this.#receive(JSON.parse(data));
        };
        socket.onclose = ({ code, reason }) => {
            this.isOpen = false;
            this.cause = reason;
            this.#openIn(REFUSAL_CODES.includes(code) ? REFUSED_RETRY_MS : RETRY_MS);
        };
    }
}
