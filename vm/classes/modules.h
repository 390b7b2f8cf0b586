/// Run-time packages and modules (JVMS 5.3.6), as far as access checks and stack traces need them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>

#include "vm/core/handle.h"

namespace vm {

class Loader;

/// The sets and flags of both are guarded by one mutex in modules.cpp.
struct Module {
  Loader* loader = nullptr;
  std::string name;  ///< empty for a loader's unnamed module
  std::string version;
  std::string location;
  gc::Slot* object = nullptr;  ///< the java.lang.Module; holds null for java.base until that is defined
  bool is_open = false;
  bool reads_all_unnamed = false;
  std::unordered_set<const Module*> reads;

  bool is_named() const { return !name.empty(); }
};

struct Package {
  std::string name;  ///< "java/lang"
  Module* module = nullptr;
  bool exported_to_all = false;
  bool exported_to_all_unnamed = false;
  std::unordered_set<const Module*> exported_to;
  std::atomic<bool> has_classes = false;
};

Module& java_base();
Module& module_of_object(Thread& thread, Handle module);

/// What the natives of java.lang.Module and BootLoader do. Package names have slashes.
void define_module(Thread& thread, Handle module, bool is_open, std::string version, std::string location,
                   std::span<const std::string> packages);
void set_boot_unnamed_module(Thread& thread, Handle module);
/// A null `to` stands for all unnamed modules.
void add_reads(Module& from, const Module* to);
/// A null `to` stands for everyone.
void add_exports(Module& from, std::string_view package, const Module* to);
void add_exports_to_all_unnamed(Module& from, std::string_view package);

/// Takes the modules of loaders that are about to be freed out of the sets of the others.
void forget_modules(std::span<Loader* const> dead, std::span<Loader* const> live);

bool reads(const Module& from, const Module& to);
bool is_exported_to(const Package& package, const Module& to);

}  // namespace vm
