#include "vm/execution/backtrace.h"

#include <algorithm>

#include "support/flag.h"
#include "vm/classes/loading.h"
#include "vm/execution/calls.h"
#include "vm/objects/allocation.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"

namespace vm {
namespace {

support::Flag<std::int64_t> max_depth{"MaxJavaStackTraceDepth", 1024, 0, INT32_MAX / 2,
                                      "The most frames that a stack trace records; 0 means all"};

LibraryField<Object*> backtrace_field{"java/lang/Throwable", "backtrace"};
LibraryField<std::int32_t> depth_field{"java/lang/Throwable", "depth"};
LibraryMethod make_trace_elements{"java/lang/Throwable", "getOurStackTrace", "()[Ljava/lang/StackTraceElement;"};

/// An element is [method : 47][hidden methods were left out above it : 1][bci : 16].
constexpr unsigned kMethodShift = 17;
constexpr Word kBelowHidden = 1 << 16;

Word pack(Activation activation) { return to_word(activation.method) << kMethodShift | activation.bci; }
Activation unpack(Word word) { return {from_word<Method*>(word >> kMethodShift), static_cast<std::uint16_t>(word)}; }

std::size_t depth_limit() { return *max_depth == 0 ? SIZE_MAX : *max_depth; }

std::span<Word> entries_of(Thread& thread, Ref backtrace) {
  const bool has_mirrors = backtrace->klass().kind == gc::ShapeKind::reference_array;
  return static_cast<Array*>(has_mirrors ? element(thread, backtrace, 0) : *backtrace)->elements<Word>();
}

/// Each once, unless others come between.
std::vector<const Class*> mortal_classes_in(const std::vector<Word>& entries) {
  std::vector<const Class*> classes;
  for (const Word entry : entries) {
    const Class* holder = unpack(entry).method->holder;
    if (!holder->is_permanent() && (classes.empty() || classes.back() != holder)) classes.push_back(holder);
  }
  return classes;
}

Handle new_backtrace(Thread& thread, std::size_t entries, std::size_t mirrors) {
  const Handle words = new_array(thread, classfile::Type::long_, static_cast<std::int32_t>(entries));
  if (mirrors == 0) return words;
  std::vector<Handle> parts(1 + mirrors);
  parts.front() = words;
  return new_array_of(thread, object_class.loaded(thread), parts);
}

std::vector<Word> capture(Thread& thread, const Class& throwable, std::size_t limit) {
  std::vector<Word> entries;
  Word flag = 0;
  bool is_making_throwable = true;
  walk_stack(thread, [&](Activation activation) {
    const Method& method = *activation.method;
    is_making_throwable = is_making_throwable && (method.name == "fillInStackTrace" || method.is_constructor()) &&
                          throwable.is_subtype_of(*method.holder);
    if (is_making_throwable) return true;
    if (method.is_hidden()) {
      flag = kBelowHidden;
    } else if (entries.size() < limit) {
      entries.push_back(pack(activation) | flag);
    }
    return entries.size() < limit;
  });
  return entries;
}

void store_entries(Thread& thread, Ref throwable, Ref backtrace, const std::vector<Word>& entries) {
  std::size_t index = 0;
  for (const Class* klass : mortal_classes_in(entries))
    set_element(thread, backtrace, ++index, mirror_of(thread, *klass));
  std::ranges::copy(entries, entries_of(thread, backtrace).begin());
  backtrace_field.set(thread, throwable, backtrace);
  depth_field.set(throwable, static_cast<std::int32_t>(entries.size()));
}

}  // namespace

void reserve_backtrace(Thread& thread, Handle throwable, std::int32_t capacity) {
  store_entries(thread, throwable, new_backtrace(thread, capacity, capacity), {});
}

void fill_in_backtrace(Thread& thread, Handle throwable) {
  const std::vector<Word> entries = capture(thread, throwable->klass(), depth_limit());
  store_entries(thread, throwable, new_backtrace(thread, entries.size(), mortal_classes_in(entries).size()), entries);
}

void refill_backtrace(Thread& thread, Object* throwable) {
  Object* backtrace = backtrace_field.get(thread, throwable);
  const std::size_t room = entries_of(thread, backtrace).size();
  store_entries(thread, throwable, backtrace, capture(thread, throwable->klass(), room));
}

void copy_backtrace(Thread& thread, Ref from, Ref to) {
  backtrace_field.set(thread, to, backtrace_field.get(thread, from));
  depth_field.set(to, depth_field.get(from));
}

void replace_backtrace_by_text(Thread& thread, Handle throwable) {
  call<Handle>(thread, make_trace_elements, throwable);
  backtrace_field.set(thread, throwable, static_cast<Object*>(nullptr));
}

std::vector<Activation> read_backtrace(Thread& thread, Ref backtrace, std::int32_t depth) {
  const std::span<Word> entries = entries_of(thread, backtrace);
  std::vector<Activation> activations(std::min<std::size_t>(depth, entries.size()));
  std::ranges::transform(entries.first(activations.size()), activations.begin(), unpack);
  return activations;
}

std::optional<Activation> origin_of(Thread& thread, Ref throwable) {
  Object* backtrace = backtrace_field.get(thread, throwable);
  if (!backtrace || depth_field.get(throwable) == 0) return std::nullopt;
  const Word innermost = entries_of(thread, backtrace).front();
  return innermost & kBelowHidden ? std::nullopt : std::optional(unpack(innermost));
}

std::vector<Activation> visible_activations(Thread& thread) {
  std::vector<Activation> activations;
  walk_stack(thread, [&](Activation activation) {
    if (!activation.method->is_hidden()) activations.push_back(activation);
    return activations.size() < depth_limit();
  });
  return activations;
}

}  // namespace vm
