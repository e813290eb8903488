#include <algorithm>

#include "analysis/derive/from_profiles.hpp"
#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "input/files.hpp"
#include "report/files/derived.hpp"

namespace weft {
namespace {

Derivation derive(const std::vector<std::string>& paths, const std::string& platform) {
  if (std::ranges::none_of(paths, is_profilers_report))
    return derive_from_recordings(paths, platform);
  std::vector<Profile> profiles;
  for (const std::string& path : paths) {
    profiles.push_back(read_profile(path));
    if (profiles.back().traffic)
      throw InputError({path},
                       "this is a recording, and the others are profiles; give one kind, the "
                       "recordings if you can");
  }
  return {derive_from_profiles(std::move(profiles))};
}

ExitStatus do_derive(const Arguments& arguments) {
  const Presenter presenter(arguments);
  const std::string platform =
      arguments.has("--platform") ? arguments.text("--platform") : "edr-fat-tree";
  const Derivation derivation = derive(arguments.all("INPUT"), platform);
  const std::string path = arguments.text("--output");
  write_text(path,
             derivation.scenario.text(is_file(platform) ? destination_of(platform) : platform));
  presenter.present(derivation_document(derivation, path));
  return ExitStatus::done;
}

}  // namespace

Command derive_command() {
  Option platform = flags::platform();
  platform.help =
      "The scenario's platform, on which it is held against the recordings (default edr-fat-tree)";
  return {.name = "derive",
          .summary = "Write a scenario that communicates as an application does, on any ranks",
          .details =
              "Recordings on two numbers of ranks or more show how the program scales. From one, "
              "or from a "
              "profile, that is assumed, and the scenario says so.",
          .examples = {"weft derive run-16.trace run-36.trace -o app.yaml",
                       "weft derive app.mpiP -o app.yaml"},
          .options = {{.name = "INPUT",
                       .help = "Recordings of one program, or its profiles",
                       .required = true,
                       .repeats = true},
                      flags::output("The scenario to write"),
                      platform,
                      flags::force(),
                      flags::format()},
          .run = do_derive};
}

}  // namespace weft
