// weft-simgrid: weft with SimGrid linked in. weft starts it for --engine simgrid.

#include <sys/prctl.h>

#include <csignal>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "models/simgrid/simgrid_engine.hpp"

int main(int argc, char** argv) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);  // whatever ends weft ends this too
  const weft::SimGridEngine engine(weft::notice);
  return static_cast<int>(weft::run_command_line(argc, argv, &engine));
}
