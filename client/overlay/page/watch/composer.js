// Putting a match on air: a form, the overlay that it makes, and that overlay's address.
/** @import {Player} from "../types.js" */
import { DEFAULTS, PANELS, readOptions } from "../options.js";
import { byId, el, fill } from "../panels/dom.js";
import { nameText } from "../panels/words.js";
import { amendPlace, getPlace, getTicket, queryText } from "./place.js";

const FIELDS =
    /** @type {const} */ (["player", "panels", "layout", "scale", "teams", "colors", "offset"]);
const SOURCE_WIDTH_PX = 1920;
const PREVIEW_PAUSE_MS = 300;

/** The overlay's parameters, less those that are the default. */
function compose() {
    const place = getPlace();
    // With none at all, the address would be that of the watch page.
    const query = new URLSearchParams({ arena: place.get("arena") ?? "1" });
    for (const key of FIELDS) {
        const value = place.get(key);
        if (value !== null) query.set(key, value);
    }
    return query;
}

/** @param {string} ticket As it is to be written. */
function addressWith(ticket) {
    const page = new URL(`?${queryText(compose())}`, location.href).href;
    return getTicket() ? `${page}&ticket=${ticket}` : page;
}

const address = () => addressWith(encodeURIComponent(getTicket()));

/** Saves a page that waits for the server and then goes to the address. */
async function saveLauncher() {
    const answer = await fetch("launcher.js");
    if (!answer.ok) throw new Error(answer.statusText);
    const page = document.implementation.createHTMLDocument("Lockon overlay");
    const script = el("script", await answer.text());
    script.dataset.address = address();
    page.body.append(script);
    const file = new Blob(["<!doctype html>\n", page.documentElement.outerHTML]);
    const href = URL.createObjectURL(file);
    Object.assign(el("a"), { href, download: "lockon-overlay.html" }).click();
}

export class Composer {
    #form = byId("composer", HTMLFormElement);
    #address = byId("address", HTMLTextAreaElement);
    #player = byId("player", HTMLSelectElement);
    #preview = byId("preview", HTMLElement);
    #note = byId("composer-note", HTMLOutputElement);
    #timer = 0;

    constructor() {
        fill(byId("panel-choices", HTMLElement), ...PANELS.map((name) => el("label",
            Object.assign(el("input"), { type: "checkbox", name: "panels", value: name }), name)));
        this.#form.oninput = () => this.#read();
        this.#form.onsubmit = (event) => event.preventDefault();
        // What is shown has dots for the ticket, so even a copy by hand must take the real thing.
        this.#address.oncopy = (event) => {
            event.clipboardData?.setData("text/plain", address());
            event.preventDefault();
        };
        byId("copy", HTMLButtonElement).onclick = () => this.#copy();
        byId("save", HTMLButtonElement).onclick = () => saveLauncher().then(
            () => this.#tell("Saved as lockon-overlay.html."),
            () => this.#tell("Nothing was saved: the server does not answer.", true));
        new ResizeObserver(() => this.#preview.style.setProperty("--zoom",
            String(this.#preview.clientWidth / SOURCE_WIDTH_PX))).observe(this.#preview);
    }

    /** Fills the form from the page's address. */
    open() {
        const place = getPlace();
        for (const field of this.#form.querySelectorAll("input, select")) {
            const input = /** @type {HTMLInputElement} */ (field);
            const key = /** @type {keyof DEFAULTS} */ (input.name);
            const value = place.get(key) ?? DEFAULTS[key];
            if (key === "panels") input.checked = value.split(",").includes(input.value);
            else input.value = value;
        }
        this.#show(0);
    }

    close() {
        clearTimeout(this.#timer);
        this.#preview.replaceChildren();
    }

    /** Two players may have one name, so each is offered with its id. @param {Player[]} players */
    offer(players) {
        if (document.activeElement === this.#player) return;
        const chosen = getPlace().get("player") ?? "";
        const options = [new Option("Automatic", ""), ...players.map(({ name, playerId }) =>
            new Option(`${playerId} · ${nameText(name)}`, String(playerId)))];
        if (options.every((one) => one.value !== chosen)) options.push(new Option(chosen, chosen));
        fill(this.#player, ...options);
        this.#player.value = chosen;
    }

    #read() {
        const data = new FormData(this.#form);
        amendPlace(Object.fromEntries(FIELDS.map((key) => {
            const value = data.getAll(key).join(",").trim();
            return [key, value !== DEFAULTS[key] && (value || key === "panels") ? value : null];
        })));
        this.#show(PREVIEW_PAUSE_MS);
    }

    /** @param {number} pauseMs Before the preview follows, so that typing does not reload it. */
    #show(pauseMs) {
        this.#address.value = addressWith("••••••••");
        const { faults } = readOptions(compose());
        this.#tell(faults.join("; "), faults.length > 0);
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#preview.replaceChildren(Object.assign(el("iframe"),
            { src: address(), title: "The overlay", tabIndex: -1 })), pauseMs);
    }

    /** @param {string} text */
    #tell(text, isFault = false) {
        this.#note.value = text;
        this.#note.classList.toggle("fault", isFault);
    }

    async #copy() {
        try {
            await navigator.clipboard.writeText(address());
        } catch {
            // Plain HTTP from another machine has only the older way.
            this.#address.select();
            if (!document.execCommand("copy")) return this.#tell("Press Ctrl-C to copy it.", true);
        }
        this.#tell(getTicket() ? "Copied, with the pass." : "Copied.");
    }
}
