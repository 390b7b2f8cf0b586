#include "jit/backend/linker.h"

#include <llvm/ExecutionEngine/Orc/EPCDynamicLibrarySearchGenerator.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include "support/fatal.h"
#include "vm/execution/code_cache.h"

namespace jit {
namespace {

namespace orc = llvm::orc;
namespace jitlink = llvm::jitlink;

/// Gives each object one block. LLVM's own managers give each at least two pages.
class CodeCacheAllocator final : public jitlink::JITLinkMemoryManager {
public:
  std::span<std::byte> latest_block;
  bool is_full = false;

  void allocate(const jitlink::JITLinkDylib* /*library*/, jitlink::LinkGraph& graph,
                OnAllocatedFunction done) override {
    jitlink::BasicLayout layout(graph);
    const auto room_for = [](const jitlink::BasicLayout::Segment& segment) {
      support::check(segment.Alignment.value() <= support::BlockPool::kAlignment,
                     "code needs at most a cache line's alignment");
      return llvm::alignTo(segment.ContentSize + segment.ZeroFillSize, support::BlockPool::kAlignment);
    };
    std::size_t size = 0;
    for (const auto& [group, segment] : layout.segments()) size += room_for(segment);
    try {
      latest_block = vm::code_cache().take(size);
    } catch (const std::bad_alloc&) {
      is_full = true;
      return done(llvm::createStringError("the code cache is full"));
    }
    std::ranges::fill(latest_block, std::byte{0});
    char* next = reinterpret_cast<char*>(latest_block.data());
    for (auto& [group, segment] : layout.segments()) {
      segment.WorkingMem = next;
      segment.Addr = orc::ExecutorAddr::fromPtr(next);
      next += room_for(segment);
    }
    llvm::cantFail(layout.apply());
    done(std::make_unique<InPlace>());
  }

  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) override {
    for (FinalizedAlloc& allocation : allocations) allocation.release();
    done(llvm::Error::success());
  }

private:
  /// The linker wrote straight into the code's final place, so nothing is left to do.
  struct InPlace final : InFlightAlloc {
    void finalize(OnFinalizedFunction done) override { done(FinalizedAlloc(orc::ExecutorAddr())); }
    void abandon(OnAbandonedFunction done) override { done(llvm::Error::success()); }
  };
};

template <class T>
T value_or_abort(llvm::Expected<T> result) {
  if (!result) support::fatal("cannot link compiled code: {}", llvm::toString(result.takeError()));
  return std::move(*result);
}

}  // namespace

struct Linker::Session {
  CodeCacheAllocator cache;
  orc::ExecutionSession session{
      value_or_abort(orc::SelfExecutorProcessControl::Create(nullptr, std::make_unique<orc::InPlaceTaskDispatcher>()))};
  orc::ObjectLinkingLayer layer{session, cache};
  orc::JITDylib& library = session.createBareJITDylib("java");
};

Linker::Linker() : session_(std::make_unique<Session>()) {
  session_->session.setErrorReporter([this](llvm::Error error) {
    const std::string message = llvm::toString(std::move(error));
    if (!session_->cache.is_full) support::fatal("cannot link compiled code: {}", message);
  });
  // For the few instructions that LLVM turns into calls, such as memset.
  session_->library.addGenerator(
      value_or_abort(orc::EPCDynamicLibrarySearchGenerator::GetForTargetProcess(session_->session)));
}

Linker::~Linker() { llvm::cantFail(session_->session.endSession()); }

Linker::Linked Linker::link(std::unique_ptr<llvm::MemoryBuffer> object, llvm::StringRef symbol) {
  const orc::ResourceTrackerSP tracker = session_->library.createResourceTracker();
  llvm::cantFail(session_->layer.add(tracker, std::move(object)));
  session_->cache.is_full = false;
  auto found = session_->session.lookup({&session_->library}, symbol);
  std::byte* entry = nullptr;
  if (session_->cache.is_full) {
    llvm::consumeError(found.takeError());
  } else {
    entry = value_or_abort(std::move(found)).getAddress().toPtr<std::byte*>();
  }
  // ORC need remember nothing: no code refers to other code by name.
  llvm::cantFail(tracker->remove());
  session_->session.getSymbolStringPool()->clearDeadEntries();
  return {session_->cache.latest_block, entry};
}

}  // namespace jit
