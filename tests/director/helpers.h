#pragma once

#include <catch2/catch.hpp>

#include "gc/director/model/heap_model.h"
#include "support/vm_options.h"

namespace gc::director::test {

using Arguments = std::vector<std::string>;

inline const HeapConfig kConfig{
    .processors = 8, .concurrent_workers = 2, .young_workers = 2, .old_workers = 2, .max_heap = 1_GiB};

constexpr double kMiB = 1 << 20;

inline Approx near(double value) { return Approx(value).epsilon(0.001); }

/// Sets flags as a command line would.
inline support::Problems give(const Arguments& arguments) {
  support::VmOptions options;
  for (const std::string& argument : arguments) REQUIRE(options.consume(argument));
  support::Problems problems = options.problems();
  support::run_flag_checks(problems);
  return problems;
}

/// A four-core machine's heap under the given flags and no others.
inline model::HeapModel heap_under(const Arguments& arguments, Bytes max_heap, const model::Costs& costs = {}) {
  support::FreshFlags::reset_all();
  REQUIRE(give(arguments).errors == Arguments{});
  return model::HeapModel({.processors = 4, .min_heap = 8_MiB, .initial_heap = 8_MiB, .max_heap = max_heap}, costs);
}

inline std::string project_file(const std::string& path) { return MINIVM_SOURCE_DIR "/" + path; }
inline std::string example(const std::string& name) { return project_file("examples/policies/" + name + ".lua"); }

}  // namespace gc::director::test
