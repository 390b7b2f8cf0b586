/// The natives of the DiagnosticCommand bean, and of HotSpotDiagnosticMXBean.dumpHeap.
#include <filesystem>

#include "runtime/attach/commands.h"
#include "runtime/heap_dump/heap_dump.h"
#include "runtime/natives/table.h"

namespace runtime {
namespace {

LibraryClass command_info_class{"com/sun/management/internal/DiagnosticCommandInfo"};
LibraryMethod command_info_constructor{"com/sun/management/internal/DiagnosticCommandInfo", "<init>",
                                       "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V"};
LibraryMethod parameter_info_constructor{
    "com/sun/management/internal/DiagnosticCommandArgumentInfo", "<init>",
    "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZZZI)V"};
LibraryMethod array_as_list{"java/util/Arrays", "asList", "([Ljava/lang/Object;)Ljava/util/List;"};

/// In standard UTF-8, as the names of files are. Throws std::runtime_error if it cannot be one.
std::string system_text(Thread& thread, Handle string) {
  const std::u16string text = to_utf16(thread, non_null(thread, string));
  if (text.find(u'\0') != text.npos) throw std::runtime_error("the text has a zero character");
  return std::filesystem::path(text).string();
}

Handle command_names(Thread& thread, Handle /*bean*/) {
  std::vector<std::string> names;
  for (const Command& command : diagnostic_commands()) names.emplace_back(command.name);
  return new_string_array(thread, names);
}

Handle new_command_info(Thread& thread, const Command& command) {
  std::vector<Handle> parameters;
  for (const Command::Parameter& each : command.parameters) {
    const std::int32_t position = each.is_option() ? -1 : 0;
    parameters.push_back(construct(thread, parameter_info_constructor, new_string(thread, each.name),
                                   new_string(thread, each.description), new_string(thread, each.type), Handle(),
                                   each.is_mandatory, each.is_option(), false, position));
  }
  const Handle list =
      call<Handle>(thread, array_as_list, new_array_of(thread, object_class.loaded(thread), parameters));
  return construct(thread, command_info_constructor, new_string(thread, command.name),
                   new_string(thread, command.description), new_string(thread, command.impact), true, list);
}

/// The library passes the names that command_names() gave it.
Handle command_infos(Thread& thread, Handle /*bean*/, Handle /*names*/) {
  std::vector<Handle> infos;
  for (const Command& command : diagnostic_commands()) infos.push_back(new_command_info(thread, command));
  return new_array_of(thread, command_info_class.loaded(thread), infos);
}

/// Gives what `work` does, or throws its failure as a Java exception of this class.
std::string or_throw(Thread& thread, std::string_view exception, support::FunctionRef<std::string()> work) {
  std::string failure;
  try {
    return work();
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  throw_new(thread, exception, failure);
}

Handle execute_command(Thread& thread, Handle /*bean*/, Handle line) {
  return new_string(thread, or_throw(thread, "java/lang/IllegalArgumentException",
                                     [&] { return run_command(thread, system_text(thread, line)); }));
}

void dump_heap_for_bean(Thread& thread, Handle /*bean*/, Handle path, bool only_live) {
  or_throw(thread, "java/io/IOException",
           [&] { return dump_heap(thread, system_text(thread, path), only_live ? Collect::first : Collect::no); });
}

const NativeTable command_natives{"com/sun/management/internal/DiagnosticCommandImpl",
                                  {
                                      {"getDiagnosticCommands", native_entry<command_names>},
                                      {"getDiagnosticCommandInfo", native_entry<command_infos>},
                                      {"executeDiagnosticCommand", native_entry<execute_command>},
                                      // Its notification says that the commands have changed, which they never do.
                                      {"setNotificationEnabled", does_nothing},
                                  }};
const NativeTable heap_dump_natives{"com/sun/management/internal/HotSpotDiagnostic",
                                    {{"dumpHeap0", native_entry<dump_heap_for_bean>}}};

}  // namespace
}  // namespace runtime
