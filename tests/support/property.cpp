#include "tests/support/property.hpp"

#include <doctest/doctest.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

namespace weft {
namespace {

/// Over the whole range, from the first case on.
rc::Gen<int> evenly(int least, int most) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

}  // namespace

void for_all(int cases, const std::function<void()>& property, unsigned seed) {
  // rc::check would take its seed and its number of cases from the environment.
  const rc::detail::TestParams params{
      .seed = std::uint64_t{doctest::getContextOptions()->rand_seed} << 32 | seed,
      .maxSuccess = cases};
  rc::detail::TestListenerAdapter silent;
  const auto result =
      checkProperty(rc::detail::toProperty([&] { property(); }), {}, params, silent, {});
  std::ostringstream report;
  printResultMessage(result, report);
  CHECK_MESSAGE(result.is<rc::detail::SuccessResult>(), report.str());
}

int between(const std::string& name, int least, int most) {
  return *evenly(least, most).as(name);
}

bool one_in(const std::string& name, int count) {
  return *rc::gen::map(evenly(1, count), [count](int drawn) { return drawn == count; }).as(name);
}

}  // namespace weft
