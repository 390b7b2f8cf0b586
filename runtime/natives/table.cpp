#include "runtime/natives/table.h"

#include <algorithm>
#include <unordered_map>

#include "vm/classes/loader.h"

namespace runtime {
namespace {

/// Filled before main, and only read afterwards.
std::unordered_map<std::string_view, std::vector<Native>>& natives_by_class() {
  static std::unordered_map<std::string_view, std::vector<Native>> tables;
  return tables;
}

}  // namespace

NativeTable::NativeTable(std::string_view class_name, std::initializer_list<Native> natives) {
  std::vector<Native>& table = natives_by_class()[class_name];
  table.insert(table.end(), natives);
}

Entry find_own_native(const Method& method) {
  const auto table = natives_by_class().find(method.holder->name);
  // minivm.jar may be on any class path.
  const bool is_ours = method.holder->loader->is_boot() || method.holder->name.starts_with("minivm/");
  if (!is_ours || table == natives_by_class().end()) return nullptr;
  for (const Native& native : table->second)
    if (native.name == method.name) return native.entry;
  // The table has done what this would do.
  return method.name == "registerNatives" ? does_nothing : nullptr;
}

Word does_nothing(Thread* /*thread*/, Word /*a0*/, Word /*a1*/, Word /*a2*/, Word /*a3*/, Method* /*method*/) {
  return 0;
}

std::string internal_name(Thread& thread, Ref string) {
  std::string name = *string ? to_utf8(thread, string) : "";
  std::replace(name.begin(), name.end(), '.', '/');
  return name;
}

Handle string_or_null(Thread& thread, std::string_view text) { return text.empty() ? Handle() : intern(thread, text); }

Handle bytes_or_null(Thread& thread, classfile::ByteView bytes) {
  return bytes.empty() ? Handle() : new_byte_array(thread, bytes);
}

Handle new_class_array(Thread& thread, const std::vector<Class*>& classes) {
  std::vector<Handle> mirrors;
  for (const Class* klass : classes) mirrors.push_back(mirror_handle(thread, *klass));
  return new_array_of(thread, class_class.loaded(thread), mirrors);
}

Handle new_string_array(Thread& thread, const std::vector<std::string>& texts) {
  std::vector<Handle> strings;
  for (const std::string& text : texts) strings.push_back(new_string(thread, text));
  return new_array_of(thread, string_class.loaded(thread), strings);
}

}  // namespace runtime
