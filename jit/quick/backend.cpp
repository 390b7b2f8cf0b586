#include "jit/quick/backend.h"

#include <xbyak/xbyak_util.h>

#include <cstring>

#include "jit/quick/generator.h"
#include "jit/quick/preparation.h"
#include "support/fatal.h"
#include "vm/execution/code_cache.h"

namespace jit::quick {

bool Backend::is_supported() {
  using Xbyak::util::Cpu;
  static const Cpu cpu;
  return cpu.has(Cpu::tAVX2) && cpu.has(Cpu::tBMI1) && cpu.has(Cpu::tBMI2) && cpu.has(Cpu::tFMA) &&
         cpu.has(Cpu::tLZCNT);
}

std::span<std::byte> Backend::generate(Graph& graph, vm::Compilation& compilation, MachineCode& code) {
  prepare(graph);
  try {
    Generator generator(graph, compilation, code, {buffer_.get(), kBufferSize});
    const std::span<const std::uint8_t> bytes = generator.run();
    const std::span<std::byte> block = vm::code_cache().take(bytes.size());
    std::memcpy(block.data(), bytes.data(), bytes.size());
    code.place(block, block.first(bytes.size()));
    return block.first(bytes.size());
  } catch (const Xbyak::Error& error) {
    support::check(error == Xbyak::ERR_CODE_IS_TOO_BIG, error.what());
  } catch (const std::bad_alloc&) {
    // The code cache is full.
  }
  return {};
}

}  // namespace jit::quick
