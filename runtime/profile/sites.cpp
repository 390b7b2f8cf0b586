#include "runtime/profile/sites.h"

#include <fmt/core.h>

#include <bit>

#include "gc/director/trace/json.h"
#include "vm/classes/class.h"
#include "vm/classes/unloading.h"
#include "vm/gc_binding.h"

namespace runtime {
namespace {

constexpr std::size_t kDeepestStack = 256;

/// What rounding to three significant bits drops.
std::uint64_t low_bits(std::uint64_t age) { return (std::bit_floor(age | 4) >> 2) - 1; }

std::string name_of_call(vm::Activation call) {
  const std::string method = fmt::format("{}.{}", call.method->holder->java_name(), call.method->name);
  return call.line() < 0 ? method : fmt::format("{}:{}", method, call.line());
}

void append_item(std::string& list, const std::string& item) { list += list.empty() ? item : "," + item; }

}  // namespace

void Site::add_life(Life life, double weight) {
  lives[{life.least & ~low_bits(life.least), (life.most | low_bits(life.most)) + 1, life.has_died}] += weight;
}

char32_t Sites::number_of(const std::string& name) {
  const auto [place, is_new] = by_name_.try_emplace(name, names_.size());
  if (is_new) names_.push_back(name);
  return place->second;
}

template <class Name>
char32_t Sites::number_for(std::uint64_t key, Name name) {
  const auto [place, is_new] = by_key_.try_emplace(key);
  return is_new ? place->second = number_of(name()) : place->second;
}

Site& Sites::find(vm::Thread& thread, const vm::Class& klass) {
  const std::uint64_t unloaded = vm::class_counts().unloaded;
  if (std::exchange(unloaded_classes_, unloaded) != unloaded) by_key_.clear();
  stack_ = number_for(vm::to_word(&klass) << 16, [&] { return vm::gc_binding().name_of(klass); });
  vm::walk_stack(thread, [&](vm::Activation call) {
    if (stack_.size() > kDeepestStack) {
      stack_ += number_of("(deeper calls)");
      return false;
    }
    if (!call.method->is_hidden())
      stack_ += number_for(vm::to_word(call.method) << 16 | call.bci, [&] { return name_of_call(call); });
    return true;
  });
  return sites_[stack_];
}

std::string Sites::json(bool with_promotion) const {
  std::string names, sites;
  for (const std::string& name : names_) append_item(names, "\n" + gc::director::trace::json_string(name));
  for (const auto& [numbers, site] : sites_) {
    std::string stack, lives;
    for (const std::uint32_t call : numbers.substr(1)) append_item(stack, std::to_string(call));
    for (const auto& [life, bytes] : site.lives)
      append_item(lives, fmt::format("[{},{},{},{:.0f}]", life.least, life.most, life.has_died, bytes));
    append_item(
        sites,
        fmt::format("\n"
                    R"({{"class":{},"stack":[{}],"samples":{},"bytes":{:.0f},{}"lives":[{}]}})",
                    std::uint32_t(numbers[0]), stack, site.samples, site.bytes,
                    with_promotion ? fmt::format(R"("promoted_bytes":{:.0f},)", site.promoted_bytes) : "", lives));
  }
  return fmt::format(R"("names":[{}],"sites":[{}])", names, sites);
}

}  // namespace runtime
