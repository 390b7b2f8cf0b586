#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/TargetParser/Triple.h>

#include "jit/backend/emitter.h"
#include "jit/runtime/helpers.h"

namespace jit {
namespace {

/// An innermost loop with no more iterations than this is over in microseconds.
constexpr unsigned kShortLoop = 1024;

bool polls_on_every_path(const llvm::BasicBlock* header, const llvm::BasicBlock* latch,
                         llvm::ArrayRef<llvm::CallInst*> polls) {
  if (polls.empty()) return false;
  llvm::df_iterator_default_set<const llvm::BasicBlock*> passed;
  for (const llvm::CallInst* poll : polls) passed.insert(poll->getParent());
  return !llvm::is_contained(llvm::inverse_depth_first_ext(latch, passed), header);
}

llvm::SmallSetVector<llvm::BasicBlock*, 8> headers_of_long_loops(llvm::Function& function,
                                                                 llvm::ArrayRef<llvm::CallInst*> polls) {
  // These are the edges that close any cycle, irreducible ones too.
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(function, back_edges);
  if (back_edges.empty()) return {};

  static const llvm::TargetLibraryInfoImpl known_functions(llvm::Triple(function.getParent()->getTargetTriple()));
  llvm::TargetLibraryInfo library(known_functions);
  llvm::AssumptionCache assumptions(function);
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  llvm::ScalarEvolution evolution(function, library, assumptions, dominators, loops);

  llvm::SmallSetVector<llvm::BasicBlock*, 8> headers;
  for (const auto& [latch, header] : back_edges) {
    if (polls_on_every_path(header, latch, polls)) continue;
    const llvm::Loop* loop = loops.getLoopFor(header);
    const bool is_simple = loop && loop->isInnermost() && loop->getHeader() == header && loop->contains(latch);
    const unsigned most_iterations = is_simple ? evolution.getSmallConstantMaxTripCount(loop) : 0;
    if (most_iterations == 0 || most_iterations > kShortLoop) headers.insert(const_cast<llvm::BasicBlock*>(header));
  }
  return headers;
}

/// If optimisation has left the block without one, the first site: the start of the method.
std::uint32_t site_in(const llvm::BasicBlock& block) {
  for (const llvm::Instruction& instruction : block)
    if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0)
      return instruction.getDebugLoc().getLine();
  return 1;
}

void poll_before(llvm::Instruction* next, std::uint32_t site) {
  Emitter e(*next->getFunction());
  llvm::BasicBlock* body = e.split_before(next);
  llvm::BasicBlock* slow = e.new_block();
  llvm::Value* requests = e.CreateLoad(e.getInt32Ty(), e.at(e.thread(), offsetof(vm::Thread, requests)), true);
  e.branch(e.CreateIsNull(requests), body, slow, 1);

  e.SetInsertPoint(slow);
  e.as_safepoint(e.call_preserving(helpers::poll, e.getVoidTy(), {e.thread()}), site);
  e.CreateBr(body);
}

}  // namespace

void place_polls(llvm::Function& function) {
  llvm::SmallVector<llvm::CallInst*> placeholders;
  if (llvm::Function* poll = function.getParent()->getFunction(placeholder::kPoll))
    for (llvm::User* call : poll->users()) placeholders.push_back(llvm::cast<llvm::CallInst>(call));

  for (llvm::BasicBlock* header : headers_of_long_loops(function, placeholders))
    poll_before(header->getFirstNonPHI(), site_in(*header));
  for (llvm::CallInst* call : placeholders) {
    poll_before(call, std::stoul(call->getFnAttr(kSiteAttribute).getValueAsString().str()));
    call->eraseFromParent();
  }
}

}  // namespace jit
