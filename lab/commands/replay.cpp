#include "gc/director/collector_flags.h"
#include "gc/director/fields.h"
#include "gc/director/heap_flags.h"
#include "gc/director/trace/writer.h"
#include "lab/commands/commands.h"
#include "lab/common/error.h"
#include "lab/common/table.h"
#include "lab/run/input.h"
#include "lab/run/recorder.h"
#include "support/vm_options.h"

namespace lab {
namespace {

using namespace gc::director;

bool is_recorded_in_snapshots(std::string_view flag) {
  return std::ranges::count(kDimensionFlags, flag) != 0 || flag == "ZOpportunisticCpuSource";
}

void give_flags(const Words& flags) {
  support::VmOptions options;
  for (const std::string& flag : flags)
    if (flag.starts_with("-Xlog") || !options.consume(flag))
      throw Error("{}: replay takes only a policy's -XX flags", flag);
  if (!options.problems().errors.empty()) throw Error("{}", options.problems().errors.front());
}

void warn_of_idle_flags(const Selection& selection, const std::vector<const support::FlagBase*>& given) {
  if (!selection.scripts.empty()) return;
  for (const auto& [role, name] : selection.names)
    for (const PolicyKind* kind : all_policies(role))
      for (const support::FlagBase* flag : kind->own_flags)
        if (kind->name != name && owner_of(*flag, role, name) == kind && std::ranges::count(given, flag) != 0)
          fmt::print(stderr, "minivm-lab: warning: -XX:{0} belongs to the {1} {2}, but the {1} is {3}\n", flag->name(),
                     name_of(role), kind->name, name);
}

/// The recorded flags, then the user's. A script that the user names is read afresh, since it may have been edited.
Selection selection_for(trace::Header header, const Words& flags) {
  give_flags(flags);
  std::vector<const support::FlagBase*> given;
  for (const support::FlagBase* flag : support::all_flags()) {
    if (!flag->is_set()) continue;
    if (is_recorded_in_snapshots(flag->name()))
      throw Error("{} is fixed by the recorded snapshots. To change it, use simulate --trace", flag->name());
    given.push_back(flag);
    header.selection.scripts.erase(flag->value_text());
  }

  support::FreshFlags::reset_all();
  const Selection::Texts recorded_arguments = std::exchange(header.selection.arguments, {});
  header.restore_flags();
  give_flags(flags);
  if (collector_name() != header.collector)
    throw Error("the snapshots are of the collector {}, so they cannot be replayed under {}", header.collector,
                collector_name());
  for (const support::FlagBase* flag : given)
    if (collector_stops_the_world() && is_concurrent_only(*flag))
      throw Error("-XX:{} is for the concurrent collector, and the trace is of {}", flag->name(), header.collector);
  Selection selection = Selection::from_flags(header.selection.scripts);
  const bool keeps_a_script = std::ranges::any_of(header.selection.names, [&](const auto& role_and_name) {
    return selection.scripts.contains(role_and_name.second);
  });
  if (keeps_a_script) selection.arguments.insert(recorded_arguments.begin(), recorded_arguments.end());
  warn_of_idle_flags(selection, given);
  return selection;
}

void print_decision(std::string_view title, const Selection& selection, const Decision& decision) {
  const std::string outputs = trace::outputs_text(decision);
  fmt::print("\n{} ({}): {}\n", title, printable(describe(selection)), outputs == "{}" ? "do nothing" : outputs);
  for (const Verdict& verdict : decision.reasons) fmt::print("  {}\n", printable(verdict.text()));
  for (const auto& [name, value] : decision.values) fmt::print("  {}={:.6g}\n", printable(name), value);
}

}  // namespace

int replay(const ReplayOptions& options) {
  int status = 0;
  with_trace(options.trace, [&](trace::Reader& reader) {
    const Selection selection = selection_for(reader.header(), options.flags);
    Heuristics heuristics(selection.make());
    const std::optional<trace::Difference> difference = trace::replay(reader, heuristics);
    const char* kind = reader.header().simulated.empty() ? "recorded" : "simulated";
    if (!difference) {
      fmt::print("No difference: {} repeats all {} {} decisions{}.\n", printable(describe(selection)),
                 reader.decisions(), kind, reader.was_cut_short() ? ", up to where the trace is cut short" : "");
      return;
    }
    const Snapshot& s = difference->recorded.snapshot;
    fmt::print("The first difference from the {} run is decision {}, on line {}: {} at {:.3f} s.\n", kind,
               reader.decisions(), difference->recorded.line, std::get<std::string>(find_field("event")->get(s)),
               s.now.count());
    fmt::print("The heap held {:.0f} MB ({:.0f} young, {:.0f} old), and {:.2f} cores were idle.\n", s.used.in_mib(),
               s.young.used.in_mib(), s.old.used.in_mib(), s.idle_cores);
    print_decision("Recorded", reader.header().selection, difference->recorded.decision);
    print_decision("Replayed", selection, difference->replayed);
    status = 1;
  });
  return status;
}

}  // namespace lab
