/// Class-hierarchy analysis: code that takes a method to have no overrides is discarded when a class brings one.
///
/// Frames of the code run on. So the compiler assumes this only for a receiver that was an argument of the compiled
/// method, and so existed before the new class did (Detlefs and Agesen, "Inlining of Virtual Methods", 1999).
///
/// Threads: any. Nothing here is a safepoint.
#pragma once

#include <span>
#include <vector>

#include "support/function_ref.h"

namespace vm {

struct Compilation;
struct Method;

class Assumptions {
public:
  Assumptions() = default;
  Assumptions(const Assumptions&) = delete;
  ~Assumptions();

  void assume_not_overridden(const Method& method) { methods_.push_back(&method); }
  /// Runs `install` if they all still hold, and from then on watches them for `owner`. Says whether they did.
  bool commit(Compilation& owner, support::FunctionRef<void()> install);

private:
  std::vector<const Method*> methods_;
  Compilation* owner_ = nullptr;
};

/// Call before the class that overrides these can have an instance.
void note_overridden(std::span<Method* const> methods);

}  // namespace vm
