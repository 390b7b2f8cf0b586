/// The -XX flags, as HotSpotDiagnosticMXBean shows them. Only the soft maximum can be set.
#include "runtime/natives/table.h"
#include "support/flag.h"
#include "support/text.h"
#include "vm/objects/boxes.h"
#include "vm/vm.h"

namespace runtime {
namespace {

constexpr std::string_view kFlag = "com/sun/management/internal/Flag";
constexpr std::string_view kOrigin = "com/sun/management/VMOption$Origin";
LibraryMethod flag_constructor{kFlag, "<init>",
                               "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V"};

constexpr std::string_view kSoftMax = "SoftMaxHeapSize";

/// The library only prints a value, unless the flag can be set.
Handle value_of(Thread& thread, const support::FlagBase& flag) {
  if (flag.name() == kSoftMax) return box(thread, Type::long_, heap().statistics().soft_max);
  if (flag.type() == "size") return box(thread, Type::long_, support::parse_size(flag.value_text())->count());
  return new_string(thread, flag.value_text());
}

std::atomic<bool> has_program_set_soft_max = false;

const char* origin_name(const support::FlagBase& flag) {
  if (flag.name() == kSoftMax && has_program_set_soft_max) return "MANAGEMENT";
  if (flag.is_set()) return "VM_CREATION";
  return flag.value_text() == flag.initial_text() ? "DEFAULT" : "ERGONOMIC";
}

Handle origin_of(Thread& thread, const support::FlagBase& flag) {
  return LibraryField<Object*>(kOrigin, origin_name(flag))
      .handle(thread, mirror_of(thread, LibraryClass(kOrigin).initialized(thread)));
}

std::int32_t flag_count(Thread& /*thread*/) { return static_cast<std::int32_t>(support::all_flags().size()); }

/// With null for `names`, all of them. Gives how many it has found.
std::int32_t find_flags(Thread& thread, Handle names, Handle result, std::int32_t count) {
  const std::vector<support::FlagBase*> all = support::all_flags();
  std::int32_t found = 0;
  for (std::int32_t i = 0; i < count; ++i) {
    const support::FlagBase* flag = names ? support::find_flag(to_utf8(thread, element(thread, names, i))) : all[i];
    if (!flag) continue;
    set_element(thread, result, i,
                construct(thread, flag_constructor, new_string(thread, flag->name()), value_of(thread, *flag),
                          flag->name() == kSoftMax, true, origin_of(thread, *flag)));
    ++found;
  }
  return found;
}

void set_soft_max(Thread& thread, Handle /*name*/, std::int64_t bytes) {
  if (bytes < 1 || std::size_t(bytes) > heap().usage().max)
    throw_formatted(thread, "java/lang/IllegalArgumentException", "{} must be from 1 to {}", kSoftMax,
                    heap().usage().max);
  heap().set_soft_max(bytes);
  has_program_set_soft_max = true;
}

const NativeTable flag_natives{kFlag,
                               {
                                   {"initialize", does_nothing},
                                   {"getInternalFlagCount", native_entry<flag_count>},
                                   {"getFlags", native_entry<find_flags>},
                                   {"setLongValue", native_entry<set_soft_max>},
                               }};

}  // namespace
}  // namespace runtime
