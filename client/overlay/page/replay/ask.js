// Questions for `lockon-lab replay serve`.

/**
 * Relative to the page, so that it works under a proxy's prefix.
 * @param {"match" | "events"} what
 * @param {Record<string, string | number>} query
 */
export async function ask(what, query = {}) {
    const pairs = Object.entries(query).map(([key, value]) => [key, String(value)]);
    const answer = await fetch(`replay/${what}?${new URLSearchParams(pairs)}`);
    if (!answer.ok) throw new Error(`the server answered ${answer.status}`);
    return answer.json();
}
