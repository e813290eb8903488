"""Holds the model to what the lessons teach, more closely than their own `holds` do."""

import json
import unittest
from typing import Any

from scratch import Scratch

KIB, MIB = 1024, 1024 ** 2


class Lessons(Scratch):
    def figures(self, words: str, metric: str, *keys: str) -> dict[Any, float]:
        """By the value of the key, or by the tuple of several."""
        def place(params: dict[str, Any]) -> Any:
            return params[keys[0]] if len(keys) == 1 else tuple(params[key] for key in keys)
        return {place(run["params"]): run["metrics"][metric]["value"] for run in self.results(words)}

    def explained(self, words: str) -> dict[str, Any]:
        return json.loads(self.weft(f"explain {words} --format json").stdout)

    def longest_part(self, words: str) -> str:
        parts = self.explained(words)["runs"][0]["timed"]["parts"]
        return max(parts, key=parts.get)

    def within(self, value: float, low: float, high: float) -> None:
        self.assertTrue(low <= value <= high, f"{value} is not within {low} and {high}")

    def test_latency(self) -> None:
        time = self.figures("lesson-latency", "one_way", "size")
        best = 4 * MIB / time[4 * MIB]
        self.within(time[1], 2.5, 3.5)
        self.within(time[64] / time[1], 1, 1.15)
        self.within(time[MIB] / time[512 * KIB], 1.9, 2.1)
        self.within(time[1] * best, 3.5 * KIB, 6.5 * KIB)
        self.assertLess(best, 2000)
        self.assertEqual(self.longest_part("lesson-latency --set size=4MiB"), "bus")
        self.within(best / 2, 16 * KIB / time[16 * KIB], 32 * KIB / time[32 * KIB])
        faster = self.figures("lesson-latency --set size=4MiB --set network.link=qdr-4x", "one_way", "size")
        self.within(faster[4 * MIB] / time[4 * MIB], 0.95, 1)

    def test_rendezvous(self) -> None:
        send = self.figures("lesson-rendezvous", "in_send", "size")
        self.within(send[8 * KIB], 0.5, 1.9)
        self.assertGreater(send[16 * KIB], 20 * send[8 * KIB])
        usual = self.figures("lesson-rendezvous", "until_received", "size")
        eager = self.figures("lesson-rendezvous --set mpi.eager_limit=128KiB", "until_received", "size")
        self.assertLess(eager[16 * KIB], usual[16 * KIB])
        self.assertGreater(eager[64 * KIB], usual[64 * KIB])

    def test_hang(self) -> None:
        statuses = [run["status"] for run in self.results("lesson-hang --set size=[9168,9169]", exits=3)]
        self.assertEqual(statuses, ["ok", "deadlock"])
        self.weft("check lesson-hang --set order=sendrecv")
        parts = self.explained("lesson-hang --set size=16KiB --set order=sendrecv")["runs"][0]["parts"]
        self.assertEqual(max(parts, key=parts.get), "registration")

    def test_overlap(self) -> None:
        step = self.figures("lesson-overlap", "step_time", "mpi.progress", "work")
        self.within(step["in-calls", 0], 650, 750)
        self.within(step["in-calls", 0.001] - step["in-calls", 0], 980, 1020)
        self.within(step["async", 0.001], 1000, 1020)
        tested = self.figures("lesson-overlap --set work=1ms --set tests=8", "step_time", "mpi.progress")
        self.within(tested["in-calls"], 1000, 1020)
        short = self.figures("lesson-overlap --set work=1ms --set size=8KiB", "step_time", "mpi.progress")
        self.within(short["in-calls"], 1000, 1020)

    def test_sharing(self) -> None:
        rate = self.figures("lesson-sharing", "together", "size", "per_node")
        self.within(rate[64 * KIB, 8] / rate[64 * KIB, 1], 0.95, 1.1)
        self.within(rate[8, 8] / rate[8, 1], 7, 8.1)
        self.within(rate[8, 16] / rate[8, 1], 10, 15.5)
        self.within(rate[64 * KIB, 1] / 12500, 0.9, 1)
        for size, part in (("8", "overhead"), ("64KiB", "wire")):
            self.assertEqual(self.longest_part(f"lesson-sharing --set size={size} --set per_node=4"), part)
        for key, low, high in (("ports", 1, 1.3), ("adapters", 1.9, 2.05)):
            two = self.figures(f"lesson-sharing --set size=64KiB --set per_node=4 --set network.{key}=2",
                               "together", "per_node")
            self.within(two[4] / rate[64 * KIB, 4], low, high)

    def test_bonding(self) -> None:
        rate = self.figures("lesson-bonding", "together", "network.bonding.mode", "peers")
        for peers in range(1, 7):
            self.within(rate["balance-rr", peers] / 94, 2.7, 3)
        self.within(rate["802.3ad", 1], 93, 95)
        self.within(rate["802.3ad", 3] / 94, 1.45, 1.55)
        self.assertLess(rate["802.3ad", 3], rate["802.3ad", 2])
        other = self.figures("lesson-bonding --set network.bonding.mode=802.3ad --seed 2", "together", "peers")
        self.assertTrue(any(abs(other[peers] / rate["802.3ad", peers] - 1) > 0.1 for peers in other))
        dealt = self.figures("lesson-bonding --set network.bonding.mode=balance-alb", "together", "peers")
        self.assertEqual([peers for peers in dealt if dealt[peers] > 2.9 * 94], [3, 6])

    def test_reordering(self) -> None:
        words = "lesson-bonding --set network.bonding.mode=balance-rr"
        patient = self.results(f"{words} --set network.tcp.reordering=127")
        for run, unmoved in zip(self.results(words), patient):
            self.within(run["retransmissions"], *((0, 0) if run["params"]["peers"] <= 3 else (12, 100)))
            self.assertEqual(unmoved["retransmissions"], 0)
            self.within(run["time"] / unmoved["time"], 0.999, 1.03)
        one, two = (run["metrics"]["throughput"]["value"] for run in self.results("bonding-gigabit"))
        self.assertLess(two, one)

    def test_congestion(self) -> None:
        rate = self.figures("lesson-congestion", "flow_1", "flows")
        self.within(rate[2], 900, 1000)
        self.within(rate[6] / rate[1], 0.17, 0.25)
        self.assertLess(2 * rate[6], 2000 / 2)
        busiest = self.results("lesson-congestion --set flows=6")[0]["busiest_links"][0]
        self.assertEqual(busiest["to"], "node7")
        self.assertIn("from the link leaf1 -> node7", self.explained("lesson-congestion")["summary"][0])
        for change, like in (("topology.uplinks=2", 1), ("switch.buffer=4MiB", 2)):
            changed = self.figures(f"lesson-congestion --set flows=6 --set network.{change}", "flow_1", "flows")
            self.within(changed[6] / rate[like], 0.95, 1.05)

    def test_collectives(self) -> None:
        time = self.figures("lesson-collectives --set size=[64,1MiB]", "allreduce", "algorithm", "size")
        self.within(time["ring", 64] / time["recursive-doubling", 64], 3.5, 4.7)
        self.within(time["recursive-doubling", MIB] / time["ring", MIB], 1.7, 2.5)


if __name__ == "__main__":
    unittest.main()
