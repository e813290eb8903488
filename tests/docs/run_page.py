#!/usr/bin/env python3
"""Runs the commands of one Markdown page in a scratch folder: run_page.py BUILD_FOLDER PAGE

Each line of a `sh` block must exit 0, or N if it ends in `# exits N`. A `yaml` or `text` block
whose first line is `# NAME.ext` is saved, without that line if it is `text`, under that name.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

BLOCK = re.compile(r"^( *)```(\w*)[^\n]*\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w./-]+\.\w+)\n")
EXITS = re.compile(r"# exits (\d+)\s*$")


def save(language: str, body: str, folder: Path) -> None:
    name = FILE_NAME.match(body)
    if name:
        path = folder / name[1]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(body[name.end():] if language == "text" else body, encoding="utf-8")


def succeeds(command: str, folder: Path) -> bool:
    expected = int(stated[1]) if (stated := EXITS.search(command)) else 0
    done = subprocess.run(["bash", "-c", command], cwd=folder, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != expected:
        print(f"$ {command}\nexited {done.returncode}, not {expected}\n{done.stdout[-2000:]}{done.stderr}")
    return done.returncode == expected


def main(build: str, page: str) -> int:
    os.environ["PATH"] = os.path.abspath(build) + os.pathsep + os.environ["PATH"]
    results: list[bool] = []
    with tempfile.TemporaryDirectory(prefix="weft-docs-") as folder:
        for _, language, body in BLOCK.findall(Path(page).read_text(encoding="utf-8")):
            if language in ("yaml", "text"):
                save(language, dedent(body), Path(folder))
            elif language == "sh":
                lines = (line.strip() for line in body.replace("\\\n", " ").splitlines())
                results += [succeeds(line, Path(folder)) for line in lines if line and line[0] != "#"]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
