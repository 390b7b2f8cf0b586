#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstddef>
#include <memory>

namespace jit {

/// Puts object files into executable memory, with ORC. Code is never freed.
class Linker {
public:
  Linker();
  ~Linker();

  /// Gives the address of `symbol`, which no earlier object may have defined.
  std::byte* link(std::unique_ptr<llvm::MemoryBuffer> object, llvm::StringRef symbol);

private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace jit
