#include "gc/collectors/concurrent/references/pipeline.h"

#include <algorithm>

#include "gc/director/policy.h"
#include "support/fatal.h"
#include "support/flag.h"
#include "support/text.h"

namespace gc::concurrent {
namespace {

support::Flag<std::string> pipeline_name{
    "WeakRefPipeline", "all",
    "How references are kept and cleared: none (stock ZGC's), sep_only, dyn_only, clear_path_only, sep_dyn, "
    "clear_path_sep, clear_path_dyn or all"};

const PipelineKind* find_selected() {
  if (*director::use_zgc) pipeline_name.set_default("none");
  const auto kind = std::ranges::find(pipeline_kinds(), *pipeline_name, &PipelineKind::name);
  return kind == pipeline_kinds().end() ? nullptr : &*kind;
}

const support::FlagCheck name_check{[](support::Problems& problems) {
  if (find_selected()) return;
  std::vector<std::string_view> names;
  for (const PipelineKind& kind : pipeline_kinds()) names.push_back(kind.name);
  problems.errors.push_back(
      *pipeline_name == "weak_fields"
          ? "WeakRefPipeline: weak_fields is a program that uses @minivm.weak, and runs under any pipeline"
          : fmt::format("WeakRefPipeline: there is no pipeline '{}'. Did you mean {}?", *pipeline_name,
                        support::nearest(*pipeline_name, names)));
}};

}  // namespace

std::vector<PipelineKind>& pipeline_kinds() {
  static std::vector<PipelineKind> kinds;
  return kinds;
}

const PipelineKind& selected_pipeline() {
  const PipelineKind* kind = find_selected();
  support::check(kind != nullptr, "WeakRefPipeline has been checked");
  return *kind;
}

}  // namespace gc::concurrent
