#include "report/profile/profile.hpp"

#include "cli/flags.hpp"
#include "cli/presenter.hpp"

namespace weft {
namespace {

ExitStatus do_profile(const Arguments& arguments) {
  const Presenter presenter(arguments);
  const Profile profile = read_profile(arguments.text("INPUT"));
  presenter.present(profile_document(profile));
  return ExitStatus::done;
}

}  // namespace

Command profile_command() {
  return {
      .name = "profile",
      .summary = "Show where a real run's time went, and who talked to whom",
      .examples = {"weft profile app.trace --report app.html", "weft profile app.mpiP"},
      .options = with_picture_flags({{.name = "INPUT",
                                      .help = "A recording, or a report of mpiP, IPM or CrayPat",
                                      .required = true},
                                     flags::format()}),
      .run = do_profile};
}

}  // namespace weft
