// Lua policies, and the trace.
#include "gc/director/lua/script.h"

#include <filesystem>
#include <fstream>
#include <sstream>

#include "gc/director/trace/reader.h"
#include "gc/director/trace/writer.h"
#include "support/files.h"
#include "tests/director/helpers.h"

using namespace gc::director;
using namespace gc::director::test;
using Catch::Contains;
using Catch::StartsWith;

namespace {

const model::Load kLoad{.window = 4_MiB, .long_lived = 60_MiB, .turnover = 0.2};

Snapshot some_snapshot() {
  Snapshot s{.config = kConfig, .target = 1_GiB};
  s.young.used = 100_MiB;
  s.young.last_mark.live_by_age[2] = 7_B;
  return s;
}

Decision run(const std::string& source, const lua::Script::Arguments& arguments = {}) {
  return lua::Script("my policy.lua", source, arguments).decide(some_snapshot());
}

struct TemporaryFolder {
  TemporaryFolder() { REQUIRE(mkdtemp(path.data())); }
  ~TemporaryFolder() { std::filesystem::remove_all(path); }
  std::string path = std::filesystem::temp_directory_path() / "minivm trace XXXXXX";
};

std::string record(Arguments arguments, Seconds duration = 5s) {
  const TemporaryFolder folder;
  arguments.push_back("-XX:GCTrace=" + folder.path + "/trace");
  heap_under(arguments, 512_MiB).run(kLoad, duration);
  return support::read_file(folder.path + "/trace").value();
}

/// Under the recorded flags, or else under the given ones.
std::optional<trace::Difference> replay(const std::string& text, const Arguments& instead = {}) {
  std::istringstream input(text);
  trace::Reader reader(input);
  support::FreshFlags::reset_all();
  if (instead.empty()) {
    reader.header().restore_flags();
  } else {
    REQUIRE(give(instead).errors.empty());
  }
  Heuristics heuristics(Selection::from_flags(reader.header().selection.scripts).make());
  return trace::replay(reader, heuristics);
}

int count_records(const std::string& text) {
  std::istringstream input(text);
  trace::Reader reader(input);
  int count = 0;
  while (reader.next()) ++count;
  return count;
}

}  // namespace

TEST_CASE("a script reads the snapshot and returns a decision") {
  const Decision decision = run(R"(
    function decide(s)
      log("age 2", s.young.last_mark.live_by_age[2])
      return { collect = s.young.used > 64 * MiB and s.event == "tick" and "major", cause = "Mine", promote_all = true,
               young_workers = 1, target = 1.5 * MiB, uncommit = math.huge, relocation_limit = 0.5 }
    end)");
  CHECK(trace::outputs_text(decision) ==
        R"({"collect":"major","cause":"Mine","promote_all":true,"young_workers":1,"old_workers":2,)"
        R"("target":1572864,"uncommit":1073741824,"relocation_limit":0.5})");
  CHECK(decision.values.at(0).name == "age 2");
  CHECK(decision.values.at(0).value == 7);
}

TEST_CASE("a script keeps state, and may keep snapshots") {
  lua::Script script("s.lua", "function decide(s) log('before', last and last.now or -1); last = s end", {});
  CHECK(script.decide({.now = 1s}).values.at(0).value == -1);
  CHECK(script.decide({.now = 2s}).values.at(0).value == 1);
}

TEST_CASE("parameters take the type of their default") {
  const std::string source = R"(
    local size, share, on, name = param("size", 1), param("share", 1), param("on", false), param("name", "x")
    function decide() return { target = size * share, promote_all = on, collect = "minor", cause = name } end)";
  CHECK(run(source).target == 1_B);
  const Decision decision = run(source, {{"size", "64m"}, {"share", "0.5"}, {"on", "true"}, {"name", "12"}});
  CHECK(decision.target == 32_MiB);
  CHECK(decision.promote_all);
  CHECK(decision.cause == "12");
  CHECK_THROWS_WITH(run(source, {{"size", "big"}}), Contains("lua:2: -XX:GCPolicyArg=size=big: expected a number"));

  const support::FreshFlags fresh;
  CHECK_THAT(give({"-XX:GCPolicy=" + example("oppzgc"), "-XX:GCPolicyArg=alfa=1"}).errors.at(0),
             Contains("Did you mean 'alpha'?"));
}

TEST_CASE("a faulty script is stopped with its file and line") {
  const auto [body, message] = GENERATE(table<std::string, std::string>({
      {"return s.yuong.used", "no field 'yuong'. Did you mean 'young'?"},
      {"return s.old.last_cycle.reclaim", "Did you mean 'old.last_cycle.reclaimed'?"},
      {"s.used = 0", "cannot be changed"},
      {"return { colect = 'minor' }", "no key 'colect'. Did you mean 'collect'?"},
      {"return { collect = 'miner' }", "Did you mean 'minor'?"},
      {"return { collect = true }", "'collect' must be a string, not a boolean"},
      {"return { cause = 'a\\nb' }", "one line"},
      {"return { target = -1 }", "'target' must be at least 0"},
      {"return { target = 0 / 0 }", "'target' must be at least 0"},
      {"return { tenuring_threshold = 16 }", "from 0 to 15"},
      {"return 'minor'", "must return a table or nothing"},
      {"return builtin.zcg(s)", "Did you mean 'zgc'?"},
      {"return builtin.sizing.g1()", "snapshot expected"},
      {"return param('late', 1)", "at the top of the script"},
      {"error('mine')", "mine"},
      {"error({})", "table"},
      {"return 1 + nil", "arithmetic"},
      {"return os.clock()", "'os' is not available"},
      {"io.open('x')", "'io' is not available"},
      {"while true do end", "instructions in one call"},
      {"while true do pcall(function() while true do end end) end", "instructions in one call"},
      {"return = 1", "near '='"},
  }));
  CAPTURE(body);
  CHECK_THROWS_WITH(run("function decide(s)\n" + body + "\nend"), StartsWith("my policy.lua:2: ") && Contains(message));
}

TEST_CASE("a script must load, within limits") {
  CHECK_THROWS_WITH(run("x = 1"), "my policy.lua: the script must define a global function decide(s)");
  CHECK_THROWS_WITH(run("\nwhile true do end"), StartsWith("my policy.lua:2: the script ran over"));
  CHECK_THROWS_WITH(run("x = ('x'):rep(1 << 30)"), Contains("needs over 256 MiB"));
  CHECK(run("\xEF\xBB\xBF#!/usr/bin/lua\r\nfunction decide()\r\n  return { target = 1 }\r\nend\r\n").target == 1_B);
}

TEST_CASE("a script's tables and random numbers are the same in every run") {
  const std::string source = R"(
    function decide(s)
      local keys = next({ z = 1, y = 1 })
      for key in pairs({ d = 1, b = 1, c = 1, a = 1, 9 }) do keys = keys .. key end
      for key in pairs(s.allocation_rate) do keys = keys .. key:sub(1, 1) end
      return { collect = "minor", cause = keys, target = math.random(1000000) }
    end)";
  CHECK(run(source).cause == "y1abcdadp");
  CHECK(run(source).target == run(source).target);
}

TEST_CASE("a script's sort keeps ties in their order") {
  CHECK(run(R"(function decide(s)
    local t = {}
    for i = 1, 9 do t[i] = i end
    table.sort(t, function(a, b) return a % 3 < b % 3 end)
    return { collect = "minor", cause = table.concat(t) }
  end)")
            .cause == "369147258");
}

TEST_CASE("a script that wraps a built-in decides as the built-in does") {
  const support::FreshFlags fresh;
  const TemporaryFolder folder;
  const auto [flag, name, function] = GENERATE(table<std::string, std::string, std::string>({
      {"-XX:GCPolicy=", "auto", "auto"},
      {"-XX:GCPolicy=", "go", "go"},
      {"-XX:HeapSizing=", "g1", "sizing.g1"},
      {"-XX:OldTrigger=", "genshen", "trigger.genshen"},
  }));
  std::ofstream(folder.path + "/wrap.lua") << "function decide(s) return builtin." << function << "(s) end";
  CHECK_FALSE(replay(record({flag + name}), {flag + folder.path + "/wrap.lua"}).has_value());
}

TEST_CASE("Opportunistic ZGC in Lua decides as the built-in does on the same snapshots") {
  const support::FreshFlags fresh;
  const std::string alpha = GENERATE("1.0", "0.9");
  const std::string text = record({"-XX:ZOpportunisticAlpha=" + alpha}, 10s);
  REQUIRE_THAT(text, Contains(R"("collect":"major","cause":"Opportunistic")"));
  CHECK_FALSE(replay(text, {"-XX:GCPolicy=" + example("oppzgc"), "-XX:GCPolicyArg=alpha=" + alpha}).has_value());

  const auto difference = replay(text, {"-XX:GCPolicy=zgc"});
  REQUIRE(difference.has_value());
  CHECK(difference->recorded.decision.cause == "Opportunistic");
  CHECK(difference->replayed.collect == Collection::none);
}

TEST_CASE("every example runs, collects, and replays from its trace") {
  const support::FreshFlags fresh;
  const auto [flag, name, mark] = GENERATE(table<std::string, std::string, std::string>({
      {"-XX:GCPolicy=", "young_limit", R"("cause":"Young Limit")"},
      {"-XX:GCPolicy=", "never", R"("cause":"Allocation Stall")"},
      {"-XX:GCPolicy=", "always", R"("cause":"Always")"},
      {"-XX:HeapSizing=", "live_multiple", R"("values":{"live_mb":)"},
      {"-XX:HeapSizing=", "capped_g1", R"("decision":{"target":)"},
      {"-XX:OldTrigger=", "every_nth", R"("type":"cycle")"},
  }));
  const std::string text = record({flag + example(name)});
  CHECK(text.find(mark) != text.npos);
  CHECK_FALSE(replay(text).has_value());
}

TEST_CASE("the stored trace of version 1 still replays, without its script's file") {
  const support::FreshFlags fresh;
  const std::string text = support::read_file(project_file("tests/director/version1.jsonl")).value();
  CHECK(count_records(text) > 50);
  CHECK_FALSE(replay(text).has_value());
}

TEST_CASE("a stored trace replays under the sizing and trigger that it names, beside UseZGC too") {
  const support::FreshFlags fresh;
  CHECK_FALSE(replay(support::read_file(project_file("tests/director/version1_use_zgc.jsonl")).value()).has_value());
}

TEST_CASE("a trace is readable up to its last whole line") {
  const support::FreshFlags fresh;
  const std::string text = record({}, 200ms);
  const int records = count_records(text);
  CHECK(count_records(text.substr(0, text.size() - 10)) == records - 1);
  CHECK(count_records(text + "\r\n\n" + R"({"type":"of a later version"})" + "\n") == records);
  CHECK_THROWS_WITH(count_records(text + "{\n{}\n"), Contains("expected a JSON object"));
  CHECK_THROWS_WITH(count_records(text + R"({"type":"decision","snapshot":{"used":"much"}})"), Contains("used cannot"));
  CHECK_THROWS_WITH(count_records("[0.01s][info][gc] Using"), "line 1: this is not a trace of -XX:GCTrace");
  CHECK_THROWS_WITH(count_records(R"({"format":"minivm-gc-trace","version":2})"), Contains("has version 2"));
}

TEST_CASE("an existing trace is set aside") {
  const support::FreshFlags fresh;
  const TemporaryFolder folder;
  const std::string path = folder.path + "/trace";
  std::ofstream(path) << "precious";
  heap_under({"-XX:GCTrace=" + path}, 64_MiB);
  CHECK(support::read_file(path + ".0") == "precious");
  CHECK_THROWS_WITH(heap_under({"-XX:GCTrace=" + path + "/no"}, 64_MiB), Contains("Not a directory"));
}
