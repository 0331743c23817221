"""Headless Chromium, kept off the network."""

import base64
import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from harness import wait_for

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage",
         "--host-resolver-rules=MAP foreign.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

SIZES = [(390, 720), (1280, 720), (1920, 1080)]

# Without a GPU, 60 frames a second would take a core from the programs under test.
FEWER_FRAMES = "requestAnimationFrame = (paint) => setTimeout(paint, 200);"

# The box around a canvas's solid pixels of about one colour, and their number.
FIND_COLOR = """
const [id, color] = arguments, canvas = document.getElementById(id);
const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
const found = { count: 0, left: Infinity, top: Infinity, right: 0, bottom: 0 };
for (let i = 0; i < data.length; i += 4) {
    if (data[i + 3] < 100 || color.some((c, k) => Math.abs(data[i + k] - c) > 24)) continue;
    const x = i / 4 % width, y = Math.floor(i / 4 / width);
    Object.assign(found, { count: found.count + 1, left: Math.min(found.left, x),
        right: Math.max(found.right, x), top: Math.min(found.top, y), bottom: y });
}
return found.count ? found : null;
"""

# Each piece of text that is drawn, with its size on the screen.
TEXT_SIZES = """
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
const add = (element, text) => {
    if (!text.trim() || !element.checkVisibility({ visibilityProperty: true })) return;
    const zoom = element.getBoundingClientRect().width / element.offsetWidth || 1;
    const scale = element.getScreenCTM?.().a ?? (Math.abs(zoom - 1) < 0.1 ? 1 : zoom);
    found.push([text.trim(), parseFloat(getComputedStyle(element).fontSize) * scale]);
};
while (walker.nextNode()) add(walker.currentNode.parentElement, walker.currentNode.data);
for (const field of document.querySelectorAll("input, select, textarea")) add(field, field.value);
return found;
"""

# The boxes of the elements that match and are drawn, from the page's top left.
BOXES = """
return [...document.querySelectorAll(arguments[0])].flatMap((element) => {
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    if (!width || !height || !element.checkVisibility({ visibilityProperty: true })) return [];
    return { name: element.id || element.className || element.localName, width, height,
        left: left + scrollX, right: right + scrollX,
        top: top + scrollY, bottom: bottom + scrollY };
});
"""


def overlap(a, b):
    return (min(a["right"], b["right"]) - max(a["left"], b["left"]) > 1
            and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1)


class Browser:
    def __init__(self, directory, width, height):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium") or shutil.which("chromium-browser")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.add_argument(f"--user-data-dir={directory}")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        options.ignore_local_proxy_environment_variables()
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        self.resize(width, height)
        self.devtools("Page.addScriptToEvaluateOnNewDocument", source=FEWER_FRAMES)
        self.open, self.run = self.driver.get, self.driver.execute_script

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def resize(self, width, height):
        self.width, self.height = width, height
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=1, mobile=False)

    def press(self, *keys):
        """Types at whatever has the focus."""
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def boxes(self, selector):
        return self.run(BOXES, selector)

    def small_text(self, least_px=11):
        return [(text, px) for text, px in self.run(TEXT_SIZES) if px < least_px - 0.01]

    def overlaps(self, selector):
        """The pairs of matching elements that cover each other."""
        boxes = self.boxes(selector)
        return [(a["name"], b["name"]) for i, a in enumerate(boxes) for b in boxes[:i]
                if overlap(a, b)]

    def check_layout(self, panels):
        """Text is readable, and the panels lie apart and within the page's width."""
        assert self.small_text() == []
        assert self.overlaps(panels) == []
        assert [box["name"] for box in self.boxes(panels)
                if box["left"] < -1 or box["right"] > self.width + 1] == []
        assert self.run("return document.documentElement.scrollWidth") <= self.width

    def screenshot(self, name):
        """Saves the whole page as NAME.png, if LOCKON_SCREENSHOTS names a directory."""
        if not (directory := os.environ.get("LOCKON_SCREENSHOTS")):
            return
        height = self.run("return document.documentElement.scrollHeight")
        shot = self.devtools("Page.captureScreenshot", captureBeyondViewport=height > self.height)
        Path(directory).mkdir(parents=True, exist_ok=True)
        Path(directory, f"{name}.png").write_bytes(base64.b64decode(shot["data"]))

    def element(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def wait_for_text(self, selector, text):
        wait_for(lambda: text in self.text(selector),
                 lambda: f"{text!r} in {selector}, which has {self.text(selector)!r}")

    def wait_for_status(self, status):
        wait_for(lambda: self.run("return document.getElementById('stage')?.dataset.status")
                 == status, lambda: f"a {status} overlay: {self.text('#status')}")

    def restyle(self, name, value):
        self.run("document.documentElement.style.setProperty(...arguments)", name, value)

    def find_color(self, canvas, rgb):
        return self.run(FIND_COLOR, canvas, rgb)

    def errors(self):
        """Since the last call, less the failures to connect that a retry makes."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["source"] != "network"]
