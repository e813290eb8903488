"""Holds the model to those claims of the lessons that their own `holds` cannot state."""

import json
import unittest
from typing import Any

from scratch import Scratch


class Lessons(Scratch):
    def explained(self, words: str) -> dict[str, Any]:
        return json.loads(self.weft(f"explain {words} --format json").stdout)

    def test_what_limits(self) -> None:
        for words, part in (("lesson-latency --set size=4MiB", "bus"),
                            ("lesson-sharing --set size=8 --set per_node=4", "overhead"),
                            ("lesson-sharing --set size=64KiB --set per_node=4", "wire"),
                            ("lesson-hang --set size=16KiB --set order=sendrecv", "registration")):
            run = self.explained(words)["runs"][0]
            parts = (run["timed"] or run)["parts"]
            self.assertEqual(max(parts, key=parts.get), part)

    def test_hashing_is_luck(self) -> None:
        times = [[run["time"] for run in self.results(f"lesson-bonding --set network.bonding.mode=802.3ad --seed {n}")]
                 for n in (1, 2)]
        self.assertTrue(any(abs(one / other - 1) > 0.1 for one, other in zip(*times)))

    def test_reordering_costs_little(self) -> None:
        words = "lesson-bonding --set network.bonding.mode=balance-rr"
        for run, patient in zip(self.results(words), self.results(f"{words} --set network.tcp.reordering=127")):
            self.assertEqual(patient["retransmissions"], 0)
            self.assertLess(run["time"] / patient["time"], 1.03)
        one, two = (run["metrics"]["throughput"]["value"] for run in self.results("bonding-gigabit"))
        self.assertLess(two, one)

    def test_root_of_congestion(self) -> None:
        self.assertIn("from the link leaf1 -> node7", self.explained("lesson-congestion")["summary"][0])


if __name__ == "__main__":
    unittest.main()
