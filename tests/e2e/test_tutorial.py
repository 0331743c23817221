"""Follows docs/tutorial.md: saves its files, types its commands, and expects its output."""

import os
import re

from desktop import Desktop
from harness import BUILD, ROOT, run

PAGE = (ROOT / "docs" / "tutorial.md").read_text()
FREE_PORTS = " --port 0 --http-port 0 --metrics-port 0"
# What the page tells its reader may differ: times, ports, the secret's id and the bots' counts.
VARIES = re.compile(r"""\d{4}-\S+Z | (?<=:)\d{4}\b | (?<=id\ is\ )\w+ | (?<=in\ )[\d.]+(?=\ s$)
                        | \d+\ of\ \d+(?=\ received) | (?<=received\ )\S+
                        | (?<=Honest\ attacks\ \ ).* | (?<=\ 0\ of\ )\d+""", re.VERBOSE)
# The ways in which a busy machine fails a load test.
TOO_SLOW = re.compile("fell behind|latency|snapshots")


def steps(block):
    """Each command of a console block, and the lines that it should print."""
    for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        yield command, shown


def line_pattern(line):
    return ".+".join(map(re.escape, VARIES.split(line)))


def expect_output(shown, output):
    pattern = "".join("(?:.*\n)*" if line == "..." else line_pattern(line) + "\n" for line in shown)
    said = re.sub(r"^\d+ of \d+ trials.*\n", "", output, flags=re.MULTILINE)
    assert re.fullmatch(pattern, said), "\n".join(["the page shows:", *shown, "and not:", said])


class Reader:
    """Somebody with a clone, a display and two terminals."""

    def __init__(self, spawn, home):
        self.spawn, self.clone = spawn, home / "lockon"
        (self.clone / "build").mkdir(parents=True)
        (self.clone / "build" / "quickstart").symlink_to(BUILD)
        for folder in "client", "common":
            (self.clone / folder).symlink_to(ROOT / folder)
        self.desktop = Desktop(spawn, home, 320, 200)
        self.env = {**os.environ, **self.desktop.env}
        self.env.pop("LOCKON_TICKET", None)
        self.set_up, self.server, self.address = "", None, None

    def shell(self, command):
        return "bash", "-ec", f"{self.set_up}{command}"

    def run(self, command, **options):
        return run(*self.shell(command), cwd=self.clone, env=self.env, **options)

    def start(self, command):
        return self.spawn(*self.shell(f"exec {command}"), cwd=self.clone, env=self.env)

    def save(self, text):
        name = re.match(r"(?:#|--|//) (\w+\.\w+)\n", text)[1]
        self.run(f"cat >{name}", input=text)

    def stop_server(self):
        if self.server:
            self.server.stop()
            assert "scriptFault" not in self.server.stderr

    def serve(self, command, shown):
        self.stop_server()
        self.server = self.start(command.replace("0.0.0.0", "127.0.0.1") + FREE_PORTS)
        ready = self.server.wait_for_text(r"ready game=(127\.0\.0\.1:\d+) .*\n")
        self.address = ready[1]
        # Whether it warns of small socket buffers depends on the machine.
        log = re.sub(r".* warning .*rmem_max.*\n", "", ready.string[:ready.end()])
        expect_output([line.replace("0.0.0.0", "127.0.0.1") for line in shown], log)

    def play(self, command, shown):
        game = self.start(f"{command} --window {self.desktop.size}")
        game.wait_for_text(f"^{re.escape(*shown)}$")
        game.stop()

    def load(self, command, shown):
        done = self.run(command, code=None)
        if done.returncode != 0:
            figures, _, result = done.stdout.partition("Result")
            causes = result.splitlines()[1:]
            assert causes and all(map(TOO_SLOW.search, causes)), done.stdout + done.stderr
            expect_output(shown[:-1], figures)
        else:
            expect_output(shown, done.stdout)
        assert re.search(r"Honest attacks +[1-9]", done.stdout)
        self.run("test -s report.html")

    def type(self, command, shown):
        command = command.replace("127.0.0.1:7777", str(self.address))
        if command.startswith("lockond ") and "--check" not in command:
            self.serve(command, shown)
        elif command.startswith("lockon-play "):
            self.play(command, shown)
        elif command.startswith("lockon bots "):
            self.load(command, shown)
        else:
            refused = "admits only" in "".join(shown)
            done = self.run(command, code=1 if refused else 0, timeout=600)
            expect_output(shown, done.stdout + done.stderr)


def test_the_tutorial_does_what_it_shows(spawn, tmp_path):
    reader = Reader(spawn, tmp_path)
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE):
        if language == "sh":
            reader.set_up += block
        elif language == "console":
            for command, shown in steps(block):
                reader.type(command, shown)
        else:
            reader.save(block)
    reader.stop_server()
    assert '"ana" joined' in reader.server.stderr and "tickets needed" in reader.server.stderr
