/// libunwind finds the machine's frames. A Java method that is not compiled shows where its Frame record lies.
#include "runtime/diagnostics/mixed_stack.h"

#include <cxxabi.h>
#include <dlfcn.h>
#define UNW_LOCAL_ONLY
#include <libunwind.h>

#include <cstdlib>
#include <filesystem>

#include "vm/execution/compiled_code.h"
#include "vm/execution/stack_walk.h"

namespace runtime {
namespace {

using vm::Activation;
using vm::FrameKind;

constexpr std::size_t kMostFrames = 256;
/// Innermost frames are all of one recursion when a stack has overflowed, and the cause lies beyond them.
constexpr std::size_t kMostRepeats = 3;

unw_word_t register_of(unw_cursor_t& cursor, int number) {
  unw_word_t value = 0;
  unw_get_reg(&cursor, number, &value);
  return value;
}

std::string without_template_arguments(std::string_view name) {
  std::string plain;
  int depth = 0;
  for (const char c : name) {
    depth += c == '<';
    if (depth == 0) plain += c;
    depth -= c == '>' && depth > 0;
  }
  return plain;
}

/// Without its parameters.
std::string readable_name(const std::string& symbol) {
  // A C function called `f` would come out as "float".
  if (!symbol.starts_with("_Z")) return symbol;
  char* demangled = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = demangled ? without_template_arguments(demangled) : symbol;
  std::free(demangled);
  constexpr std::string_view kNoise = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(kNoise)) != std::string::npos;) name.erase(at, kNoise.size());
  return name.substr(0, name.find('('));
}

std::string describe_native(unw_cursor_t& cursor) {
  const unw_word_t address = register_of(cursor, UNW_REG_IP);
  Dl_info object{};
  Dl_info ours{};
  if (!dladdr(reinterpret_cast<void*>(address), &object)) return fmt::format("C  {:#x}", address);
  dladdr(reinterpret_cast<void*>(describe_native), &ours);
  const bool is_ours = object.dli_fbase == ours.dli_fbase;

  // libunwind knows private names too, but in a stripped library it gives that of some other function.
  char symbol[2048] = "?";
  unw_word_t offset = 0;
  if (is_ours) unw_get_proc_name(&cursor, symbol, sizeof symbol, &offset);
  return fmt::format(
      "{}  {} [{}+{:#x}]", is_ours ? 'V' : 'C', readable_name(object.dli_sname ? object.dli_sname : symbol),
      std::filesystem::path(object.dli_fname).filename().string(), address - vm::to_word(object.dli_fbase));
}

class MixedWalk {
public:
  explicit MixedWalk(support::FunctionRef<void(std::string_view)> print) : print_(print) {}

  void run(ucontext_t& context) {
    unw_cursor_t caller;
    if (unw_init_local2(&caller, &context, UNW_INIT_SIGNAL_FRAME) != 0) return;
    for (bool has_caller = true; has_caller && lines_ < kMostFrames;) {
      unw_cursor_t frame = caller;
      has_caller = unw_step(&caller) > 0;
      visit(frame, has_caller ? register_of(caller, UNW_REG_SP) : 0);
    }
    // The end of a fiber's stack, or code with no unwind tables, ends libunwind's walk but not the chain of records.
    for (; stack_; stack_ = stack_->parent, record_ = stack_ ? stack_->top_frame : nullptr)
      print_records_below(UINTPTR_MAX);
    if (lines_ >= kMostFrames) print_("...");
  }

private:
  void visit(unw_cursor_t& frame, std::uintptr_t end_of_frame) {
    const unw_word_t address = register_of(frame, UNW_REG_IP);
    repeats_ = address == std::exchange(previous_address_, address) ? repeats_ + 1 : 0;
    if (const vm::CompiledCode* code = vm::find_code(address)) return print_compiled(*code, address);
    if (print_records_below(end_of_frame)) return;
    if (repeats_ < kMostRepeats) print(describe_native(frame));
    if (repeats_ == kMostRepeats) print("   (the same again)");
  }

  /// Says whether any stood for a method.
  bool print_records_below(std::uintptr_t end) {
    const std::size_t lines_before = lines_;
    for (; record_ && vm::to_word(record_) < end && lines_ < kMostFrames; record_ = record_->previous) {
      has_passed_record_ = true;
      if (const auto activation = vm::activation_of(*record_))
        print(fmt::format("{}  {}", record_->kind == FrameKind::native ? 'n' : 'j', activation->describe()));
    }
    return lines_ != lines_before;
  }

  void print_compiled(const vm::CompiledCode& code, std::uintptr_t address) {
    // Only a call that leads to a record is a safepoint, at which the inlined methods are known.
    if (!has_passed_record_) return print(fmt::format("J  {} [{:#x}]", code.name(), address));
    code.for_each_activation({.return_address = address}, [&](Activation activation) {
      print(fmt::format("J  {}", activation.describe()));
      return true;
    });
  }

  void print(std::string_view line) {
    ++lines_;
    print_(line);
  }

  support::FunctionRef<void(std::string_view)> print_;
  const vm::Thread* stack_ = vm::Thread::current();
  const vm::Frame* record_ = stack_ ? stack_->top_frame : nullptr;
  bool has_passed_record_ = false;
  std::size_t lines_ = 0;
  unw_word_t previous_address_ = 0;
  std::size_t repeats_ = 0;
};

}  // namespace

void describe_mixed_stack(ucontext_t& context, support::FunctionRef<void(std::string_view)> print) {
  MixedWalk(print).run(context);
}

}  // namespace runtime
