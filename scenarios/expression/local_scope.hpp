#pragma once

#include <map>
#include <string>
#include <vector>

#include "scenarios/expression/compiler.hpp"

namespace weft {

/// Names that hide those of an outer scope until they are dropped again.
class LocalScope : public Scope {
 public:
  explicit LocalScope(Scope& outer) : outer_(outer) {}

  void define(const std::string& name, const Term& term) { locals_[name].push_back({term}); }

  /// Drops the latest definition of `name`, and returns whether anything read it.
  bool drop(const std::string& name) {
    const auto found = locals_.find(name);
    const bool used = found->second.back().used;
    found->second.pop_back();
    if (found->second.empty()) locals_.erase(found);
    return used;
  }

  std::optional<Term> find(const std::string& name) override {
    const auto found = locals_.find(name);
    if (found == locals_.end()) return outer_.find(name);
    found->second.back().used = true;
    return found->second.back().term;
  }

  [[nodiscard]] std::vector<std::string_view> names() const override {
    std::vector<std::string_view> names = outer_.names();
    for (const auto& local : locals_) names.emplace_back(local.first);
    return names;
  }

 private:
  struct Local {
    Term term;
    bool used = false;
  };

  Scope& outer_;
  std::map<std::string, std::vector<Local>> locals_;
};

}  // namespace weft
