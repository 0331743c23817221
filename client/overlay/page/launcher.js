// For a page that was opened as a local file: waits until the server is up, then goes to its
// overlay. OBS never tries again after an address has failed to load, but a file always loads.
// It is no module, because browsers load none from files.
(() => {
    const RETRY_MS = 1000;
    const PATIENCE_MS = 5000;

    // OBS serves local files from the host "absolute".
    const isFile = location.protocol === "file:" || location.hostname === "absolute";
    const saved = document.currentScript?.dataset.address;
    if (!isFile && !saved) return;

    const query = new URLSearchParams(location.search);
    const server = query.get("server") ?? "127.0.0.1:7780";
    query.delete("server");
    if (!query.has("arena")) query.set("arena", "1");
    const address = saved ?? `http://${server}/?${query}`;

    function attempt() {
        const signal = AbortSignal.timeout(PATIENCE_MS);
        fetch(address, { mode: "no-cors", cache: "no-store", signal }).then(
            () => location.replace(address),
            () => setTimeout(attempt, RETRY_MS));
    }
    attempt();
})();
