// Units, flags and the operating system.
#include <catch2/catch.hpp>
#include <random>
#include <thread>

#include "support/flag.h"
#include "support/flag_listing.h"
#include "support/os_cpu.h"
#include "support/os_memory.h"
#include "support/remainder.h"
#include "support/text.h"
#include "support/vm_options.h"

using namespace support;
using Catch::Contains;

namespace {

Flag<bool> verify{"VerifyThings", false, "Verify"};
Flag<std::int64_t> stack_size{"ThreadStackSize", 1024, 64, 1 << 20, "Stack"};
Flag<double> ratio{"Ratio", 0.5, -1, 1, "A share | of *things*"};
const FlagAlias ratio_alias{"Share", ratio};
Flag<Bytes> max_heap{"MaxHeapSize", 0_B, 2_MiB, 1024_GiB, "Most"};
Flag<Bytes> initial_heap{"InitialHeapSize", 0_B, "First"};
Flag<Bytes> min_heap{"MinHeapSize", 0_B, "Least"};
Flag<bool> use_zgc{"UseZGC", false, "ZGC"};
Flag<std::string> mode{"Mode", "fast", {"fast", "small"}, "Mode"};

const FlagCheck heap_check{[](Problems& problems) {
  max_heap.set_default(1_GiB);
  if (*min_heap > *max_heap) problems.errors.emplace_back("-Xms is above -Xmx");
}};

std::vector<std::string> errors_of(const std::vector<std::string_view>& arguments) {
  VmOptions options;
  for (const std::string_view argument : arguments)
    if (!options.consume(argument)) options.reject_unknown(argument);
  Problems problems = options.problems();
  run_flag_checks(problems);
  return problems.errors;
}

}  // namespace

TEST_CASE("bytes round, scale and never go negative") {
  CHECK((3_MiB).rounded_up(2_MiB) == 4_MiB);
  CHECK((4_MiB).rounded_up(2_MiB) == 4_MiB);
  CHECK((3_MiB).rounded_down(2_MiB) == 2_MiB);
  CHECK((1_GiB).scaled(0.25) == 256_MiB);
  CHECK(1_KiB - 1_MiB == 0_B);
}

TEST_CASE("sizes are read and written with suffixes") {
  for (const std::string_view text : {"0", "1023", "1k", "1536m", "8g", "2048t"})
    CHECK(size_text(parse_size(text).value_or(1_B)) == text);
  CHECK(parse_size("2G") == 2_GiB);
  for (const std::string_view text : {"", "m", "-1", "1.5g", "1gb", " 1", "99999999999t"})
    CHECK_FALSE(parse_size(text));
}

TEST_CASE("flags take each form of value, and the last one wins") {
  const FreshFlags fresh;
  CHECK_FALSE(verify.is_set());
  CHECK(errors_of({"-XX:-VerifyThings", "-XX:+VerifyThings", "-XX:Share=-0.25", "-XX:Mode=small", "-Xmx1g", "-Xmx2g",
                   "-Xms64m", "-Xss2m"})
            .empty());
  CHECK(*verify);
  CHECK(verify.is_set());
  CHECK(*ratio == -0.25);
  CHECK(*mode == "small");
  CHECK(*max_heap == 2_GiB);
  CHECK(*initial_heap == 64_MiB);
  CHECK(*min_heap == 64_MiB);
  CHECK(*stack_size == 2048);

  FreshFlags::reset_all();
  CHECK(*mode == "fast");
  CHECK_FALSE(mode.is_set());
}

TEST_CASE("a bad argument is quoted, with the way to mend it") {
  const auto [argument, advice] = GENERATE(table<std::string, std::string>({
      {"-XX:+verifythngs", "Did you mean 'VerifyThings'?"},
      {"-XX:VerifyThings=true", "write -XX:+VerifyThings or -XX:-VerifyThings"},
      {"-XX:+Ratio", "write -XX:Ratio=<double>"},
      {"-XX:Ratio", "write -XX:Ratio=<double>"},
      {"-XX:Ratio=nan", "expected a number"},
      {"-XX:Ratio=2", "from -1 to 1"},
      {"-XX:Mode=smal", "Did you mean 'small'?"},
      {"-XX:ThreadStackSize=1.5", "expected a whole number"},
      {"-XX:", "unknown flag"},
      {"-Xmx", "expected a size"},
      {"-Xmx1k", "from 2m to 1t"},
      {"-Xmslots", "expected a size"},
      {"-Xss1k", "from 64 to"},
      {"-Xlgo", "unknown option"},
      {"-XX:+UseG1GC", "G1 is not modelled"},
      {"-XX:G1HeapRegionSize=4m", "G1 is not modelled"},
      {"-Xmn64m", "generations of fixed size"},
      {"-XX:+HeapDumpBeforeFullGC", "when memory runs out"},
      {"-XX:+UseStringDeduplication", "never deduplicated"},
      {"-XX:MaxInlineLevel=3", "HotSpot's compilers"},
      {"-XX:StartFlightRecording:filename=x", "Flight Recorder"},
      {"-XX:ParallelGCThreads=many", "expected a whole number"},
      {"-XX:UseCompressedOops=false", "write -XX:+UseCompressedOops"},
      {"-XX:+ParalelRefProcEnabled", "Did you mean 'ParallelRefProcEnabled'?"},
      {"-XX:+UseBiasedLocking", "java has dropped this flag"},
      {"-XX:+BrewCoffee", "unknown flag. --help"},
      {"-XX:+UseShenandoahGC", "closest is -XX:+UseZGC"},
      {"-Xlog:gc+phsaes", "Did you mean 'phases'?"},
      {"-Xlog:gc=dbug", "Did you mean 'debug'?"},
      {"-Xlog:gc::uptme", "Did you mean 'uptime'?"},
      {"-Xlog:gc:file=", "needs a file name"},
      {"-Xlog:gc:file=\"a", "quote"},
      {"-Xlog:gc:a.log::filesize=big", "needs a number"},
  }));
  const FreshFlags fresh;
  const auto errors = errors_of({argument});
  REQUIRE(errors.size() == 1);
  CHECK_THAT(errors[0], Catch::StartsWith(argument + ": ") && Contains(advice));
}

TEST_CASE("a flood of wrong options gets twenty messages") {
  const FreshFlags fresh;
  std::vector<std::string> wrong;
  for (int number = 0; number < 2000; ++number) wrong.push_back("-XX:+NoSuchThing" + std::to_string(number));
  CHECK(errors_of({wrong.begin(), wrong.end()}).size() == 20);
  CHECK(errors_of(std::vector<std::string_view>(50'000, "-XX:Ratio=9")).size() == 20);
}

TEST_CASE("all errors are reported together, those between flags too") {
  const FreshFlags fresh;
  CHECK(errors_of({"-XX:+Nonsense", "-XX:Ratio=9", "-Xms2g"}).size() == 3);
}

TEST_CASE("HotSpot's flags are accepted, warned of or refused, by their last value and in any order") {
  const auto [arguments, warnings, errors] = GENERATE(table<std::vector<std::string_view>, std::size_t, std::size_t>({
      {{"-server", "-Xshare:off", "-XX:+UnlockDiagnosticVMOptions", "-XX:+ZGenerational", "-XX:-UseG1GC"}, 0, 0},
      {{"-XX:+ParallelRefProcEnabled", "-XX:ParallelGCThreads=8", "-XX:MaxInlineLevel=15", "-XX:TLABSize=256k"}, 0, 0},
      {{"-XX:+UseLargePages", "-XX:-UseLargePages"}, 0, 0},
      {{"-XX:-UseLargePages", "-XX:+UseLargePages"}, 0, 1},
      {{"-XX:MaxGCPauseMillis=20", "-Xmn1g", "-XX:+UseCompressedOops", "-XX:+UseZGC"}, 0, 0},
      {{"-XX:MaxGCPauseMillis=20", "-Xmn1g", "-XX:+UseCompressedOops"}, 1, 2},
      {{"-XX:+UseZGC", "-XX:StringTableSize=1000003", "-XX:-UseTLAB"}, 1, 1},
      {{"-XX:+UseBiasedLocking", "-XX:Nonsense=1", "-XX:+IgnoreUnrecognizedVMOptions"}, 0, 0},
      {{"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseG1GC", "-XX:Ratio=9"}, 0, 2},
  }));
  CAPTURE(arguments);
  const FreshFlags fresh;
  VmOptions options;
  for (const std::string_view argument : arguments) REQUIRE(options.consume(argument));
  CHECK(options.problems().warnings.size() == warnings);
  CHECK(options.problems().errors.size() == errors);
}

TEST_CASE("the launcher's options are left to it") {
  for (const std::string_view argument : {"-cp", "-Xint", "-Dx=y", "Main", ""})
    CHECK_FALSE(VmOptions{}.consume(argument));
}

TEST_CASE("listings come from the table") {
  const FreshFlags fresh;
  errors_of({"-XX:Mode=small"});
  CHECK_THAT(flags_help(), Contains("-XX:Mode=<string>  (default fast; fast, small)") && Contains("Also called Share"));
  CHECK_THAT(flags_markdown(), Contains("| `-XX:Ratio=<double>` | 0.5 | -1 to 1 | A share \\| of \\*things\\*"));
  CHECK_THAT(flags_final(), Catch::Matches(R"([^]*MaxHeapSize += 1073741824 +\{product\} \{ergonomic\}[^]*)"));
  CHECK_THAT(flags_final(), Catch::Matches(R"([^]*Mode += small +\{product\} \{command line\}[^]*)"));
}

TEST_CASE("memory is aligned, costs nothing until touched, and comes back as zeros") {
  constexpr Bytes kSize = 32_MiB;
  auto* start = static_cast<char*>(map_zeroed_memory(kSize, 2_MiB));
  REQUIRE(start != nullptr);
  CHECK(reinterpret_cast<std::uintptr_t>(start) % (2_MiB).count() == 0);

  start[0] = 7;
  const Bytes untouched = resident_memory();
  pretouch_memory(start, kSize);
  const Bytes touched = resident_memory();
  CHECK(touched - untouched > kSize / 2);
  CHECK(start[0] == 7);

  discard_memory(start, kSize);
  CHECK(touched - resident_memory() > kSize / 2);
  CHECK(static_cast<int>(start[0]) == 0);
  release_memory(start, kSize);
}

TEMPLATE_TEST_CASE("the remainder of reals is the C library's, bit for bit", "", float, double) {
  using Limits = std::numeric_limits<TestType>;
  std::mt19937_64 random;
  const auto scaled = [&](int least, int most) {
    return std::ldexp(std::uniform_real_distribution<TestType>(-1, 1)(random),
                      std::uniform_int_distribution(least, most)(random));
  };
  int wrong = 0;
  const auto compare = [&](TestType a, TestType b) {
    const TestType ours = real_remainder(a, b);
    const TestType theirs = std::fmod(a, b);
    wrong += std::isnan(theirs) ? !std::isnan(ours) : ours != theirs || std::signbit(ours) != std::signbit(theirs);
  };
  for (int i = 0; i < 100'000; ++i) {
    const TestType divisor = scaled(Limits::min_exponent - Limits::digits, Limits::max_exponent);
    const TestType multiple = divisor * std::trunc(scaled(0, 60));
    for (const TestType dividend : {multiple, std::nextafter(multiple, TestType{0}), divisor * scaled(-3, 60)})
      compare(dividend, divisor);
  }
  const TestType edges[] = {0, -0.0, 3, Limits::denorm_min(), Limits::max(), -Limits::infinity(), Limits::quiet_NaN()};
  for (const TestType a : edges)
    for (const TestType b : edges) compare(a, b);
  CHECK(wrong == 0);
}

TEST_CASE("an impossible reservation fails without harm") {
  CHECK(map_zeroed_memory(Bytes{std::size_t{1} << 62}) == nullptr);
}

TEST_CASE("the process's CPU time includes that of its threads") {
  const Seconds before = process_cpu_time();
  std::thread([] {
    while (thread_cpu_time() < 5ms) std::this_thread::yield();
  }).join();
  CHECK(process_cpu_time() - before >= 5ms);
  CHECK(uptime() >= 5ms);
}

TEST_CASE("the processor count can be overridden") {
  const FreshFlags fresh;
  CHECK(processor_count() >= 1);
  errors_of({"-XX:ActiveProcessorCount=37"});
  CHECK(processor_count() == 37);
}
