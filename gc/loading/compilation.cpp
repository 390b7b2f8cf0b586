#include "gc/loading/compilation.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "support/fatal.h"
#include "support/files.h"
#include "support/log.h"
#include "support/text.h"

namespace gc {
namespace {

namespace fs = std::filesystem;

const support::Log compile_log{"gc", "init"};

constexpr std::size_t kLargestSource = 16 << 20;

/// Hidden symbols, because a copy of a built-in collector has the same names as the original in the VM.
constexpr std::array kCompilerOptions{"-std=c++20",
                                      "-O2",
                                      "-g",
                                      "-Wall",
                                      "-fPIC",
                                      "-shared",
                                      "-fvisibility=hidden",
                                      "-fno-strict-aliasing",
                                      "-fno-omit-frame-pointer"};

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string hash_of(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>{}(text)); }

fs::path cache_folder() {
  if (!variable("XDG_CACHE_HOME").empty()) return fs::path(variable("XDG_CACHE_HOME")) / "minivm/collectors";
  if (!variable("HOME").empty()) return fs::path(variable("HOME")) / ".cache/minivm/collectors";
  throw fs::filesystem_error("neither XDG_CACHE_HOME nor HOME is set",
                             std::make_error_code(std::errc::invalid_argument));
}

/// The files in a rule of Make's, as a compiler writes it with the target `x`.
std::vector<std::string> prerequisites_in(std::string_view rule) {
  std::vector<std::string> files(1);
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++i];
    } else if (pair == "\\\n" || rule[i] == ' ' || rule[i] == '\n') {
      if (!files.back().empty()) files.emplace_back();
    } else {
      files.back() += rule[i];
    }
  }
  if (files.back().empty()) files.pop_back();
  return files;
}

/// Where the library is, or will be, for what the files of that rule hold now.
fs::path library_for(const fs::path& entry, std::string_view rule) {
  std::string contents;
  for (const std::string& file : prerequisites_in(rule)) contents += hash_of(support::read_file(file).value_or(""));
  return entry.string() + '-' + hash_of(contents) + ".so";
}

/// Each edit leaves a library behind.
void remove_old_files(const fs::path& cache) {
  const auto oldest_kept = fs::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code removed_by_another;
  for (const fs::directory_entry& file : fs::directory_iterator(cache))
    if (file.last_write_time(removed_by_another) < oldest_kept) fs::remove(file, removed_by_another);
}

/// Returns whether it succeeded.
bool run_compiler(std::vector<std::string> arguments) {
  std::vector<std::string_view> compilers{"clang++-19", "clang++", "g++", "c++"};
  if (!variable("CXX").empty()) compilers = {variable("CXX")};
  arguments.insert(arguments.begin(), kCompilerOptions.begin(), kCompilerOptions.end());
  for (const std::string_view name : compilers) {
    std::string compiler(name);
    std::vector<char*> argv{compiler.data()};
    for (std::string& argument : arguments) argv.push_back(argument.data());
    argv.push_back(nullptr);
    pid_t child = 0;
    if (posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ) != 0) continue;
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
  }
  support::give_up(
      fmt::format("a collector in a file needs a C++20 compiler, and there is no {} on the PATH. Install one, as with "
                  "`sudo apt install clang-19`, or name yours in CXX",
                  support::join(compilers, " or ")));
}

fs::path compile_unless_cached(const std::string& given, const fs::path& source, std::string_view text) {
  const fs::path vm = support::own_executable();
  const fs::path headers = vm.parent_path().parent_path() / "lib/kit";
  const std::string key = fmt::format("{}\n{}\n{} {}\n{}\n{}", source.string(), vm.string(), fs::file_size(vm),
                                      fs::last_write_time(vm).time_since_epoch().count(), variable("CXX"), text);
  const fs::path entry = cache_folder() / (source.stem().string() + '-' + hash_of(key));
  const std::string rule_path = entry.string() + ".d";
  if (const std::optional<std::string> rule = support::read_file(rule_path)) {
    if (fs::path library = library_for(entry, *rule); fs::exists(library)) return library;
  }

  // Under names of their own until they are whole, since a sweep starts many VMs at once.
  fs::create_directories(entry.parent_path());
  remove_old_files(entry.parent_path());
  const std::string draft = fmt::format("{}.{}.{}", entry.string(), gethostid(), getpid());
  const auto started = fs::file_time_type::clock::now();
  compile_log.info("Compiling {}", given);
  const bool has_compiled =
      run_compiler({"-I", headers, "-MMD", "-MT", "x", "-MF", draft + ".d", "-o", draft + ".so", "-x", "c++", source});
  if (!has_compiled) {
    fs::remove(draft + ".d");
    support::give_up(fmt::format("-XX:Collector={} does not compile", given));
  }
  const std::string rule = support::read_file(draft + ".d").value_or("");
  const auto is_newer = [&](const std::string& file) {
    const auto saved = fs::last_write_time(file);
    return saved >= started && saved <= fs::file_time_type::clock::now();
  };
  // If a file was saved again meanwhile, the library may be of either version, and no later run may find it.
  if (support::read_file(source) != text || std::ranges::any_of(prerequisites_in(rule), is_newer)) return draft + ".so";
  fs::path library = library_for(entry, rule);
  fs::rename(draft + ".so", library);
  fs::rename(draft + ".d", rule_path);
  return library;
}

}  // namespace

std::string compiled_collector(const std::string& source) try {
  const std::optional<std::string> text = support::read_file(source, kLargestSource + 1);
  if (!text) support::give_up(fmt::format("-XX:Collector={}: {}", source, std::strerror(errno)));
  if (text->size() > kLargestSource) support::give_up(fmt::format("-XX:Collector={}: it is over 16 MiB", source));
  return compile_unless_cached(source, fs::absolute(source), *text);
} catch (const fs::filesystem_error& error) {
  support::give_up(
      fmt::format("-XX:Collector={} cannot be cached: {}. XDG_CACHE_HOME names another place", source, error.what()));
}

}  // namespace gc
