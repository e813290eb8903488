#include "validation/read/read.hpp"
#include "cli/flags.hpp"
#include "cli/measured_input.hpp"
#include "cli/presenter.hpp"
#include "report/files/measured.hpp"

namespace weft {
namespace {

ExitStatus do_read(const Arguments& arguments) {
  const Presenter presenter(arguments);
  const std::vector<MeasuredTable> tables = tables_of(arguments.all("FILE"), arguments);
  presenter.present(measured_document(tables));
  return ExitStatus::done;
}

}  // namespace

Command read_command() {
  return {.name = "read",
          .summary = "Show the tables in a benchmark's output, or in CSV or Markdown",
          .details = "It reads " + suite_names() +
                     ". Times are shown in microseconds, and rates in MB/s of 10^6 bytes.",
          .examples = {"weft read slurm-4711.out", "weft read latency.csv --benchmark osu_latency"},
          .options = {{.name = "FILE",
                       .help = "A job's output, as it is",
                       .required = true,
                       .repeats = true},
                      flags::benchmark(),
                      flags::where(),
                      flags::format()},
          .run = do_read};
}

}  // namespace weft
