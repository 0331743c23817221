// The page at `/`: the overlay to watch, beside a form that composes its address.
import { byId, el, fill } from "../panels/dom.js";
import { DEFAULTS, PANELS, readOptions } from "../options.js";
import { Overlay } from "../overlay.js";

const TO_WATCH = ["score", "arena", "card", "ticker", "roster"];

/** The form as a query, less what is the default. @param {HTMLFormElement} form */
function compose(form) {
    const data = new FormData(form);
    const query = new URLSearchParams({ arena: DEFAULTS.arena }); // none at all would be this page
    for (const [key, fallback] of Object.entries(DEFAULTS)) {
        const value = data.getAll(key).join(",").trim();
        if (value !== fallback && (value || key === "panels")) query.set(key, value);
    }
    return query;
}

/** Saves a page that waits for the server and then goes to the address. @param {string} address */
async function saveLauncher(address) {
    const page = document.implementation.createHTMLDocument("Lockon overlay");
    const script = el("script", await (await fetch("launcher.js")).text());
    script.dataset.address = address;
    page.body.append(script);
    const file = new Blob(["<!doctype html>\n", page.documentElement.outerHTML]);
    const href = URL.createObjectURL(file);
    Object.assign(el("a"), { href, download: "lockon-overlay.html" }).click();
}

export function openStudio() {
    const form = byId("composer", HTMLFormElement);
    const address = byId("address", HTMLTextAreaElement);
    const player = byId("player", HTMLInputElement);
    document.body.classList.add("studio");
    fill(byId("panel-choices", HTMLElement), ...PANELS.map((name) => {
        const box = { type: "checkbox", name: "panels", value: name };
        const checked = TO_WATCH.includes(name);
        return el("label", Object.assign(el("input"), box, { checked }), name);
    }));

    const overlay = new Overlay(readOptions(compose(form)));
    function update() {
        const query = compose(form);
        overlay.configure(readOptions(query));
        address.value = new URL(`?${String(query).replaceAll("%2C", ",")}`, location.href).href;
        byId("open", HTMLAnchorElement).href = address.value;
    }
    update();
    form.oninput = update;
    form.onsubmit = (event) => event.preventDefault();

    player.onfocus = () => fill(byId("players", HTMLElement),
        ...(overlay.game.match?.players ?? []).map(({ name }) => new Option(name ?? "")));
    byId("roster", HTMLElement).onpointerdown = ({ target }) => {
        const row = target instanceof Element && target.closest("[data-player]");
        if (!(row instanceof HTMLElement)) return;
        player.value = player.value === row.dataset.player ? "" : row.dataset.player ?? "";
        update();
    };
    byId("copy", HTMLButtonElement).onclick = () => {
        address.select(); // plain HTTP from another machine has no clipboard, but Ctrl-C works
        navigator.clipboard?.writeText(address.value);
    };
    byId("save", HTMLButtonElement).onclick = () => saveLauncher(address.value);
}
