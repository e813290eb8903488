// weft-reference FOLDER: writes the man page, the bash completion and the JSON Schemas there.

#include <filesystem>

#include "cli/output.hpp"
#include "cli/reference/reference.hpp"
#include "input/files.hpp"

int main(int argc, char** argv) {
  try {
    const std::filesystem::path folder = argc > 1 ? argv[1] : ".";
    std::filesystem::create_directories(folder / "schemas");
    weft::write_text(folder / "weft.1", weft::man_page(weft::commands(), WEFT_VERSION));
    weft::write_text(folder / "weft.bash", weft::bash_completion(weft::commands()));
    for (const auto& [kind, schema] : weft::file_schemas()) {
      weft::write_text(folder / "schemas" / (kind + ".schema.json"), schema.pretty());
    }
  } catch (const std::exception& error) {
    weft::print_error(error.what());
    return 1;
  }
}
