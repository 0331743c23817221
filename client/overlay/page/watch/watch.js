// The page at `/`, in a caster's three steps: find a match, watch it, and put it on air.
/** @import {Listing} from "../stream/arenas.js" */
import { readOptions } from "../options.js";
import { Overlay } from "../overlay.js";
import { byId, el, fill } from "../panels/dom.js";
import { arenaKey, fetchArenas } from "../stream/arenas.js";
import { squads } from "../stream/standings.js";
import { Composer } from "./composer.js";
import { arenaFacts, arenaTitle, showList } from "./list.js";
import { amendPlace, getPlace, getTicket, linkTo, setTicket, takeTicketFromPlace }
    from "./place.js";

const POLL_MS = { list: 1000, watch: 5000, air: 1000 };
const PANELS = "score,arena,card,ticker,roster";

/** Which step the address asks for. @returns {keyof POLL_MS} */
function viewOf(place = getPlace()) {
    if (!place.has("arena") || place.get("view") === "list") return "list";
    return place.get("view") === "air" ? "air" : "watch";
}

function watchOptions() {
    const place = getPlace();
    const panels = place.has("training") ? `${PANELS},training` : PANELS;
    const query = new URLSearchParams({ layout: "full", panels, ticket: getTicket() });
    for (const key of ["arena", "player", "teams", "colors"]) query.set(key, place.get(key) ?? "");
    return { ...readOptions(query), isInteractive: true };
}

export class WatchPage {
    #composer = new Composer();
    #ticket = byId("ticket", HTMLInputElement);
    #training = byId("show-training", HTMLInputElement);
    /** @type {Overlay | undefined} */
    #overlay;
    /** @type {Listing | undefined} */
    #listing;
    #timer = 0;
    #polls = 0;

    constructor() {
        document.body.classList.add("studio");
        addEventListener("hashchange", () => {
            takeTicketFromPlace();
            this.#enter();
            this.#poll();
        });
        addEventListener("keydown", (event) => this.#press(event));
        byId("find", HTMLInputElement).oninput = () => this.#showListing();
        byId("admission", HTMLFormElement).onsubmit = (event) => {
            event.preventDefault();
            setTicket(this.#ticket.value);
            location.replace("#");
            this.#poll();
        };
        byId("roster", HTMLElement).onclick = ({ target }) => {
            const row = target instanceof Element && target.closest("button");
            const id = row ? row.dataset.player : undefined;
            if (id) this.#amend({ player: id === getPlace().get("player") ? null : id });
        };
        byId("automatic", HTMLButtonElement).onclick = () => this.#amend({ player: null });
        this.#training.onchange = () =>
            this.#amend({ training: this.#training.checked ? "1" : null });
        takeTicketFromPlace();
        this.#enter();
        this.#poll();
    }

    async #poll() {
        clearTimeout(this.#timer);
        const poll = ++this.#polls;
        const listing = await fetchArenas(getTicket());
        if (poll !== this.#polls) return; // a later one has begun
        this.#timer = setTimeout(() => this.#poll(), POLL_MS[viewOf()]);
        this.#listing = listing;
        // Where there is nothing to choose, as with a ticket for one match, the choice is made.
        const place = getPlace();
        if (listing.arenas?.length === 1 && !place.has("arena") && !place.has("view")) {
            amendPlace({ arena: arenaKey(listing.arenas[0]) });
            this.#enter();
        }
        this.#showListing();
    }

    /** Shows the step that the address asks for. */
    #enter() {
        const view = document.body.dataset.view = viewOf();
        this.#ticket.value = getTicket();
        if (view === "list") this.#overlay?.suspend();
        this.#showPlace();
        if (view === "air") this.#composer.open();
        else this.#composer.close();
    }

    /** @param {Record<string, string | null>} changes */
    #amend(changes) {
        amendPlace(changes);
        this.#showPlace();
    }

    #showPlace() {
        const place = getPlace();
        if (viewOf(place) !== "list") {
            if (this.#overlay) this.#overlay.configure(watchOptions());
            else this.#overlay = new Overlay(watchOptions());
        }
        this.#training.checked = place.has("training");
        byId("automatic", HTMLButtonElement).hidden = !place.has("player");
        for (const view of ["list", "watch", "air"]) {
            const tab = byId(`to-${view}`, HTMLAnchorElement);
            tab.hidden = view !== "list" && !place.has("arena");
            tab.ariaCurrent = view === viewOf(place) ? "page" : null;
            tab.href = `#view=${view}`;
            // The form changes the address as it is typed in, so a link is made as it is followed.
            tab.onclick = tab.onpointerdown = () => {
                tab.href = linkTo({ view: view === "watch" ? null : view });
            };
        }
        this.#showListing();
    }

    #showListing() {
        const [view, wanted] = [viewOf(), getPlace().get("arena")];
        const listed = view === "list" ? undefined : this.#listing?.arenas
            ?.find((one) => arenaKey(one) === wanted || String(one.arena) === wanted);
        document.title = listed ? `${arenaTitle(listed)} · Lockon` : "Lockon";
        fill(byId("now", HTMLElement),
            listed && el("bdi", arenaTitle(listed)), listed && el("span", arenaFacts(listed)));
        byId("admission", HTMLElement).hidden = view !== "list" && !this.#isRefused;
        if (view === "list" && this.#listing) showList(this.#listing);
        if (view === "air") this.#composer.offer(this.#players);
    }

    get #isRefused() {
        return !!this.#listing?.refusal && !this.#overlay?.game.state;
    }

    /** In the roster's order. */
    get #players() {
        const match = this.#overlay?.game.match;
        return match ? squads(match).flatMap(({ members }) => members) : [];
    }

    /** @param {number} step Down the roster. */
    #followNext(step) {
        const ids = this.#players.map(({ playerId }) => playerId);
        const from = Number(getPlace().get("player")) || this.#overlay?.followedId;
        const place = Math.max(ids.indexOf(from ?? 0), step > 0 ? -1 : 0);
        const id = ids.at((place + step) % ids.length);
        if (!id) return;
        this.#amend({ player: String(id) });
        document.querySelector(`[data-player="${id}"]`)?.scrollIntoView({ block: "nearest" });
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const { target, ctrlKey, altKey, metaKey } = event;
        const isTyping = target instanceof Element &&
            target.matches("input:not([type=checkbox], [type=range]), textarea, select");
        if (ctrlKey || altKey || metaKey || (isTyping && event.key !== "Escape")) return;
        /** @type {(view: string) => () => void} */
        const goTo = (view) => () => byId(`to-${view}`, HTMLElement).click();
        /** @type {Record<string, Record<string, () => void>>} */
        const keys = {
            list: { "/": () => byId("find", HTMLElement).focus() },
            watch: {
                n: () => this.#followNext(1),
                p: () => this.#followNext(-1),
                a: () => this.#amend({ player: null }),
                t: () => this.#training.click(),
                o: goTo("air"),
                escape: goTo("list"),
            },
            air: { escape: goTo("watch") },
        };
        const action = keys[viewOf()][event.key.toLowerCase()];
        if (!action) return;
        event.preventDefault();
        action();
    }
}
