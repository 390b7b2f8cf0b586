#include "jit/backend/linker.h"

#include <llvm/ExecutionEngine/Orc/EPCDynamicLibrarySearchGenerator.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <sys/mman.h>

#include "support/fatal.h"

namespace jit {
namespace {

namespace orc = llvm::orc;
namespace jitlink = llvm::jitlink;

/// Packs all code together. LLVM's own managers give each method at least two pages.
class CodeCache final : public jitlink::JITLinkMemoryManager {
public:
  CodeCache() {
    void* memory = mmap(nullptr, kCapacity, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    support::check(memory != MAP_FAILED, "cannot map memory for compiled code; -Xint needs none");
    start_ = static_cast<char*>(memory);
  }

  void allocate(const jitlink::JITLinkDylib* /*library*/, jitlink::LinkGraph& graph,
                OnAllocatedFunction done) override {
    jitlink::BasicLayout layout(graph);
    for (auto& [group, segment] : layout.segments()) {
      used_ = llvm::alignTo(used_, std::max(segment.Alignment, kCacheLine));
      segment.WorkingMem = start_ + used_;
      segment.Addr = orc::ExecutorAddr::fromPtr(segment.WorkingMem);
      used_ += segment.ContentSize + segment.ZeroFillSize;
    }
    support::check(used_ <= kCapacity, "the code cache is full");
    llvm::cantFail(layout.apply());
    done(std::make_unique<InPlace>());
  }

  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) override {
    for (FinalizedAlloc& allocation : allocations) allocation.release();
    done(llvm::Error::success());
  }

private:
  /// Address space only. It would take the compiler hours to fill.
  static constexpr std::size_t kCapacity = std::size_t{1} << 30;
  static constexpr llvm::Align kCacheLine = llvm::Align::Constant<64>();

  /// The linker wrote straight into the code's final place, so nothing is left to do.
  struct InPlace final : InFlightAlloc {
    void finalize(OnFinalizedFunction done) override { done(FinalizedAlloc(orc::ExecutorAddr())); }
    void abandon(OnAbandonedFunction done) override { done(llvm::Error::success()); }
  };

  char* start_;
  std::size_t used_ = 0;
};

template <class T>
T value_or_abort(llvm::Expected<T> result) {
  if (!result) support::fatal("cannot link compiled code: {}", llvm::toString(result.takeError()));
  return std::move(*result);
}

}  // namespace

struct Linker::Session {
  CodeCache cache;
  orc::ExecutionSession session{
      value_or_abort(orc::SelfExecutorProcessControl::Create(nullptr, std::make_unique<orc::InPlaceTaskDispatcher>()))};
  orc::ObjectLinkingLayer layer{session, cache};
  orc::JITDylib& library = session.createBareJITDylib("java");
};

Linker::Linker() : session_(std::make_unique<Session>()) {
  // For the few instructions that LLVM turns into calls, such as fmod.
  session_->library.addGenerator(
      value_or_abort(orc::EPCDynamicLibrarySearchGenerator::GetForTargetProcess(session_->session)));
}

Linker::~Linker() { llvm::cantFail(session_->session.endSession()); }

std::byte* Linker::link(std::unique_ptr<llvm::MemoryBuffer> object, llvm::StringRef symbol) {
  llvm::cantFail(session_->layer.add(session_->library, std::move(object)));
  return value_or_abort(session_->session.lookup({&session_->library}, symbol)).getAddress().toPtr<std::byte*>();
}

}  // namespace jit
