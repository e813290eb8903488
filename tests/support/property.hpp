#pragma once

#include <rapidcheck.h>

#include <functional>
#include <string>
#include <vector>

namespace weft {

/// Runs `property` on `cases` random cases, which it draws with the functions below and checks with
/// RC_ASSERT. A failure is shrunk, and shown by what was drawn. --rand-seed=N gives other cases.
void for_all(int cases, const std::function<void()>& property, unsigned seed = 0);

/// Any of these, as likely as the others. It shrinks towards `least`.
int between(const std::string& name, int least, int most);
/// It shrinks to false.
bool one_in(const std::string& name, int count);

/// From one to `most` of what `draw` returns. Shrinking takes some out, and shrinks the rest.
template <class Draw>
auto list_of(const std::string& name, int most, Draw draw) {
  const auto lists = rc::gen::container<std::vector<decltype(draw())>>(rc::gen::exec(draw));
  return *rc::gen::resize(most, rc::gen::nonEmpty(lists)).as(name);
}

}  // namespace weft
