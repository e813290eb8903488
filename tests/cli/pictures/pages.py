"""Opens each kind of report in Chromium."""

import unittest

from browser import Browser, find_chromium
from scratch import ATTACK, HOSTILE, HOSTILE_NAME, Scratch

CHARTS = "[...document.querySelectorAll('canvas')]"
# How many pixels of each chart have a colour, as its data has and its axes have not.
COLOURED = CHARTS + """.map((canvas) => {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let i = 0; i < data.length; i += 4) count += data[i + 3] > 200 && Math.abs(data[i] - data[i + 2]) > 60;
  return count;
})"""
SHOWN = "[...document.querySelectorAll('.frame')].filter((frame) => frame.offsetHeight > 0)"
MEASURED = "# OSU MPI Latency Test v5.6\n# Size Latency (us)\n8 3.1\n256 4.7\n1024 6.5\n4096 11.9\n"


class Pages(Scratch):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        program = find_chromium()
        if program is None:
            raise RuntimeError("install chromium, or name a browser of its family in CHROMIUM")
        cls.browser = Browser(program)
        cls.addClassCleanup(cls.browser.close)

    def report(self, words: str, exits: int = 0) -> str:
        """Opens the command's report, which must be quiet and stand alone. Returns its text."""
        self.weft(f"{words} --report page.html", exits)
        page = self.folder / "page.html"
        self.browser.open(page)
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.requested(), [page.resolve().as_uri()])
        self.assertFalse(self.browser.evaluate("document.documentElement.scrollWidth > innerWidth"))
        return self.browser.evaluate("document.body.innerText")

    def assert_charts(self, count: int) -> None:
        """There are at least so many, and every one has been drawn."""
        coloured = self.browser.evaluate(COLOURED)
        self.assertGreaterEqual(len(coloured), count)
        self.assertGreater(min(coloured), 200)

    def test_an_error_would_be_seen(self) -> None:
        self.write("broken.html", "<script>nothing()</script>")
        self.browser.open(self.folder / "broken.html")
        self.assertEqual(len(self.browser.complaints()), 1)

    def test_the_sequence_chart_follows_the_slider(self) -> None:
        self.report("run lesson-rendezvous --set size=[8KiB,16KiB,32KiB]")
        self.assert_charts(3)
        self.browser.evaluate("document.querySelector('input').focus()")
        for label, packet in (("size=8 KiB", "eager 8 KiB"), ("size=16 KiB", "put 16 KiB"),
                              ("size=32 KiB", "put 32 KiB")):
            self.assertEqual(self.browser.evaluate("document.querySelector('output').value"), label)
            [chart] = self.browser.evaluate(SHOWN + ".map((frame) => frame.querySelector('svg').textContent)")
            self.assertIn(packet, chart)
            self.assertEqual("request to send" in chart, packet.startswith("put"))
            self.browser.press("ArrowRight", 39)
        self.assertEqual(self.browser.complaints(), [])

    def test_a_users_text_stays_text(self) -> None:
        self.write(HOSTILE_NAME, HOSTILE)
        for command in ("run", "explain", "check"):
            text = self.report(f"{command} '{HOSTILE_NAME}'")
            self.assertTrue(self.browser.evaluate("document.title").startswith(HOSTILE_NAME))
            self.assertIn(HOSTILE_NAME, text)
            self.assertIn(ATTACK, text)
            found = self.browser.evaluate("[document.scripts.length, document.images.length, 'attacked' in window]")
            self.assertEqual(found, [2, 0, False])

    def test_a_benchmark_has_its_threshold_marked(self) -> None:
        self.report("bench osu_latency --sizes 1KiB:64KiB")
        self.assert_charts(2)
        # 9 KiB, less the header that the library counts.
        self.assertEqual(self.browser.evaluate(f"JSON.parse({CHARTS}[0].dataset.chart).marks[0][0]"), 9168)

    def test_a_hang_is_shown_first(self) -> None:
        self.assertIn("hangs from size=9169", self.report("check lesson-hang --vary size", exits=1))
        [frame] = self.browser.evaluate(SHOWN + ".map((frame) => frame.textContent)")
        self.assertEqual(frame.count("never returns"), 3)
        self.assertIn("Who waits for whom", frame)

    def test_measurements_have_a_curve_and_residuals(self) -> None:
        self.write("latency.txt", MEASURED)
        self.assertIn("Failed", self.report("validate latency.txt --platform ddr-8x8 --tolerance 0.01%", exits=1))
        self.assert_charts(2)
        self.assertIn("Fitted error", self.report("calibrate latency.txt --platform ddr-8x8 -o fitted.yaml"))
        self.assert_charts(2)
        self.assertIn("against the platform", self.report("explain latency.txt --platform ddr-8x8"))
        self.assert_charts(1)

    def test_an_explanation_shows_its_proof(self) -> None:
        text = self.report("explain lesson-rendezvous --between size=8KiB,16KiB")
        self.assertIn("Simulated again, with VIADEV_RENDEZVOUS_THRESHOLD", text)
        self.assert_charts(2)

    def test_folds_open_for_printing(self) -> None:
        self.report("run lesson-hang --set size=8")
        self.browser.evaluate("addEventListener('beforeprint', () => window.printed = document.body.innerText)")
        self.browser.call("Page.printToPDF")
        self.assertIn("mpi.eager_limit", self.browser.evaluate("window.printed"))
        self.assertNotIn("mpi.eager_limit", self.browser.evaluate("document.body.innerText"))

    def test_ten_thousand_ranks_make_a_small_page(self) -> None:
        self.write("shift.yaml", """format: 1
platform: {extends: edr-fat-tree, nodes: {count: 2500}}
per_node: 4
program: [sendrecv: {to: (rank + 1001) % ranks, from: (rank - 1001) % ranks, size: 8}]
""")
        self.assertIn("8 of the 10000 ranks", self.report("run shift.yaml"))
        self.assertLess((self.folder / "page.html").stat().st_size, 500_000)


if __name__ == "__main__":
    unittest.main()
