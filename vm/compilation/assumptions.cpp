#include "vm/compilation/assumptions.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "vm/compilation/history.h"

namespace vm {
namespace {

std::mutex assumptions_mutex;
auto& dependents = *new std::set<std::pair<const Method*, Compilation*>>;

}  // namespace

Assumptions::~Assumptions() {
  const std::lock_guard lock(assumptions_mutex);
  for (const Method* method : methods_) dependents.erase({method, owner_});
}

bool Assumptions::commit(Compilation& owner, support::FunctionRef<void()> install) {
  const std::lock_guard lock(assumptions_mutex);
  if (std::ranges::any_of(methods_, [](const Method* method) { return method->is_overridden.load(); })) return false;
  owner_ = &owner;
  for (const Method* method : methods_) dependents.emplace(method, owner_);
  install();
  return true;
}

void note_overridden(std::span<Method* const> methods) {
  const std::lock_guard lock(assumptions_mutex);
  for (Method* method : methods) {
    if (method->is_overridden.exchange(true)) continue;
    for (auto each = dependents.lower_bound({method, nullptr}); each != dependents.end() && each->first == method;
         ++each)
      on_deoptimization(*each->second, DeoptReason::new_override);
  }
}

}  // namespace vm
