#include "lab/run/input.h"

#include "gc/director/trace/writer.h"
#include "lab/common/error.h"
#include "lab/log/reader.h"
#include "lab/run/recorder.h"

namespace lab {
namespace {

namespace trace = gc::director::trace;

void with_lines(const fs::path& path, support::FunctionRef<void(trace::Lines&, bool is_trace)> use) {
  std::ifstream input = open_input(path);
  try {
    trace::Lines lines(input);
    const std::optional<std::string_view> first = lines.next();
    if (!first) throw Error("the file is empty");
    if (first->starts_with("\x1F\x8B")) throw Error("it is compressed; unpack it with gunzip");
    lines.put_back();
    use(lines, first->starts_with('{') && first->find(trace::kFormatName) != first->npos);
  } catch (const trace::FormatError& error) {
    throw Error("{}: {}", path.string(), error.what());
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace

Run read_trace(trace::Reader& reader, Window window, support::FunctionRef<void(const trace::Record&)> also) {
  const trace::Header& header = reader.header();
  Run run{.simulated = header.simulated,
          .settings = fmt::format("minivm {}, {}", header.vm_version, describe(header.selection))};
  for (const auto& [name, value] : header.given)
    if (name != "GCTrace" && name != "GCPolicy") run.settings += fmt::format(", {}={}", name, value);

  run.confine_to(window);
  run.delays.is_known = header.has_end && header.simulated.empty();
  Recorder recorder(run, true);
  while (const trace::Record* record = reader.next(&recorder)) also(*record);
  recorder.finish();
  if (const std::optional<trace::End>& end = reader.end()) {
    run.has_end = true;
    run.end_at(std::max(run.end, end->time.count()));
    if (end->delay_max_ms && window.is_whole()) run.totals["delay_max_ms"] = *end->delay_max_ms;
  }
  if (reader.was_cut_short()) run.note_cut(fmt::format("The trace is cut short at {:.3f} s.", run.end));
  return run;
}

std::vector<Run> read_runs(const fs::path& path, Window window) {
  std::vector<Run> runs;
  with_lines(path, [&](trace::Lines& lines, bool is_trace) {
    if (!is_trace) return void(runs = read_log(lines, window));
    trace::Reader reader(std::move(lines));
    runs = {read_trace(reader, window, [](const trace::Record&) {})};
  });
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i].file = path;
    runs[i].name = path.string() + (runs.size() > 1 ? fmt::format(", run {}", i + 1) : "");
  }
  return runs;
}

void with_trace(const fs::path& path, support::FunctionRef<void(trace::Reader&)> use) {
  with_lines(path, [&](trace::Lines& lines, bool /*is_trace*/) {
    trace::Reader reader(std::move(lines));
    use(reader);
    if (reader.was_cut_short())
      fmt::print(stderr, "minivm-lab: warning: {} is cut short, so this is of a part of its run\n", path.string());
  });
}

}  // namespace lab
