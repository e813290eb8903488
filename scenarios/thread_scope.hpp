#pragma once

#include "scenarios/expression/local_scope.hpp"
#include "scenarios/program.hpp"

namespace weft {

/// The names that a program can read. Those that are costly to keep get a slot in the frame only
/// once they are used, since there is a frame for each of up to millions of threads.
class ThreadScope : public LocalScope {
 public:
  ThreadScope(Scope& constants, Compiler& compiler, Program& program);

  /// Returns the first of `count` new slots.
  int add_slots(int count);

  void enter_loop() { ++loops_; }
  void leave_loop() { --loops_; }
  /// How many calls of `random()` have been compiled.
  [[nodiscard]] int draws() const { return draws_; }

  /// How often `name` has been looked up.
  [[nodiscard]] int reads(const std::string& name) { return reads_[name]; }

  std::optional<Term> find(const std::string& name) override;
  [[nodiscard]] std::vector<std::string_view> names() const override;
  std::optional<Term> random_stream() override;
  std::optional<int> spare_slot() override;

 private:
  int ensure(int& slot, int count = 1);
  std::optional<Term> find_in_split(const std::string& name);

  Compiler& compiler_;
  Program& program_;
  std::vector<std::string> split_names_;
  std::map<std::string, int> reads_;
  int loops_ = 0;
  int draws_ = 0;
  int remembered_ = 0;
};

/// Defines `rank` and `node`.
void define_place(LocalScope& scope, Compiler& compiler);

}  // namespace weft
