#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstddef>
#include <memory>
#include <span>

namespace jit {

/// Puts object files into executable memory, with ORC.
class Linker {
public:
  Linker();
  ~Linker();

  struct Linked {
    std::span<std::byte> block;  ///< of vm::code_cache(), and now the caller's
    std::byte* entry;            ///< null if there was no room
  };
  Linked link(std::unique_ptr<llvm::MemoryBuffer> object, llvm::StringRef symbol);

private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace jit
