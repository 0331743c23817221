// The stream's terms as a commentator would say them.

/** @type {Record<string, Record<string, string>>} */
const WORDS = {
    lockBreakReason: {
        ownerDied: "went down",
        targetLeft: "the target left",
        targetDied: "target down",
        targetCloaked: "the target cloaked",
        rulesChanged: "the rules changed",
        cancelled: "let go",
        dodged: "broke it to dodge",
        hitstun: "stunned by a heavy hit",
        outOfRange: "out of range",
        outOfCone: "out of the cone",
        occluded: "out of sight",
        smoke: "hidden by smoke",
        aimOverride: "looked away",
        freeAim: "aimed down sights",
        switched: "switched target",
        jammed: "jammed",
    },
    verdict: {
        busy: "not ready to attack",
        noAmmo: "out of ammunition",
        futureTick: "claimed a lock from the future",
        tooOld: "the claim came too late",
        noLock: "there was no lock",
        wrongTarget: "the lock was on someone else",
        wrongSeq: "claimed a lock it did not hold",
        stillAcquiring: "the lock was not complete",
        targetGone: "the target was gone",
        poolFull: "too many projectiles or objects",
        outOfReach: "out of reach",
        occluded: "something was in the way",
        invulnerable: "the target was invulnerable",
        parried: "parried",
        unfitLock: "the lock did not suit the weapon",
    },
    excluded: {
        dead: "down",
        team: "wrong side",
        stealthed: "cloaked",
        flyerTooFar: "flying, and too far",
        coneHorizontal: "beside the cone",
        coneVertical: "above or below the cone",
        wall: "behind a wall",
        cover: "behind cover",
        smoke: "behind smoke",
    },
    phase: { playing: "live", ended: "final", warmup: "warm-up" },
    end: {
        command: "ended by the referee",
        noShow: "the players did not come",
        shutdown: "the server shut down",
        serverFault: "the server failed",
        script: "by the game's rules",
    },
    mode: { freeForAll: "free-for-all", pve: "co-op" },
    law: { pn: "proportional navigation", none: "unguided" },
};

/** `outOfRange` as "out of range". @param {string | null | undefined} term */
export function spaced(term) {
    return (term ?? "unknown").replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/**
 * @param {string} field
 * @param {string | null} term One that a later release adds is shown as it is.
 */
export function say(field, term) {
    return WORDS[field][term ?? ""] ?? spaced(term);
}

/** "1 round", "2 rounds". @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** With no more decimals than it has. @param {number} metres */
export const metresText = (metres) => `${+metres.toFixed(2)} m`;

/** A time to impact, or nothing for one that will never come. @param {number} seconds */
export const secondsText = (seconds) => (seconds < 100 ? `${seconds.toFixed(1)} s` : "");

/** A published value, with at most two decimals. @param {number | string | boolean} value */
export function valueText(value) {
    if (typeof value === "boolean") return value ? "yes" : "no";
    if (typeof value === "string") return nameText(value) || "–";
    return Math.abs(value) < 1e12 ? String(+value.toFixed(2)) : value.toPrecision(3);
}

/** Minutes and seconds. @param {number} seconds */
export function clockText(seconds) {
    return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/**
 * Less what would reorder or break the text around it, or pile accents over it.
 * @param {string | null | undefined} name
 */
export function nameText(name) {
    return (name ?? "someone").replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, "\ufffd")
        .replace(/(\p{M}{3})\p{M}+/gu, "$1");
}
