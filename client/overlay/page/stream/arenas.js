// The server's list of what is on (docs/stream.md).

const PATIENCE_MS = 5000;

/** @typedef {{name: string, score: number, roundsWon: number, won: boolean}} Leader */
/**
 * @typedef {object} Listed
 * @property {number} arena
 * @property {string} name
 * @property {number} delay In seconds.
 * @property {string} [mode]
 * @property {number} [rounds]
 * @property {{phase: string, round: number, players: number, sides: number, leaders: Leader[]}}
 *     [match]
 */
/** @typedef {{arenas?: Listed[], refusal?: string}} Listing With neither, the server is away. */

/**
 * @param {string} ticket
 * @returns {Promise<Listing>}
 */
export async function fetchArenas(ticket) {
    try {
        const query = ticket && `?${new URLSearchParams({ ticket })}`;
        const answer = await fetch(`arenas${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
        if (answer.status === 403) return { refusal: await answer.text() };
        return answer.ok ? await answer.json() : {};
    } catch {
        return {};
    }
}

/**
 * As the `arena` parameter: its name where that can stand for it, else its number.
 * @param {Listed} listed
 */
export function arenaKey({ arena, name }) {
    return /\D/.test(name) ? name : String(arena);
}
