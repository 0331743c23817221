// The WebSocket, kept open for as long as the page is.
/** @import {Message} from "../types.js" */
import { fetchArenas } from "./arenas.js";

const RETRY_MS = 1000;
const REFUSED_RETRY_MS = 5000;
const REFUSAL_CODES = [4403, 4404];
// A feed that has started never goes quiet for this long, but a dead link may never close.
const SILENCE_MS = 10000;
const FIRST_MESSAGE_MS = 1000;
const MATCH_OVER = "the match is over"; // the cause, for a ticket that was bound to it

/** Relative to the page, so that it works under a proxy's prefix. @param {Source} source */
function feedUrl({ arena, ticket }) {
    const url = new URL("feed", location.href);
    if (arena) url.searchParams.set("arena", arena);
    if (ticket) url.searchParams.set("ticket", ticket);
    return url.href.replace(/^http/, "ws");
}

/** @typedef {{arena: string, ticket: string}} Source Either may be empty. */

export class Connection {
    isOpen = false;
    /** Why the server last closed it, if it said. */
    cause = "";
    /** Whether the present socket has brought anything. */
    hasSpoken = false;
    /** The feed's delay, which is asked for when it is slow to start. */
    delayS = 0;
    /** The ticket's match has been shown to its end. */
    isMatchOver = false;
    /** @type {WebSocket | undefined} */
    #socket;
    #timer = 0;
    #source;
    #receive;

    /**
     * @param {Source} source
     * @param {(message: Message) => void} receive
     */
    constructor(source, receive) {
        this.#source = source;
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

    async #askDelay() {
        this.cause = ""; // of an earlier socket: this one has not been refused
        const { arenas } = await fetchArenas(this.#source.ticket);
        this.delayS = arenas?.[0]?.delay ?? 0;
    }

    #open() {
        this.close();
        const socket = this.#socket = new WebSocket(feedUrl(this.#source));
        this.hasSpoken = false;
        this.#openIn(SILENCE_MS);
        socket.onopen = () => {
            clearTimeout(this.#timer); // a delayed feed starts late
            this.#timer = setTimeout(() => this.#askDelay(), FIRST_MESSAGE_MS);
            this.isOpen = true;
        };
        socket.onmessage = ({ data }) => {
            this.cause = "";
            this.hasSpoken = true;
            this.isMatchOver = false;
            this.#openIn(SILENCE_MS);
            this.#receive(JSON.parse(data));
        };
        socket.onclose = ({ code, reason }) => {
            this.isOpen = false;
            this.cause = reason;
            this.isMatchOver ||= reason === MATCH_OVER;
            this.#openIn(REFUSAL_CODES.includes(code) ? REFUSED_RETRY_MS : RETRY_MS);
        };
    }
}
