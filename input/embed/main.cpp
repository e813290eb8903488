// weft-embed OUTPUT KIND/NAME.yaml...: writes the source file that holds the built-ins. They are
// parsed here, in the build, because parsing them would take most of a short run's time.

#include <fmt/core.h>

#include <filesystem>

#include "input/files.hpp"
#include "input/packed_yaml.hpp"

int main(int argc, char** argv) try {
  std::string rows;
  for (int i = 2; i < argc; ++i) {
    const std::filesystem::path path = argv[i];
    const std::string text = weft::read_text(path, {});
    rows += fmt::format("{{\"{}\", \"{}\", R\"yaml({})yaml\"sv, R\"yaml({})yaml\"sv}},\n",
                        path.parent_path().filename().string(), path.stem().string(), text,
                        pack(weft::Yaml::parse(text, path)));
  }
  weft::write_text(argv[1], fmt::format(R"(#include "input/documents.hpp"
using namespace std::string_view_literals;
const std::vector<weft::Builtin>& weft::builtins() {{
static const std::vector<Builtin> all = {{
{}}};
return all;
}}
)",
                                        rows));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
