// Which events are listed: whose, of which kinds, and which refusals.
/** @import {Page, Replay} from "./types.js" */
import { byId, el } from "../panels/dom.js";
import { countText } from "./words.js";

/** For each kind: its button, and its tag on a row. @type {Record<string, [string, string]>} */
export const KINDS = {
    refusal: ["Refusals", "Refused"],
    kill: ["Kills", "Kill"],
    match: ["Rounds", "Match"],
    lock: ["Locks", "Lock"],
    lost: ["Lost locks", "Lost"],
    failed: ["Failed locks", "No lock"],
    shot: ["Shots", "Shot"],
    hit: ["Hits", "Hit"],
    arrival: ["Spawns", "Player"],
};

const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** The most refused come first, since they are whom an admin looks for. @param {Replay} replay */
function playerOptions({ players }) {
    const names = new Intl.Collator("en", { numeric: true });
    return [...players]
        .sort((a, b) => b.refusals - a.refusals || Number(a.npc) - Number(b.npc) ||
            names.compare(a.name, b.name))
        .map(({ id, name, refusals }) => new Option(
            `\u2068${name}\u2069 #${id}${refusals ? ` · ${countText(refusals)} refused` : ""}`,
            String(id)));
}

export class Filters {
    #who = byId("who", HTMLSelectElement);
    #verdict = byId("verdict", HTMLSelectElement);
    #kinds = new Set(["refusal", "kill", "match"]);
    /** @type {Map<string, HTMLElement>} */
    #buttons = new Map();

    /**
     * @param {Replay} replay
     * @param {() => void} changed
     */
    constructor(replay, changed) {
        this.#who.append(new Option("All players", "0"), ...playerOptions(replay));
        this.#who.onchange = changed;
        this.#verdict.onchange = () => {
            if (this.#verdict.value) this.#kinds = new Set(["refusal"]);
            changed();
        };
        for (const [kind, [label]] of Object.entries(KINDS)) {
            const button = el(`button.${kind}`, label, el("small"));
            button.onclick = () => {
                if (!this.#kinds.delete(kind)) this.#kinds.add(kind);
                changed();
            };
            this.#buttons.set(kind, button);
        }
        byId("kinds", HTMLElement).append(...this.#buttons.values());
    }

    get playerId() {
        return Number(this.#who.value);
    }

    get query() {
        const kinds = [...this.#kinds].join();
        return { kinds, player: this.playerId, verdict: this.#verdict.value };
    }

    /** @param {string} kind */
    include(kind) {
        this.#kinds.add(kind);
    }

    /** @param {Page} page */
    showCounts({ kinds, verdicts }) {
        for (const [kind, button] of this.#buttons) {
            button.ariaPressed = String(this.#kinds.has(kind));
            button.children[0].textContent = compact.format(kinds[kind] ?? 0);
        }
        const chosen = this.#verdict.value;
        const counts = Object.entries({ ...(chosen && { [chosen]: 0 }), ...verdicts });
        this.#verdict.replaceChildren(new Option("Any reason", ""), ...counts.map(
            ([verdict, count]) => new Option(`${verdict} · ${countText(count)}`, verdict)));
        this.#verdict.value = chosen;
    }
}
