import { readOptions } from "./options.js";
import { Overlay } from "./overlay.js";
import { openStudio } from "./watch/watch.js";

if (location.search.length > 1) new Overlay(readOptions(new URLSearchParams(location.search)));
else openStudio();
