#pragma once

#include <utility>

#include "vm/execution/compiled_code.h"
#include "vm/execution/frame.h"

namespace vm {

/// Where the frame above a fiber's frozen ones returns to, and where it would have: see vm/threads/frozen_frames.h.
void thaw_barrier();
void* return_behind_thaw_barrier(const JavaStack& stack);

/// Goes down a stack's physical frames: each record, then the compiled frames that led to it. It never looks back, so
/// the frames that it has passed may return meanwhile.
class FrameCursor {
public:
  FrameCursor() = default;
  explicit FrameCursor(const JavaStack& stack) : stack_(&stack), record_(stack.top_frame) {}

  /// Passes the next frame to one of the visitors, and gives what that returns. False at the bottom. A compiled frame
  /// that has been deoptimised holds nothing, and is not visited.
  template <class VisitRecord, class VisitCompiled>
  bool step(VisitRecord visit_record, VisitCompiled visit_compiled) {
    const CompiledFrame frame = caller_;
    // The second test spares the search where the caller is baseline code.
    const bool may_be_compiled =
        frame.frame_pointer && !(record_ && frame.frame_pointer == to_word(record_->frame_pointer));
    if (const CompiledCode* code = may_be_compiled ? find_code(frame.return_address) : nullptr) {
      leave(from_word<void**>(frame.frame_pointer), true);
      return std::exchange(is_husk_, false) || visit_compiled(*code, frame);
    }
    if (!record_) return false;
    Frame& record = *std::exchange(record_, record_->previous);
    is_husk_ = record.kind == FrameKind::deoptimized;
    leave(record.frame_pointer, record.kind == FrameKind::interpreted);
    return visit_record(record);
  }

  /// The frame pointer of the frame just passed, if that returns as an Entry does. Otherwise null.
  void** passed_entry() const { return passed_entry_; }
  /// Whether the frames from here on are frozen.
  bool is_among_frozen() const { return is_among_frozen_; }

private:
  void leave(void** frame_pointer, bool is_entry) {
    passed_entry_ = is_entry ? frame_pointer : nullptr;
    caller_ = {};
    if (!frame_pointer) return;
    void* destination = frame_pointer == stack_->diverted_frame ? stack_->diverted_return : frame_pointer[1];
    if (destination == reinterpret_cast<void*>(thaw_barrier)) [[unlikely]] {
      destination = return_behind_thaw_barrier(*stack_);
      is_among_frozen_ = true;
      passed_entry_ = nullptr;  // it cannot be diverted twice
    }
    caller_ = {to_word(destination), to_word(frame_pointer[0])};
  }

  const JavaStack* stack_ = nullptr;
  Frame* record_ = nullptr;  ///< the next one
  CompiledFrame caller_{};   ///< of the frame just passed, whatever kind of code that is
  bool is_husk_ = false;     ///< whether that caller has been deoptimised
  bool is_among_frozen_ = false;
  void** passed_entry_ = nullptr;
};

}  // namespace vm
