"""Headless Chromium, kept off the network."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from harness import wait_for

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage",
         "--host-resolver-rules=MAP foreign.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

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
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=1, mobile=False)
        self.devtools("Page.addScriptToEvaluateOnNewDocument", source=FEWER_FRAMES)
        self.open, self.run = self.driver.get, self.driver.execute_script

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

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
