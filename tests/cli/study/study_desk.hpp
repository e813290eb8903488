#pragma once

#include <doctest/doctest.h>

#include "input/yaml.hpp"
#include "tests/support/scratch.hpp"

namespace weft {

/// Runs studies of a workload whose time is a formula, so that every figure can be worked out.
struct StudyDesk : Scratch {
  StudyDesk() {
    write("formula.yaml",
          "params: {base: 1ms, shared: 0ms, tax: 0us}\n"
          "program: [compute: base + shared / ranks + tax * ranks]\n");
    write("ping.yaml",
          "params: {size: 8}\n"
          "program:\n"
          "  - {if: rank == 0, then: [send: {to: 1, size: size}], else: [recv: {from: 0}]}\n");
  }

  Outcome compare(const std::string& study, const std::string& flags = "") {
    write("study.yaml", "platform: ddr-8x8\n" + study);
    return run("weft compare study.yaml " + flags);
  }
  Yaml answer(const std::string& study, const std::string& flags = "", int status = 0) {
    const Outcome outcome = compare(study, flags + " --format json");
    REQUIRE_MESSAGE(outcome.status == status, outcome.err);
    return Yaml::parse(outcome.out, "answer");
  }
};

inline double number_at(const Yaml& object, const char* key) {
  return std::stod(object.require(key).text());
}

inline Yaml row_of(const Yaml& answer, const char* list, const std::string& candidate, int nodes) {
  for (const Yaml& row : answer.require(list).items()) {
    if (row.require("candidate").text() == candidate && number_at(row, "nodes") == nodes)
      return row;
  }
  FAIL("there is no row for ", candidate);
  return {};
}

}  // namespace weft
