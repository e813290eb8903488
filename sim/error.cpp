#include "sim/error.hpp"

namespace weft {

std::string Location::text() const {
  return line > 0 ? file + ":" + std::to_string(line) : file;
}

InputError::InputError(const Location& where, const std::string& message)
    : std::runtime_error(where.file.empty() ? message : where.text() + ": " + message) {}

void broken_invariant(const char* what) {
  throw std::logic_error(std::string("broken invariant: ") + what);
}

}  // namespace weft
