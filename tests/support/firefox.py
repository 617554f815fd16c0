"""Drives a headless Firefox through Marionette, its built-in remote control."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Marionette turns off updates, telemetry and the like. These close every other way out.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
PATIENCE_SECONDS = 60
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for an element's id


class Marionette:
    """A message is its length, a colon and JSON."""

    def __init__(self, stream):
        self.stream = stream
        self._receive()
        self.send("NewSession", timeouts={"implicit": PATIENCE_SECONDS * 1000})

    def _receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self._receive()
        assert error is None, error
        return result

    def find(self, xpath):
        """Waits for the element."""
        return self.send("FindElement", using="xpath", value=xpath)["value"][ELEMENT]

    def evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])["value"]


def _port(profile):
    note = profile / "MarionetteActivePort"
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (note.exists() and note.read_text()):
        assert time.monotonic() < deadline, "Firefox did not start."
        time.sleep(0.05)
    return int(note.read_text())


@contextmanager
def offline_firefox(profile):
    profile.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    process = subprocess.Popen(
        [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile],
        env={**os.environ, "HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        with socket.create_connection(("127.0.0.1", _port(profile))) as connection:
            yield Marionette(connection.makefile("rwb"))
    finally:
        process.terminate()
        process.wait()
