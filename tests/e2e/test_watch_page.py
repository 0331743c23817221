"""A caster's way from the list to the air, against the real programs and a real nginx."""

import re
import shutil
import signal

import pytest
from selenium.webdriver import Keys

from browser import SIZES
from harness import ROOT, free_port, wait_for
from viewers import spectator_ticket

ARENAS = """
arenas:
  - {name: lobby, count: 3}
  - {name: grand final, match: {mode: freeForAll, rounds: 3}}
  - {name: An arena whose name goes on for much longer than a card is wide}
"""

NGINX = """
daemon off;
master_process off;
pid {directory}/pid;
events {{}}
http {{
    access_log {directory}/access.log;
    {temporaries}
    server {{
        listen 127.0.0.1:{port};
        location /cup/live/ {{
            proxy_pass http://127.0.0.1:{upstream}/;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $remote_addr;
        }}
    }}
}}
"""

# The share of the preview that the overlay's panels cover, once it shows the score.
COVERED = """
const inner = preview.firstChild?.contentDocument;
if (!inner?.querySelector(".bug")) return 0;
return [...inner.querySelectorAll("#stage section")].map((one) => one.getBoundingClientRect())
    .reduce((sum, { width, height }) => sum + width * height, 0) / 1920 / 1080;
"""


@pytest.fixture
def nginx(spawn, tmp_path):
    """nginx(upstream_port) gives the address that it serves that at, and its log."""
    def start(upstream):
        port, path = free_port(), tmp_path / "nginx.conf"
        temporaries = " ".join(f"{kind}_temp_path {tmp_path};"
                               for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        path.write_text(NGINX.format(directory=tmp_path, temporaries=temporaries, port=port,
                                     upstream=upstream))
        spawn(shutil.which("nginx") or "/usr/sbin/nginx", "-e", "stderr", "-c", path)
        wait_for((tmp_path / "pid").exists, "nginx")
        return f"http://127.0.0.1:{port}/cup/live/", tmp_path / "access.log"
    return start


def check_at_each_size(page, name, panels):
    for size in SIZES:
        page.resize(*size)
        page.screenshot(f"{name}-{size[0]}")
        page.check_layout(panels)
    page.resize(960, 540)


def test_a_caster_finds_a_match_by_keyboard_and_puts_it_on_air(page, lockond, spawn, tmp_path):
    daemon = lockond(settings=ARENAS)
    for arena, name in (4, "张伟" + "W" * 28), (2, "bot"):
        spawn("lockon", "bots", daemon.address, "--players", 5, "--mix", "idler=1",
              "--arena", arena, "--name", name)
    page.open(daemon.http)
    page.wait_for_text("[data-key='4']", "Arena 4 · free-for-all · 5 players")
    page.wait_for_text(".match", "lobby-2liveArena 2 · teams · 5 playersred0blue0")
    check_at_each_size(page, "list", "#top, #list .lead > *, .match")

    page.press("/", "final", Keys.TAB, Keys.ENTER)
    page.wait_for_text("#roster", "张伟")
    page.press("n")
    bookmark = page.driver.current_url
    player = re.fullmatch(rf"{daemon.http}/#arena=grand\+final&player=(\d+)", bookmark)[1]
    page.open("about:blank")
    page.open(bookmark)
    page.wait_for_text(f"#roster .followed[data-player='{player}']", "张伟")
    assert page.driver.title == "grand final · Lockon"

    page.press("o")
    assert 0.05 < wait_for(lambda: page.run(COVERED), "the preview") < 0.2
    check_at_each_size(page, "air", "#top, #preview, #composer > *")
    page.element("[name=offset]").send_keys("soon")
    page.wait_for_text("#composer-note", "offset must be")
    page.element("[name=offset]").clear()
    page.element("[value=ticker]").click()
    page.element("[name=colors]").send_keys("f00,teal")
    address = page.element("#address").get_property("value")
    assert address == (f"{daemon.http}/?arena=grand+final&player={player}"
                       "&panels=score,arena,card,camera&colors=f00,teal")

    page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    page.element("#save").click()
    wait_for((tmp_path / "lockon-overlay.html").exists, "the file")
    page.press(Keys.ESCAPE)
    wait_for(page.element("#roster").is_displayed, "the match")
    page.press(Keys.ESCAPE)
    wait_for(lambda: daemon.metric("lockon_web_viewers") == 0, "the page to leave the feed")
    page.open((tmp_path / "lockon-overlay.html").as_uri())
    page.wait_for_text("#card", "张伟")
    assert page.driver.current_url == address


def test_a_match_ticket_selects_its_arena_stays_hidden_and_ends_on_the_result(
        page, lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--arenas", 3,
                     settings="spectators: {private: true}\nmatch: {results: 0.5 s}")
    daemon.ctl("book", "cup", "--arena", 3)
    spawn("lockon", "bots", daemon.address, "--players", 2, "--mix", "idler=1",
          "--secret-file", secret, "--match", "cup")
    ticket = spectator_ticket(secret, "--live", "--match", "cup")
    page.open(daemon.http)
    page.wait_for_text("#list-note", "this feed needs a ticket")
    page.screenshot("private")
    page.element("#ticket").send_keys(ticket, Keys.ENTER)
    page.wait_for_text("#roster", "bot-2")

    page.open(f"{daemon.http}/#view=air&arena=3&ticket={ticket}")
    wait_for(page.element("#copy").is_displayed, "the form")
    page.devtools("Browser.grantPermissions",
                  permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    page.element("#copy").click()
    page.wait_for_text("#composer-note", "Copied")
    copied = page.driver.execute_async_script("navigator.clipboard.readText().then(arguments[0])")
    assert copied.startswith(f"{daemon.http}/?arena=3&ticket={ticket[:20]}")
    assert ticket[:20] not in (page.driver.current_url + page.element("body").text
                               + page.element("#address").get_property("value"))

    page.open(copied.replace("arena=3&", ""))
    page.wait_for_text("#card", "bot-")
    daemon.ctl("end", "cup")
    page.wait_for_status("ended")
    page.screenshot("ticket-ended")
    assert "ended by the referee" in page.text("#score") and page.text("#status") == ""


def test_behind_nginx_a_file_waits_out_a_502_and_the_pages_work_under_a_prefix(
        page, lockond, spawn, nginx):
    port = free_port()
    public, log = nginx(port)
    launcher = (ROOT / "client/overlay/page/index.html").as_uri()
    page.open(f"{launcher}?server={public}&panels=roster")
    wait_for(lambda: log.read_text().count('" 502 ') >= 2, "two failed attempts")
    assert page.driver.current_url.startswith("file:")
    page.errors()  # a file cannot load the page's modules

    daemon = lockond("--http-port", port, "--spectator-delay", "0s", "--arenas", 2)
    spawn("lockon", "bots", daemon.address, "--players", 2, "--mix", "idler=1")
    page.wait_for_text("#roster", "bot-2")
    assert page.driver.current_url == f"{public}?panels=roster"

    page.open(public)
    page.wait_for_text(".match", "2 players")
    page.element(".match").click()
    page.wait_for_text("#roster", "bot-2")
    page.element("#to-air").click()
    wait_for(lambda: page.run(COVERED), "the preview")
    assert page.element("#address").get_property("value") == f"{public}?arena=1"
    assert '" 404 ' not in log.read_text()


def test_only_a_delayed_feed_is_called_delayed(page, lockond):
    page.open(lockond("--spectator-delay", "300s").http + "/?arena=1")
    page.wait_for_text("#status", "waiting for the feed, which is delayed by 300 s")

    daemon = lockond()
    page.open(f"{daemon.http}/?arena=1")
    page.wait_for_status("live")
    daemon.signal(signal.SIGSTOP)
    page.wait_for_status("stale")
    assert page.text("#status").endswith("the server has stopped sending")
