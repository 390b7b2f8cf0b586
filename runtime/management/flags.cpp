/// The -XX flags, minivm's and HotSpot's, as HotSpotDiagnosticMXBean shows them. Only the soft maximum can be set.
#include "runtime/natives/table.h"
#include "support/flag.h"
#include "support/hotspot_flags.h"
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

Handle new_flag(Thread& thread, std::string_view name, Handle value, const char* origin) {
  const Handle constant = LibraryField<Object*>(kOrigin, origin)
                              .handle(thread, mirror_of(thread, LibraryClass(kOrigin).initialized(thread)));
  return construct(thread, flag_constructor, new_string(thread, name), value, name == kSoftMax, true, constant);
}

/// Null if there is none of that name. A flag of HotSpot's that was overruled has the value that minivm behaves by.
Handle flag_named(Thread& thread, std::string_view name) {
  if (const support::FlagBase* flag = support::find_flag(name))
    return new_flag(thread, name, value_of(thread, *flag), origin_name(*flag));
  const std::optional<support::HotSpotFlag> flag = support::find_hotspot_flag(name);
  if (!flag) return {};
  const auto given = support::given_hotspot_flags.find(name);
  const bool stands = given != support::given_hotspot_flags.end() &&
                      (flag->group->treatment != support::Treatment::warned || given->second == flag->own_value);
  return new_flag(thread, name, new_string(thread, stands ? given->second : flag->own_value),
                  stands ? "VM_CREATION" : "DEFAULT");
}

std::int32_t flag_count(Thread& /*thread*/) { return static_cast<std::int32_t>(support::all_flags().size()); }

/// With null for `names`, all of minivm's. Gives how many it has found.
std::int32_t find_flags(Thread& thread, Handle names, Handle result, std::int32_t count) {
  const std::vector<support::FlagBase*> all = support::all_flags();
  std::int32_t found = 0;
  for (std::int32_t i = 0; i < count; ++i) {
    const Handle flag = flag_named(thread, names ? to_utf8(thread, element(thread, names, i)) : all[i]->name());
    set_element(thread, result, i, flag);
    found += static_cast<bool>(flag);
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
