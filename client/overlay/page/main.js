import { readOptions } from "./options.js";
import { Overlay } from "./overlay.js";
import { WatchPage } from "./watch/watch.js";

if (location.search.length > 1) new Overlay(readOptions(new URLSearchParams(location.search)));
else new WatchPage();
