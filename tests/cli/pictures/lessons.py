"""Holds the model to what the pages in docs/lessons/ say of it."""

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

    def within(self, value: float, low: float, high: float) -> None:
        self.assertTrue(low <= value <= high, f"{value} is not within {low} and {high}")

    def test_latency(self) -> None:
        time = self.figures("lesson-latency", "one_way", "size")
        best = 4 * MIB / time[4 * MIB]
        self.within(time[1], 2.5, 3.5)
        self.within(time[64] / time[1], 1, 1.15)
        self.within(time[MIB] / time[512 * KIB], 1.9, 2.1)
        self.within(time[1] * best, 3.5 * KIB, 6.5 * KIB)
        self.within(best / 2, 8 * KIB / time[8 * KIB], 32 * KIB / time[32 * KIB])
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

    def test_overlap(self) -> None:
        step = self.figures("lesson-overlap", "step_time", "mpi.progress", "work")
        self.within(step["in-calls", 0], 550, 750)
        self.within(step["in-calls", 0.001] - step["in-calls", 0], 980, 1020)
        self.within(step["async", 0.001], 1000, 1020)
        tested = self.figures("lesson-overlap --set work=1ms --set tests=8", "step_time", "mpi.progress")
        self.within(tested["in-calls"], 1000, 1020)

    def test_sharing(self) -> None:
        rate = self.figures("lesson-sharing", "together", "size", "per_node")
        self.within(rate[64 * KIB, 8] / rate[64 * KIB, 1], 0.95, 1.1)
        self.within(rate[8, 8] / rate[8, 1], 7, 8.1)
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

    def test_congestion(self) -> None:
        rate = self.figures("lesson-congestion", "flow_1", "flows")
        self.within(rate[2], 900, 1000)
        self.within(rate[6] / rate[1], 0.17, 0.25)
        for change, like in (("topology.uplinks=2", 1), ("switch.buffer=4MiB", 2)):
            changed = self.figures(f"lesson-congestion --set flows=6 --set network.{change}", "flow_1", "flows")
            self.within(changed[6] / rate[like], 0.95, 1.05)

    def test_collectives(self) -> None:
        time = self.figures("lesson-collectives --set size=[64,1MiB]", "allreduce", "algorithm", "size")
        self.within(time["ring", 64] / time["recursive-doubling", 64], 3.5, 4.7)
        self.within(time["recursive-doubling", MIB] / time["ring", MIB], 1.7, 2.5)


if __name__ == "__main__":
    unittest.main()
