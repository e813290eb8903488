#include "recorder/environment.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <map>

#include "input/files.hpp"
#include "recorder/variables.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// Beside the program in a build folder, and among the libraries once installed.
fs::path preloaded_library() {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& folder : {programs, programs / WEFT_RECORDER_FOLDER}) {
    const fs::path path = folder / "libweft-record.so";
    if (is_file(path)) return path.lexically_normal();
  }
  throw InputError(
      "this Weft was built without MPI, so it cannot record; install libopenmpi-dev or "
      "libmpich-dev and build again, with WEFT_RECORDER on");
}

std::string ahead_of(const char* variable, const std::string& first) {
  const char* rest = std::getenv(variable);
  return rest == nullptr || *rest == 0 ? first : fmt::format("{}:{}", first, rest);
}

}  // namespace

std::vector<std::string> recording_environment(const std::string& folder, bool cpu_time) {
  const fs::path library = preloaded_library();
  std::map<std::string, std::string, std::less<>> changed = {
      {record_folder_variable, fs::absolute(folder)},
      {record_clock_variable, cpu_time ? "cpu" : "wall"},
      {"LD_PRELOAD", ahead_of("LD_PRELOAD", library)}};
  // A thread that spins while it waits for the others would seem to compute.
  if (cpu_time) changed["OMP_WAIT_POLICY"] = "passive";
  // The loader splits LD_PRELOAD at spaces too.
  if (library.string().find(' ') != std::string::npos) {
    changed["LD_PRELOAD"] = ahead_of("LD_PRELOAD", library.filename());
    changed["LD_LIBRARY_PATH"] = ahead_of("LD_LIBRARY_PATH", library.parent_path());
  }
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!changed.contains(text.substr(0, text.find('=')))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : changed) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

}  // namespace weft
