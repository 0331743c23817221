// What the watch page shows is kept in its address, after the #, so that it can be bookmarked and
// the browser's Back works. The ticket is kept out of it, since the address bar may be on screen.

const TICKET_KEY = `ticket ${location.pathname}`;

let ticket = "";
try {
    ticket = sessionStorage.getItem(TICKET_KEY) ?? "";
} catch {
    // Storage is turned off, so the ticket lasts only until a reload.
}

export const getTicket = () => ticket;

/** It lasts as long as the tab. @param {string} text */
export function setTicket(text) {
    ticket = text.trim();
    try {
        sessionStorage.setItem(TICKET_KEY, ticket);
    } catch {
        // As above.
    }
}

export const getPlace = () => new URLSearchParams(location.hash.slice(1));

/** Commas are left as they are, to be read. @param {URLSearchParams} query */
export const queryText = (query) => String(query).replaceAll("%2C", ",");

/**
 * The address of this place with some changes, in which null removes a key.
 * @param {Record<string, string | null>} changes
 */
export function linkTo(changes) {
    const place = getPlace();
    for (const [key, value] of Object.entries(changes)) {
        if (value === null) place.delete(key);
        else place.set(key, value);
    }
    return `#${queryText(place)}`;
}

/** Goes there with no step in the history. @param {Record<string, string | null>} changes */
export function amendPlace(changes) {
    history.replaceState(null, "", linkTo(changes));
}

/** A link may bring a ticket with it. */
export function takeTicketFromPlace() {
    const given = getPlace().get("ticket");
    if (given === null) return;
    setTicket(given);
    amendPlace({ ticket: null });
}
