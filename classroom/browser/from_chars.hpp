#pragma once

// Emscripten's standard library reads only whole numbers, so every source is given this first.
// fast_float is the code that GCC's library uses, and so rounds alike.

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace std {

inline from_chars_result from_chars(const char* first, const char* last, double& value) {
  double read = 0;
  const auto [end, error] = fast_float::from_chars(first, last, read);
  if (error != errc()) return {end, error};
  // This release of it takes a number that is out of range for infinity or zero.
  const char* digit = find_if(first, end, [](char c) { return c > '0'; });
  const bool is_lost = (read == 0 || isinf(read)) && digit != end && *digit <= '9';
  if (is_lost) return {end, errc::result_out_of_range};
  value = read;
  return {end, errc()};
}

}  // namespace std
