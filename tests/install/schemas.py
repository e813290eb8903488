"""schemas.py SCHEMA_FOLDER: the schemas take every built-in, and refuse the usual mistakes."""

import json
import sys
from pathlib import Path

import yaml
from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parents[2]
BUILTINS = {"platform": "platforms/builtin/platform/*.yaml", "scenario": "scenarios/builtin/*/*.yaml",
            "case": "validation/builtin/case/*.yaml", "study": "analysis/builtin/study/*.yaml"}
MISTAKES = [
    ("platform", "nodes: {cuont: 8}"),
    ("platform", "network: {transport: myrinet}"),
    ("platform", "network: {ports: 9}"),
    ("platform", "network: {cable_delay: 15}"),
    ("platform", "network: {topology: {kind: fat-tree, uplink: 4}}"),
    ("scenario", "program: [sned: {to: 1, size: 8}]"),
    ("scenario", "program: [send: {to: 1}]"),
    ("scenario", "program: [{repeat: 2, do: [recv: {form: 0}]}]"),
    ("scenario", "{platform: {mpi: {eager: 1KiB}}, program: [barrier]}"),
    ("case", "{platform: ddr-8x8, measurements: [{benchmark: osu_bw}]}"),
    ("study", "{workloads: [halo-3d], candidates: {a: {prices: {nodes: 1}}}}"),
]


def load(text):
    return json.loads(json.dumps(yaml.load(text, yaml.CSafeLoader), default=str))  # keys become text


failures = []
validators = {}
for kind, pattern in BUILTINS.items():
    schema = json.loads((Path(sys.argv[1]) / f"{kind}.schema.json").read_text())
    validators[kind] = Draft7Validator(schema)
    paths = sorted(ROOT.glob(pattern))
    assert paths, pattern
    for path in paths:
        failures += [f"{path}: {list(error.path)}: {error.message[:200]}"
                     for error in validators[kind].iter_errors(load(path.read_text()))]
failures += [f"not refused: {text}" for kind, text in MISTAKES if validators[kind].is_valid(load(text))]
sys.exit("\n".join(failures) or 0)
