// Elements are built from nodes and never from markup, so that a name is always text.
/** @import {Kit, Look} from "../draw/look.js" */
/** @import {Person} from "../types.js" */
import { clamp } from "../draw/vector.js";
import { nameText } from "./words.js";

/** @typedef {Node | string | false | undefined} Child */

/**
 * @param {string} selector A tag and its classes, such as "div.row.dead".
 * @param {Child[]} children
 */
export function el(selector, ...children) {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElement(tag);
    element.classList.add(...classes.filter(Boolean));
    element.append(...children.flatMap((child) => child || []));
    return element;
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
    const element = document.getElementById(id);
    if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
    return element;
}

/**
 * Replaces only the children that differ, which leaves the others' animations alone.
 * @param {HTMLElement} panel
 * @param {Child[]} children
 */
export function fill(panel, ...children) {
    const fresh = [...el("div", ...children).childNodes];
    const old = [...panel.childNodes];
    if (fresh.length !== old.length) return panel.replaceChildren(...fresh);
    fresh.forEach((child, i) => child.isEqualNode(old[i]) || old[i].replaceWith(child));
}

/**
 * @param {Node} old
 * @param {Node[]} fresh
 */
function patchChildren(old, fresh) {
    while (old.childNodes.length > fresh.length) old.lastChild?.remove();
    fresh.forEach((next, i) => {
        const child = old.childNodes[i];
        if (!child) return old.appendChild(next);
        if (child.isEqualNode(next)) return;
        const areElements = child instanceof Element && next instanceof Element;
        if (!areElements || child.tagName !== next.tagName) return child.replaceWith(next);
        for (const name of child.getAttributeNames()) {
            if (!next.hasAttribute(name)) child.removeAttribute(name);
        }
        for (const { name, value } of next.attributes) child.setAttribute(name, value);
        patchChildren(child, [...next.childNodes]);
    });
}

/**
 * As `fill`, but changes the elements in place, so that a click or a scroll that has begun goes on.
 * The focus stays with the `data-key` that had it. The children must have no handlers of their own.
 * @param {HTMLElement} panel
 * @param {Child[]} children
 */
export function patch(panel, ...children) {
    const focused = panel.querySelector(":focus")?.getAttribute("data-key");
    patchChildren(panel, [...el("div", ...children).childNodes]);
    const heir = focused && panel.querySelector(`[data-key="${CSS.escape(focused)}"]`);
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * @param {Kit} kit
 * @param {HTMLElement} element
 */
export function dressed(kit, element) {
    element.style.setProperty("--team", kit.color);
    return element;
}

/** The team's shape. @param {Kit} kit */
export function badge(kit) {
    const element = dressed(kit, el("i.badge"));
    const corners = kit.shape.map((xy) => xy.map((c) => `${(50 + 38 * c).toFixed(0)}%`).join(" "));
    element.style.clipPath = `polygon(${corners})`;
    return element;
}

/**
 * @param {Look} look
 * @param {Person | undefined} person
 */
export function nameTag(look, person) {
    return el("span.name", badge(look.kit(person)), el("bdi", nameText(person?.name)));
}

/**
 * @param {string} selector
 * @param {number} share Of its parent's width.
 * @param {Child[]} children
 */
export function part(selector, share, ...children) {
    const element = el(selector, ...children);
    element.style.width = `${(100 * clamp(share || 0, 0, 1)).toFixed(1)}%`;
    return element;
}

/** @param {number} share */
export function meter(share) {
    return el("div.meter", part("i", share));
}
