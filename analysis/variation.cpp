#include "analysis/variation.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <set>

#include "input/quantity.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/scenario.hpp"

namespace weft {
namespace {

/// Where a search with no upper end stops: far above any library's eager limit.
constexpr std::int64_t default_most = std::int64_t{1} << 30;
constexpr std::int64_t tried_in_full = 512;
constexpr std::int64_t first_values = 64;
/// On each side of the least value that hangs.
constexpr std::int64_t neighbours = 8;
constexpr std::size_t most_numbers = 100;
/// Once this many events are spent, a wide range is left with its powers of two.
constexpr std::uint64_t work_budget = 10'000'000;
constexpr std::uint64_t work_to_start_a_run = 5'000;

/// The numbers and sizes that are written in `value`, where a program's branches tend to change.
void add_numbers(const Yaml& value, std::set<std::int64_t>& numbers) {
  if (value.is_list()) {
    for (const Yaml& item : value.items()) add_numbers(item, numbers);
  } else if (value.is_map()) {
    for (const Yaml::Entry& entry : value.entries()) add_numbers(entry.value, numbers);
  }
  if (!value.is_scalar()) return;
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  const std::string& text = value.text();
  for (auto end = text.begin(); end != text.end() && numbers.size() < most_numbers;) {
    const auto word = std::find_if(end, text.end(), in_word);
    end = std::find_if_not(word, text.end(), in_word);
    if (word == end || std::isdigit(static_cast<unsigned char>(*word)) == 0) continue;
    try {
      numbers.insert(parse_size(std::string(word, end), {}).count());
    } catch (const InputError&) {
      continue;  // a duration or a rate
    }
  }
}

class ValueSearch {
 public:
  ValueSearch(const Variation& variation, std::int64_t given,
              const std::function<Attempt(std::int64_t)>& attempt)
      : variation_(variation),
        given_(given),
        most_(variation.most.value_or(std::max(default_most, given))),
        attempt_(attempt) {}

  TriedValues run(const std::set<std::int64_t>& numbers) {
    const bool in_full = most_ - variation_.least < tried_in_full;
    std::optional<std::int64_t> first_hang;
    for (const std::int64_t value : probes(numbers, in_full)) {
      const bool is_landmark = value == variation_.least || value == most_ || value == given_ ||
                               std::has_single_bit(static_cast<std::uint64_t>(value));
      if (!in_full && spent() && (!is_landmark || first_hang)) continue;
      const Attempt outcome = try_value(value);
      if (outcome.fate == Fate::hangs && !first_hang) first_hang = value;
      if (!variation_.most && value > given_ && outcome.too_long) break;
    }
    if (first_hang) close_in();
    return std::move(tried_);
  }

 private:
  [[nodiscard]] bool spent() const { return work_ > work_budget; }

  [[nodiscard]] std::set<std::int64_t> probes(const std::set<std::int64_t>& numbers,
                                              bool in_full) const {
    std::set<std::int64_t> values = {most_, given_};
    const bool dense = in_full || (variation_.most && variation_.counts_the_job());
    for (std::int64_t i = 0; i < (dense ? tried_in_full : first_values); ++i)
      values.insert(variation_.least + i);
    for (std::int64_t power = 2; power <= most_ && power <= Bytes::limit().count(); power *= 2)
      values.insert({power - 1, power, power + 1, power + power / 2});
    for (const std::int64_t number : numbers) values.insert({number - 1, number, number + 1});
    std::erase_if(values,
                  [&](std::int64_t value) { return value < variation_.least || value > most_; });
    return values;
  }

  Attempt try_value(std::int64_t value) {
    if (const auto known = tried_.fates.find(value); known != tried_.fates.end())
      return {known->second};
    const Attempt outcome = attempt_(value);
    tried_.fates[value] = outcome.fate;
    work_ += outcome.work + work_to_start_a_run;
    return outcome;
  }

  /// Bisection finds an edge, which need not be the first: its neighbours show whether it is one of
  /// many.
  void close_in() {
    work_ = 0;
    for (std::int64_t edge = -1; edge != tried_.least_hanging() && !spent();) {
      edge = bisect(*tried_.least_hanging());
      for (std::int64_t value = std::max(variation_.least, edge - neighbours);
           value <= std::min(most_, edge + neighbours) && !spent(); ++value) {
        try_value(value);
      }
    }
  }

  std::int64_t bisect(std::int64_t hangs) {
    std::int64_t below = variation_.least - 1;
    for (const std::int64_t value : tried_.with(Fate::finishes)) {
      if (value < hangs) below = value;
    }
    for (std::int64_t above = hangs; above - below > 1;) {
      const std::int64_t middle = below + (above - below) / 2;
      // A scenario may take only multiples of something.
      std::int64_t value = middle;
      const std::int64_t last = std::min(above - 1, middle + first_values);
      while (value < last && try_value(value).fate == Fate::refused) ++value;
      const Fate fate = try_value(value).fate;
      if (fate == Fate::hangs) hangs = value;
      if (fate == Fate::hangs || (fate == Fate::refused && value == above - 1)) {
        above = middle;
      } else {
        below = value;
      }
    }
    return hangs;
  }

  const Variation& variation_;
  std::int64_t given_;
  std::int64_t most_;
  const std::function<Attempt(std::int64_t)>& attempt_;
  TriedValues tried_;
  std::uint64_t work_ = 0;
};

}  // namespace

std::vector<std::int64_t> TriedValues::with(Fate fate) const {
  std::vector<std::int64_t> values;
  for (const auto& [value, own] : fates) {
    if (own == fate) values.push_back(value);
  }
  return values;
}

std::optional<std::int64_t> TriedValues::least_hanging() const {
  const std::vector<std::int64_t> hanging = with(Fate::hangs);
  return hanging.empty() ? std::nullopt : std::optional(hanging.front());
}

std::optional<std::int64_t> TriedValues::greatest() const {
  for (auto entry = fates.rbegin(); entry != fates.rend(); ++entry) {
    if (entry->second != Fate::refused) return entry->first;
  }
  return std::nullopt;
}

bool TriedValues::has_threshold() const {
  const std::vector<std::int64_t> finishing = with(Fate::finishes);
  return finishing.empty() || finishing.back() < least_hanging();
}

std::int64_t TriedValues::least() const {
  return std::ranges::find_if(fates,
                              [](const auto& entry) { return entry.second != Fate::refused; })
      ->first;
}

TriedValues search_values(const Variation& variation, std::int64_t given, const Scenario& scenario,
                          const std::function<Attempt(std::int64_t)>& attempt) {
  std::set<std::int64_t> numbers;
  for (const char* key : {"program", "params", "sweep", "communicators"}) {
    if (const Yaml part = scenario.definition().document.find(key)) add_numbers(part, numbers);
  }
  return ValueSearch(variation, given, attempt).run(numbers);
}

}  // namespace weft
