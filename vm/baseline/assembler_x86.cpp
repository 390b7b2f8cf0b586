#include "vm/baseline/assembler_x86.h"

namespace vm::baseline {
namespace {

constexpr std::size_t kFewCases = 3;
constexpr std::size_t kMaxEntriesPerCase = 8;

}  // namespace

void Assembler::search_cases(const Xbyak::Reg64& key, const Xbyak::Reg64& spare, std::span<const Case> cases,
                             Label otherwise) {
  if (cases.size() <= kFewCases) {
    for (const auto& [value, target] : cases) {
      cmp(key.cvt32(), value);
      go_if(When::equal, target);
    }
    return go_to(otherwise);
  }

  const std::int64_t first = cases.front().first;
  const std::size_t range = cases.back().first - first + 1;
  if (range > cases.size() * kMaxEntriesPerCase) {
    const std::size_t middle = cases.size() / 2;
    const Label upper_half = new_label();
    cmp(key.cvt32(), cases[middle].first);
    go_if(When::greater_equal, upper_half);
    search_cases(key, spare, cases.first(middle), otherwise);
    bind(upper_half);
    return search_cases(key, spare, cases.subspan(middle), otherwise);
  }

  // Each entry of the table holds the distance from its own end.
  const Label table = new_label();
  sub(key.cvt32(), static_cast<std::uint32_t>(first));
  cmp(key.cvt32(), static_cast<std::uint32_t>(range));
  go_if(When::above_equal, otherwise);
  lea(spare, ptr[rip]);
  refer_to(table);
  lea(spare, ptr[spare + key * 4 + 4]);
  movsxd(key, dword[spare - 4]);
  add(key, spare);
  jmp(key);
  bind(table);
  auto next = cases.begin();
  for (std::int64_t value = first; next != cases.end(); ++value) {
    dd(0);
    refer_to(next->first == value ? next++->second : otherwise);
  }
}

}  // namespace vm::baseline
