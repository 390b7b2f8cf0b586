/// How discovered Reference objects are kept and cleared. -XX:WeakRefPipeline chooses among the registered ways.
///
/// A pipeline is called once for a batch of references, so choosing one costs nothing for each of them.
/// docs/weak-references.md shows how to add one.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "gc/collectors/concurrent/references/reference_tools.h"

namespace gc::concurrent {

/// A live soft, weak or phantom reference, and the referent that was still unmarked when the marker passed by.
struct Discovery {
  Address reference;
  Address referent;
};

/// One worker's share of one generation's references. It lasts from cycle to cycle.
///
/// No reference or referent that it holds moves before the cycle ends, but an old cycle pauses for young ones.
/// Threads: one at a time.
class Pipeline {
public:
  virtual ~Pipeline() = default;

  /// During marking. A reference comes at most once in a cycle.
  virtual void discover(ReferenceTools& tools, std::span<const Discovery> found) = 0;
  /// After marking: deals with up to about `limit` references. Each whose referent is doomed must be cleared and, if it
  /// has a queue, notified.
  virtual void process(ReferenceTools& tools, std::size_t limit) = 0;
  virtual bool is_empty() const = 0;

  /// When all are processed: the moment to give memory back.
  virtual void end_cycle() = 0;
  virtual std::size_t native_bytes() const = 0;
};

struct PipelineKind {
  std::string_view name;
  std::unique_ptr<Pipeline> (*make)();
};

/// In no particular order.
std::vector<PipelineKind>& pipeline_kinds();
/// The one that the flags choose. They have passed their checks.
const PipelineKind& selected_pipeline();

/// A global of this type is the one line that adds a pipeline.
template <class Kind>
struct RegisterPipeline {
  explicit RegisterPipeline(std::string_view name) {
    pipeline_kinds().push_back({name, []() -> std::unique_ptr<Pipeline> { return std::make_unique<Kind>(); }});
  }
};

}  // namespace gc::concurrent
