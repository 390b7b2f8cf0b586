#include "lab/run/input.h"

#include "gc/director/trace/writer.h"
#include "lab/common/error.h"
#include "lab/run/log_reader.h"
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
    if (first->starts_with("\xFF\xFE") || first->starts_with("\xFE\xFF")) throw Error("it is UTF-16; save it as UTF-8");
    lines.put_back();
    use(lines, first->starts_with('{') && first->find(trace::kFormatName) != first->npos);
  } catch (const trace::FormatError& error) {
    throw Error("{}: {}", path.string(), error.what());
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

Run read_trace(trace::Reader reader) {
  const trace::Header& header = reader.header();
  Run run{.simulated = header.simulated,
          .settings = fmt::format("minivm {}, {}", header.vm_version, describe(header.selection))};
  for (const auto& [name, value] : header.given)
    if (name != "GCTrace" && name != "GCPolicy") run.settings += fmt::format(", {}={}", name, value);

  Recorder recorder(run, true);
  while (reader.next(&recorder)) {
  }
  recorder.finish();
  if (reader.was_cut_short()) run.notes.emplace_back("The trace's last line is cut short, and is left out.");
  return run;
}

}  // namespace

Run read_run(const fs::path& path) {
  Run run;
  with_lines(path, [&](trace::Lines& lines, bool is_trace) {
    run = is_trace ? read_trace(trace::Reader(std::move(lines))) : read_log(lines);
  });
  run.name = path.string();
  return run;
}

void with_trace(const fs::path& path, support::FunctionRef<void(trace::Reader&)> use) {
  with_lines(path, [&](trace::Lines& lines, bool /*is_trace*/) {
    trace::Reader reader(std::move(lines));
    use(reader);
  });
}

}  // namespace lab
