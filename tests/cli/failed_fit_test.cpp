#include <doctest/doctest.h>

#include "tests/support/scratch.hpp"

namespace weft {
namespace {

TEST_CASE("a fit that cannot follow its curve exits 1, and leaves the last good platform alone") {
  Scratch scratch;
  scratch.write("zigzag.txt", "# OSU MPI Bandwidth Test\n64 900\n2048 4\n16384 1400\n65536 9\n");
  scratch.write("fitted.yaml", "the last good one");
  const Outcome fit =
      scratch.run("weft calibrate zigzag.txt --platform ddr-8x8 -o fitted.yaml --report fit.html");
  CHECK(fit.status == 1);
  CHECK(fit.out == Has{"Did not write fitted.yaml"});
  CHECK(fit.err == Has{"the fit failed: its median error"});
  CHECK(scratch.read("fitted.yaml") == "the last good one");

  // Its page says so too, and shows none of its estimates.
  const std::string page = scratch.read("fit.html");
  CHECK(page == Has{R"(class="verdict problem"><p>The fit failed: its median error)"});
  for (const char* estimate : {"Parameters</h2>", "every value in force", "eager up to"})
    CHECK(page.find(estimate) == std::string::npos);
}

}  // namespace
}  // namespace weft
