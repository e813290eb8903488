#include "cli/accept_plan.hpp"

#include <filesystem>

#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "input/file_guard.hpp"
#include "input/files.hpp"
#include "report/accept/plan.hpp"

namespace weft {
namespace {

/// So that they name the same platform from any folder.
std::vector<std::string> platform_flags(const Arguments& arguments) {
  const std::string name = arguments.text("--platform");
  std::vector<std::string> words{"--platform",
                                 is_file(name) ? std::filesystem::absolute(name).string() : name};
  for (const std::string& setting : arguments.all("--set"))
    words.insert(words.end(), {"--set", setting});
  return words;
}

}  // namespace

ExitStatus write_plan(const Arguments& arguments) {
  if (arguments.has("FILE")) throw InputError({"--plan"}, "a plan reads no logs; drop the files");
  const std::string folder = arguments.text("--output");
  if (folder.empty()) throw InputError({"--plan"}, "name a folder for the script with -o DIR");
  const std::string path = (std::filesystem::path(folder) / "accept.sbatch").string();
  const Presenter presenter(arguments);
  claim_output(path, {"--output"});
  const Platform platform = platform_of(arguments.value("--platform"), arguments);
  const AcceptancePlan plan = plan_acceptance(platform);
  make_folder(folder, {"--output"});
  write_text(path, plan_script(plan, platform, platform_flags(arguments)));
  presenter.present(plan_document(plan, platform, path));
  return ExitStatus::done;
}

}  // namespace weft
