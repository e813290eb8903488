"""Runs the `weft` that the environment variable WEFT names, in a temporary folder."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

# Every piece of text that a user can choose tries to become markup.
ATTACK = "<img src=x onerror=window.attacked=1>"
HOSTILE_NAME = "<script>.yaml"
HOSTILE = f"""format: 1
description: "</title></script><script>window.attacked=1</script>"
about: "`{ATTACK}` <!-- &amp; ]]>"
platform: ddr-8x8
ranks: 2
sweep:
  wiring:
    '"></canvas></svg>{ATTACK}': {{network.link: sdr-4x}}
    "</script><script>window.attacked=1</script>": {{network.link: ddr-4x}}
    "&lt;'\\\\": {{network.link: qdr-4x}}
program:
  - sendrecv: {{to: 1 - rank, from: 1 - rank, size: 64KiB}}
"""


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="weft-pictures-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def weft(self, words: str, exits: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([os.environ["WEFT"], *shlex.split(words)], cwd=self.folder,
                              capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, exits, f"weft {words}\n{done.stderr}")
        return done

    def results(self, words: str, exits: int = 0) -> list[dict[str, Any]]:
        return json.loads(self.weft(f"run {words} --format json", exits).stdout)["results"]
