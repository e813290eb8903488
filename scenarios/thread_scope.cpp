#include "scenarios/thread_scope.hpp"

#include <algorithm>
#include <array>

namespace weft {
namespace {

/// In the order of Program::Status.
constexpr std::array<std::string_view, Program::status_slots> status_names = {
    "last_source", "last_tag", "last_size", "done"};

/// Bounds what remembered values add to a frame.
constexpr int most_remembered = 24;

}  // namespace

void define_place(LocalScope& scope, Compiler& compiler) {
  scope.define("rank", compiler.variable(Program::rank_slot, {}, Varies::by_thread));
  scope.define("node", compiler.variable(Program::node_slot, {}, Varies::by_thread));
}

ThreadScope::ThreadScope(Scope& constants, Compiler& compiler, Program& program)
    : LocalScope(constants), compiler_(compiler), program_(program) {
  define_place(*this, compiler);
  for (const SplitCode& split : program.splits) {
    for (const char* member : {".rank", ".ranks", ".last_source"})
      split_names_.push_back(split.name + member);
  }
}

int ThreadScope::add_slots(int count) {
  program_.frame_size += count;
  return program_.frame_size - count;
}

int ThreadScope::ensure(int& slot, int count) {
  if (slot < 0) slot = add_slots(count);
  return slot;
}

std::optional<Term> ThreadScope::find(const std::string& name) {
  ++reads_[name];
  if (auto term = LocalScope::find(name)) return term;
  if (name == "thread") return compiler_.variable(Program::thread_slot, {}, Varies::by_thread);
  const auto status = std::ranges::find(status_names, name);
  if (status == status_names.end()) return find_in_split(name);
  const int first = ensure(program_.status_slot, Program::status_slots);
  return compiler_.variable(first + static_cast<int>(status - status_names.begin()), {},
                            Varies::always);
}

std::optional<Term> ThreadScope::find_in_split(const std::string& name) {
  const auto found = std::ranges::find(split_names_, name);
  if (found == split_names_.end()) return std::nullopt;
  const auto index = static_cast<std::size_t>(found - split_names_.begin());
  SplitCode& split = program_.splits[index / 3];
  if (index % 3 == 0) return compiler_.variable(ensure(split.rank_slot), {}, Varies::by_thread);
  if (index % 3 == 1) return compiler_.variable(ensure(split.ranks_slot), {}, Varies::by_thread);
  ensure(program_.status_slot, Program::status_slots);
  return compiler_.variable(ensure(split.source_slot), {}, Varies::always);
}

std::vector<std::string_view> ThreadScope::names() const {
  std::vector<std::string_view> names = LocalScope::names();
  names.emplace_back("thread");
  names.insert(names.end(), status_names.begin(), status_names.end());
  names.insert(names.end(), split_names_.begin(), split_names_.end());
  return names;
}

std::optional<Term> ThreadScope::random_stream() {
  ++draws_;
  return compiler_.variable(ensure(program_.random_slot), {}, Varies::always);
}

std::optional<int> ThreadScope::spare_slot() {
  if (loops_ == 0 || remembered_ == most_remembered) return std::nullopt;
  ++remembered_;
  return add_slots(1);
}

}  // namespace weft
