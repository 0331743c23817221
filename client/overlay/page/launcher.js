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
    if (!String(query)) query.set("arena", "1");
    const base = server.includes("://") ? server : `http://${server}`;
    const address = saved ?? `${base.replace(/\/?$/, "/")}?${query}`;

    // A file may not read another site's answer, and so cannot tell the page from a proxy's error.
    // But only the server itself answers with its icon, and an image says whether it has loaded.
    function attempt() {
        const icon = new Image();
        const timer = setTimeout(() => icon.src = "", PATIENCE_MS); // which is an error
        icon.onload = () => location.replace(address);
        icon.onerror = () => {
            clearTimeout(timer);
            setTimeout(attempt, RETRY_MS);
        };
        icon.src = new URL(`icon.svg?${Date.now()}`, address).href;
    }
    attempt();
})();
