// libFuzzer's way in. The environment variable READER names the reader.

#define DOCTEST_CONFIG_IMPLEMENT  // for Scratch, without a second main
#include <cstdlib>

#include "tests/validation/fuzz/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const char* const name = std::getenv("READER");
  for (const auto& reader : weft::fuzzed::readers) {
    if (name == nullptr || reader.name != name) continue;
    weft::fuzzed::takes([&] { reader.read({data, size}); });
    return 0;
  }
  weft::broken_invariant("READER names a reader");
}
