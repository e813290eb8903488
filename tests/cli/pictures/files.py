"""Reads back timelines and plots, and tries the flags that ask for them."""

import json
import unittest
from collections import defaultdict
from typing import Any
from xml.etree import ElementTree

from scratch import ATTACK, HOSTILE, HOSTILE_NAME, Scratch

Event = dict[str, Any]


def nanoseconds(microseconds: float) -> int:
    return round(1000 * microseconds)


class Timelines(Scratch):
    def arrows(self, name: str = "run.json") -> list[tuple[Event, Event]]:
        """The slices at the ends of each arrow, once the file has passed Perfetto's rules."""
        open_slices: dict[int, list[tuple[int, int, Event]]] = defaultdict(list)
        ends: dict[str, dict[int, Event]] = {"s": {}, "f": {}}
        for event in json.loads(self.read(name))["traceEvents"]:
            if event["ph"] == "M":
                continue
            stack, now = open_slices[event["tid"]], nanoseconds(event["ts"])
            self.assertGreaterEqual(now, stack[-1][0] if stack else 0, event)
            while stack and stack[-1][1] <= now:
                stack.pop()
            if event["ph"] == "X":
                end = now + nanoseconds(event["dur"])
                self.assertTrue(now <= end <= (stack[-1][1] if stack else end), event)
                stack.append((now, end, event))
            else:
                self.assertNotIn(event["id"], ends[event["ph"]])
                ends[event["ph"]][event["id"]] = stack[-1][2]
        self.assertEqual(ends["s"].keys(), ends["f"].keys())
        pairs = [(start, ends["f"][key]) for key, start in ends["s"].items()]
        for start, finish in pairs:
            self.assertLess(start["ts"], finish["ts"])
            self.assertEqual(start["args"], finish["args"])
        return pairs

    def test_every_message_has_one_arrow(self) -> None:
        small = "--nodes 3 --per-node 2 --set steps=2"
        for words in (f"halo-2d {small} --set size=64KiB",
                      f"halo-2d {small} --set size=64KiB --set mpi.progress=async",
                      f"halo-2d {small} --set size=300KiB --platform gige-16",
                      f"halo-2d {small} --set size=300KiB --platform edr-fat-tree --set network.adapters=2",
                      "incast --nodes 2 --per-node 10 --set size=64",
                      "lesson-collectives --set size=[64,64KiB] --ranks 5"):
            with self.subTest(words):
                results = self.results(f"{words} --timeline run.json")
                arrows = self.arrows()
                self.assertEqual(len(arrows), sum(result["messages"] for result in results))
                self.assertEqual(sum(start["args"]["size"] for start, _ in arrows),
                                 sum(result["bytes"] for result in results))
                self.assertEqual({finish["name"] for _, finish in arrows}, {"received"})

    def test_times_are_in_microseconds(self) -> None:
        [result] = self.results("lesson-latency --set size=1KiB --timeline run.json")
        self.assertAlmostEqual(max(finish["ts"] for _, finish in self.arrows()), result["time"] * 1e6, delta=0.002)

    def test_a_hang_shows_its_open_calls(self) -> None:
        self.results("lesson-hang --set size=64KiB --timeline run.json", exits=3)
        self.assertEqual([finish["name"] for _, finish in self.arrows()], ["arrived"] * 3)
        self.assertEqual(self.read("run.json").count('"returned":false'), 3)


class Plots(Scratch):
    def words_in(self, name: str) -> list[str]:
        return [text.text or "" for text in ElementTree.fromstring(self.read(name)).findall(".//{*}text")]

    def test_a_sweep_is_a_curve_and_one_run_a_sequence_chart(self) -> None:
        self.weft("bench osu_latency --sizes 1KiB:64KiB --plot curve.svg")
        self.assertLessEqual({"latency (us)", "64 KiB", "eager up to 9168 B"}, set(self.words_in("curve.svg")))
        self.weft("bench osu_latency --sizes 64KiB --plot run.svg")
        self.assertLessEqual({"rank 1", "request to send", "clear to send"}, set(self.words_in("run.svg")))

    def test_a_users_text_stays_text(self) -> None:
        self.write(HOSTILE_NAME, HOSTILE)
        self.weft(f"run '{HOSTILE_NAME}' --plot bars.svg --timeline run.json")
        self.assertIn("&lt;'\\", self.words_in("bars.svg"))
        names = [event["args"].get("name", "") for event in json.loads(self.read("run.json"))["traceEvents"]
                 if event["ph"] == "M"]
        self.assertTrue(any(ATTACK in name for name in names))

    def test_the_terminal_shows_one_message_in_order(self) -> None:
        text = self.weft("run lesson-rendezvous --set size=64KiB --plot terminal").stdout
        places = [text.index(step) for step in ("request to send", "clear to send", "put 64 KiB", " received\n")]
        self.assertEqual(places, sorted(places))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_run_with_nothing_in_it_can_be_drawn(self) -> None:
        self.write("idle.yaml", "format: 1\nplatform: ddr-8x8\nranks: 1\nprogram: [compute: 0s]\n")
        self.weft("run idle.yaml --plot idle.svg --report idle.html --timeline idle.json")
        self.assertIn("rank 0", self.words_in("idle.svg"))
        self.assertNotIn("nan", self.read("idle.svg"))
        json.loads(self.read("idle.json"))

    def test_pictures_change_no_result_and_do_not_depend_on_jobs(self) -> None:
        plain = self.weft("run lesson-rendezvous").stdout
        for jobs in (1, 3):
            self.assertEqual(self.weft(f"run lesson-rendezvous --jobs {jobs} --report {jobs}.html").stdout, plain)
        self.assertEqual(self.read("1.html"), self.read("3.html"))

    def test_a_wrong_name_is_refused_before_the_run(self) -> None:
        for flags, exits, message in (("--plot out.png", 2, "name a .svg file"),
                                      ("--report lesson.yaml", 2, "name a .html file"),
                                      ("--plot terminal --format json", 2, "would spoil"),
                                      ("--report missing/out.html", 4, "no folder 'missing'"),
                                      (f"--timeline out.json --set 'size={list(range(101))}'", 2, "limit of 100")):
            done = self.weft(f"run lesson-latency {flags}", exits)
            self.assertIn(message, done.stderr)
            self.assertEqual(done.stdout, "")


if __name__ == "__main__":
    unittest.main()
