#include <filesystem>

#include "input/files.hpp"
#include "tests/validation/fuzz/readers.hpp"

namespace weft {
namespace {

TEST_CASE("the fuzzer's seeds are read, and what it once found is refused or read soundly") {
  const std::filesystem::path inputs = WEFT_FUZZ_INPUTS;
  for (const auto& reader : fuzzed::readers) {
    for (const auto& file : std::filesystem::directory_iterator(inputs / reader.name)) {
      const std::string name = file.path().filename();
      INFO(reader.name, "/", name);
      const std::string refusal = refusal_of([&] { reader.read(read_text(file.path(), {})); });
      CHECK_MESSAGE((refusal != "not refused") == name.starts_with("bad-"), refusal);
    }
  }
}

}  // namespace
}  // namespace weft
