#include <fmt/core.h>

#include <unordered_map>

#include "runtime/heap_dump/heap_dump.h"
#include "runtime/heap_dump/snapshot.h"
#include "vm/classes/modules.h"
#include "vm/vm.h"

namespace runtime {
namespace {

struct HistogramRow {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  std::string name;
};

std::string name_with_module(const vm::Class& klass) {
  const vm::Module& module = klass.module();
  if (!module.is_named()) return klass.java_name();
  return fmt::format("{} ({}{}{})", klass.java_name(), module.name, module.version.empty() ? "" : "@", module.version);
}

std::vector<HistogramRow> count_instances(const HeapSnapshot& snapshot) {
  std::unordered_map<const vm::Class*, HistogramRow> by_class;
  snapshot.objects().for_each([&](vm::Object* object) {
    HistogramRow& row = by_class[&object->klass()];
    ++row.count;
    row.bytes += gc::size_of(vm::address_of(object));
  });
  std::vector<HistogramRow> rows;
  for (const auto& [klass, row] : by_class) rows.push_back({row.count, row.bytes, name_with_module(*klass)});
  return rows;
}

}  // namespace

std::string class_histogram(vm::Thread& thread, Collect collect) {
  if (collect == Collect::first) vm::heap().collect_for_tool(thread);
  std::vector<HistogramRow> rows;
  HeapSnapshot::take(thread, [&](const HeapSnapshot& snapshot) { rows = count_instances(snapshot); });
  std::ranges::sort(rows, [](const HistogramRow& a, const HistogramRow& b) {
    return std::tie(b.bytes, a.name) < std::tie(a.bytes, b.name);
  });

  std::string text = fmt::format(" num     #instances         #bytes  class name (module)\n{:-<55}\n", "");
  HistogramRow total;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    text += fmt::format("{:4}: {:13} {:14}  {}\n", i + 1, rows[i].count, rows[i].bytes, rows[i].name);
    total.count += rows[i].count;
    total.bytes += rows[i].bytes;
  }
  return text + fmt::format("Total {:13} {:14}\n", total.count, total.bytes);
}

}  // namespace runtime
