#include "support/log.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/log_config.h"
#include "support/log_output.h"
#include "support/problems.h"

using namespace support;

namespace {

const Log gc_log{"gc"};
const Log phases_log{"gc", "phases"};
const Log safepoint_log{"safepoint"};

LogConfig config_of(const std::vector<std::string>& specifications) {
  LogConfig config;
  for (const std::string& specification : specifications) REQUIRE(config.add(specification) == std::nullopt);
  return config;
}

/// A folder for log files, with a space and a colon in its name.
class LogFolder {
public:
  LogFolder() { std::filesystem::create_directory(folder_); }
  ~LogFolder() {
    start_logging({}, problems);
    std::filesystem::remove_all(folder_);
  }

  std::string output(std::string_view name) const { return fmt::format("file=\"{}\"", (folder_ / name).string()); }
  void start(const std::vector<std::string>& specifications) { start_logging(config_of(specifications), problems); }
  std::string read(std::string_view name) const {
    return (std::ostringstream{} << std::ifstream(folder_ / name).rdbuf()).str();
  }

  std::filesystem::path path(std::string_view name) const { return folder_ / name; }

  Problems problems;

private:
  std::filesystem::path folder_ = std::filesystem::temp_directory_path() / fmt::format("minivm log:{}", getpid());
};

}  // namespace

TEST_CASE("selectors give each set of tags its level") {
  const auto [specifications, gc, phases] = GENERATE(table<std::vector<std::string>, Level, Level>({
      {{}, Level::warning, Level::warning},
      {{"gc"}, Level::info, Level::warning},
      {{"gc*"}, Level::info, Level::info},
      {{"phases+gc=debug"}, Level::warning, Level::debug},
      {{"phases"}, Level::warning, Level::warning},
      {{"gc*=trace,gc=off"}, Level::off, Level::trace},
      {{"gc", "gc+phases=debug"}, Level::info, Level::debug},
      {{"GC*=Debug,stringdedup*,gc+humongous=trace:#0:UpTime"}, Level::debug, Level::debug},
      {{"all=error"}, Level::error, Level::error},
      {{""}, Level::info, Level::info},
      {{"gc*", "disable", "gc"}, Level::info, Level::off},
  }));
  CAPTURE(specifications);
  const LogOutputConfig output = config_of(specifications).outputs.at(0);
  CHECK(output.level_for(std::vector<std::string_view>{"gc"}) == gc);
  CHECK(output.level_for(std::vector<std::string_view>{"gc", "phases"}) == phases);
}

TEST_CASE_METHOD(LogFolder, "each output gets its own lines, decorated and aligned") {
  start({"gc*:" + output("a") + ":tg,level", "safepoint=debug:" + output("b") + ":none"});
  CHECK(phases_log.enabled(Level::info));
  CHECK_FALSE(phases_log.enabled(Level::debug));
  phases_log.info("Pause {:.1f}ms", 0.25);
  phases_log.debug("unwanted");
  gc_log.info("two\nlines");
  safepoint_log.debug("{}", "{braces}");
  Log{"gc", "late"}.info("made after the start");

  CHECK(read("a") ==
        "[info][gc,phases] Pause 0.2ms\n"
        "[info][gc       ] two\n"
        "[info][gc       ] lines\n"
        "[info][gc,late  ] made after the start\n");
  CHECK(read("b") == "{braces}\n");
}

TEST_CASE_METHOD(LogFolder, "a program can turn a log to standard output on and off") {
  start({"disable", "safepoint:" + output("a")});
  CHECK_FALSE(safepoint_log.is_verbose());
  gc_log.set_verbose(true);
  CHECK(gc_log.is_verbose());
  CHECK(gc_log.enabled(Level::info));
  CHECK_FALSE(phases_log.enabled(Level::info));
  gc_log.set_verbose(false);
  CHECK_FALSE(gc_log.enabled(Level::info));
}

TEST_CASE_METHOD(LogFolder, "decorators have HotSpot's formats") {
  start({"gc:" + output("%p"), "gc:" + output("time") + ":utc,um,pid"});
  gc_log.info("x");
  CHECK_THAT(read(std::to_string(getpid())), Catch::Matches(R"(\[\d+\.\d{3}s\]\[info\]\[gc\] x\n)"));
  CHECK_THAT(read("time"), Catch::Matches(R"(\[\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\+0000\]\[\d+ms\]\[\d+\] x\n)"));
}

TEST_CASE_METHOD(LogFolder, "an earlier log is kept, unless filecount is 0") {
  for (const std::string_view options : {"", "", "filecount=0"}) {
    start({fmt::format("gc:{}:none:{}", output("gc"), options)});
    gc_log.info("run '{}'", options);
  }
  CHECK(read("gc") == "run 'filecount=0'\n");
  CHECK(read("gc.0") == "run ''\n");
  CHECK(read("gc.1").empty());
}

TEST_CASE_METHOD(LogFolder, "a full file is set aside") {
  start({"gc:" + output("gc") + ":none:filesize=4,filecount=2"});
  for (int line = 1; line <= 9; ++line) gc_log.info("{}", line);
  CHECK(read("gc.0") == "5\n6\n");
  CHECK(read("gc.1") == "7\n8\n");
  CHECK(read("gc") == "9\n");
}

TEST_CASE_METHOD(LogFolder, "an earlier log behind a symbolic link is kept, and the link leads to the new one") {
  std::ofstream(path("target")) << "precious";
  std::filesystem::create_symlink("target", path("link"));
  start({"gc:" + output("link") + ":none"});
  gc_log.info("new");
  CHECK(read("target.0") == "precious");
  CHECK(read("target") == "new\n");
  CHECK(std::filesystem::is_symlink(path("link")));
}

TEST_CASE_METHOD(LogFolder, "a file that the parent opened is added to") {
  std::ofstream(path("inherited")) << "precious\n";
  const int descriptor = open(path("inherited").c_str(), O_WRONLY | O_APPEND);
  start({fmt::format("gc:file=/dev/fd/{}:none:filesize=1,foldmultilines=true", descriptor)});
  gc_log.info("two\nlines");
  close(descriptor);
  CHECK(read("inherited") == "precious\ntwo\\nlines\n");
}

TEST_CASE_METHOD(LogFolder, "after a loss a log marks the gap, and a trace stays cut") {
  LogOutput log({.kind = LogOutputConfig::Kind::file, .path = path("log"), .decorators = {}});
  LogOutput trace({.kind = LogOutputConfig::Kind::file, .path = path("trace")});
  const auto write_both = [&](std::string_view text) {
    log.write(Level::info, "gc", text);
    trace.write_text(text);
  };
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{3, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  write_both("first");
  setrlimit(RLIMIT_FSIZE, &usual);
  write_both("second");

  CHECK(trace.has_lost_output());
  CHECK(read("trace") == "fir");
  CHECK(read("log") == "fir\n[minivm: lines were lost here]\nsecond\n");
}

TEST_CASE_METHOD(LogFolder, "a file that cannot be opened is an error") {
  start({"gc:" + output("missing/gc")});
  REQUIRE(problems.errors.size() == 1);
  CHECK_THAT(problems.errors[0], Catch::Contains("missing/gc': No such file or directory"));
}
