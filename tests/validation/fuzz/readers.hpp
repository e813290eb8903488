#pragma once

// What the fuzzer drives. A reader may take its text or throw InputError, and nothing else.

#include <array>
#include <cmath>

#include "input/text.hpp"
#include "platforms/import/import.hpp"
#include "scenarios/expression/compiler.hpp"
#include "scenarios/traces/trace.hpp"
#include "tests/support/scratch.hpp"
#include "validation/read/read.hpp"

namespace weft::fuzzed {

template <class Read>
bool takes(const Read& read) {
  try {
    read();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// One on each line.
inline void quantities(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    takes([&] { parse_integer(line, {}); });
    takes([&] { invariant(std::isfinite(parse_number(line, {})), "a number is finite"); });
    takes([&] { invariant(parse_time(line, {}) >= Time(), "a time is not negative"); });
    takes([&] { invariant(parse_rate(line, {}).in_bytes_per_second() > 0, "a rate is positive"); });
    Bytes size;
    if (!takes([&] { size = parse_size(line, {}); })) continue;
    const std::string written = quantity_text(static_cast<double>(size.count()), Dimension::size);
    invariant(parse_size(written, {}) == size, "a size reads back as it was");
  }
}

struct OnlyX : Scope {
  explicit OnlyX(Term term) : x(term) {}

  std::optional<Term> find(const std::string& name) override {
    return name == "x" ? std::optional(x) : std::nullopt;
  }
  [[nodiscard]] std::vector<std::string_view> names() const override { return {"x"}; }

  Term x;
};

/// One on each line, over `x`.
inline void expressions(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    takes([&] {
      const Expression expression(Yaml::scalar(std::string(line)));
      Compiler compiler(1);
      OnlyX scope(compiler.variable(0, {}, Varies::always));
      const Term term = compiler.compile(expression, scope);
      if (term.type.is_word()) return;
      for (Slot x : {Slot{0}, Slot{-1}, Slot{7}, std::numeric_limits<Slot>::max()}) {
        takes([&] { invariant(std::isfinite(term.number(&x)), "a value is finite"); });
      }
    });
  }
}

inline void benchmarks(std::string_view text) {
  for (const MeasuredTable& table : read_output(text, "job.out").tables) {
    for (const auto& point : table.points) {
      invariant(point.size >= Bytes() && std::isfinite(point.value), "a measured point is sound");
    }
  }
}

inline void fabrics(std::string_view text) {
  static const Platform base = Platform::load(Yaml::scalar("ddr-8x8"));
  static_cast<void>(base.with(import_fabric(text, "fabric.txt").settings));
}

/// "===" parts the two ranks of a recording.
inline void traces(std::string_view text) {
  static Scratch scratch;
  const std::size_t cut = text.find("===");
  if (cut == std::string_view::npos) {
    const bool is_goal = text.find("num_ranks") != std::string_view::npos;
    load_trace(scratch.write(is_goal ? "run.goal" : "run.ti", text), {});
    return;
  }
  scratch.write("run/rank-0.calls", text.substr(0, cut));
  scratch.write("run/rank-1.calls", text.substr(cut + 3));
  load_trace(scratch.path("run"), {});
}

struct Reader {
  std::string_view name;  // also of its folder in inputs/
  void (*read)(std::string_view text);
};

inline constexpr std::array<Reader, 5> readers = {{{"quantities", quantities},
                                                   {"expressions", expressions},
                                                   {"benchmarks", benchmarks},
                                                   {"fabrics", fabrics},
                                                   {"traces", traces}}};

}  // namespace weft::fuzzed
