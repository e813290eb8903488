#include "tests/support/scratch.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "input/files.hpp"
#include "input/text.hpp"

namespace weft {

namespace fs = std::filesystem;

Scratch::Scratch() : folder_(fs::temp_directory_path() / "weft-test-XXXXXX") {
  invariant(mkdtemp(folder_.data()) != nullptr, "a scratch folder can be made");
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view text) {
  fs::create_directories(fs::path(path(name)).parent_path());
  write_text(path(name), text);
  return path(name);
}

std::string Scratch::read(const std::string& name) const {
  return read_text(path(name), {});
}

std::vector<std::string> Scratch::files() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder_))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

Outcome Scratch::run(const std::string& command) const {
  const Scratch streams;
  const std::string line = "cd '" + folder_ + "' && PATH='" WEFT_BUILD_FOLDER "':$PATH && (" +
                           command + ") </dev/null >'" + streams.path("out") + "' 2>'" +
                           streams.path("err") + "'";
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
}

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "not refused";
}

bool operator==(const std::string& text, const Has& has) {
  return std::ranges::all_of(
      has.pieces, [&](const std::string& piece) { return text.find(piece) != std::string::npos; });
}

doctest::String toString(const Has& has) {
  return ("text with: " + join(views_of(has.pieces), " | ")).c_str();
}

}  // namespace weft
