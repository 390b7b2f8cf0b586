#include "lab/sweep/sources.h"

#include <unistd.h>
#include <zip.h>

#include <set>

#include "support/text.h"

namespace lab {
namespace {

using Kind = Source::Kind;

/// A folder such as `.` may be a whole home directory.
constexpr std::size_t kMostEntries = 20'000;
constexpr std::size_t kLargestManifest = 1 << 20;
constexpr const char* kOptionVariables[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
constexpr std::string_view kClassPathOptions[] = {"-cp", "-classpath", "--class-path", "-Djava.class.path"};
constexpr std::string_view kModulePathOptions[] = {"-p", "--module-path", "--upgrade-module-path", "--patch-module"};

bool is_among(std::string_view word, const auto& words) { return std::ranges::count(words, word) != 0; }

std::string normal(const fs::path& path) {
  const fs::path plain = path.lexically_normal();
  return plain.empty() ? "." : plain.has_filename() || plain == "/" ? plain : plain.parent_path();
}

bool is_under(const fs::path& name, const fs::path& folder) {
  const fs::path inside = name.lexically_relative(folder);
  return !inside.empty() && *inside.begin() != "..";
}

bool may_be_package(const fs::path& folder) {
  return folder.filename().string().find_first_of(".- ") == std::string::npos;
}

fs::path found_on_path(const std::string& program) {
  const char* folders = std::getenv("PATH");
  if (folders && program.find('/') == program.npos)
    for (const std::string_view folder : support::split(folders, ':'))
      if (const fs::path path = fs::path(folder) / program; access(path.c_str(), X_OK) == 0) return path;
  return program;
}

/// What a jar's manifest adds to the class path.
Words class_path_in(const fs::path& jar) {
  const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(jar.c_str(), ZIP_RDONLY, nullptr), zip_discard);
  zip_file_t* file = archive ? zip_fopen(archive.get(), "META-INF/MANIFEST.MF", ZIP_FL_NOCASE) : nullptr;
  if (!file) return {};
  std::string manifest(kLargestManifest, '\0');
  manifest.resize(std::max<zip_int64_t>(0, zip_fread(file, manifest.data(), manifest.size())));
  zip_fclose(file);

  constexpr std::string_view kLabel = "\nClass-Path: ";
  std::erase(manifest, '\r');
  for (std::size_t at = 0; (at = manifest.find("\n ", at)) != manifest.npos;) manifest.erase(at, 2);
  const std::size_t label = manifest.find(kLabel);
  if (label == manifest.npos) return {};
  const std::size_t start = label + kLabel.size();
  Words entries;
  for (const std::string_view entry :
       support::split(std::string_view(manifest).substr(start, manifest.find('\n', start) - start), ' '))
    if (!entry.empty()) entries.emplace_back(entry);
  return entries;
}

class Finder {
public:
  explicit Finder(fs::path directory) : directory_(std::move(directory)) {}

  void add_simulation(const Words& command) {
    add(Kind::installed, command.front());
    for (auto word = command.begin(); word != command.end(); ++word) {
      const std::string option = word->substr(0, word->find('='));
      if (option != "--workload" && option != "--trace") {
        add_flag(*word);
      } else if (option != *word || word + 1 != command.end()) {
        const std::string name = option != *word ? word->substr(option.size() + 1) : *++word;
        const bool is_shipped = option == "--workload" && is_among(name, shipped_names("workloads"));
        add(is_shipped ? Kind::installed : Kind::file, is_shipped ? shipped_or_own("workloads", name) : fs::path(name));
      }
    }
  }

  void add_run(const Words& command) {
    add_vm(command.front());
    Words arguments;
    for (const char* name : kOptionVariables)
      if (const char* value = variable(name)) add_words(value, arguments);
    for (auto word = command.begin() + 1; word != command.end(); ++word) {
      const bool is_argument_file = word->starts_with('@') && program_in(arguments) == arguments.end();
      is_argument_file ? add_argument_file(word->substr(1), arguments) : arguments.push_back(*word);
    }
    const auto program = program_in(arguments);
    add_options({arguments.cbegin(), program});
    add_program({program, arguments.cend()});
  }

  std::vector<Source> take() && { return {sources_.begin(), sources_.end()}; }

private:
  /// False if it was known.
  bool add(Kind kind, const fs::path& path) { return sources_.insert({kind, normal(path)}).second; }

  const char* variable(const char* name) {
    sources_.insert({Kind::variable, fmt::format("${}", name)});
    return std::getenv(name);
  }

  void add_vm(const std::string& vm) {
    add(Kind::installed, found_on_path(vm));
    const fs::path home = home_of(vm);
    fs::path jdk = home;
    if (std::error_code missing; fs::exists(home / "lib/minivm.jar", missing)) {
      for (const char* library : {"minivm.jar", "libminivm-jit.so"}) add(Kind::installed, home / "lib" / library);
      const char* chosen = std::getenv("MINIVM_JDK");
      if ((chosen && *chosen) || !fs::exists(home / "lib/modules", missing)) jdk = stock_jdk();
    } else {
      add(Kind::installed, home / "lib/server/libjvm.so");
    }
    for (const char* library : {"modules", "libjava.so", "libjimage.so", "libnet.so", "libnio.so", "libzip.so"})
      add(Kind::installed, jdk / "lib" / library);
  }

  static void add_words(std::string_view text, Words& arguments) try {
    std::ranges::move(split_words(text), std::back_inserter(arguments));
  } catch (const Error&) {
    // The VM will say what is wrong with it.
  }

  void add_argument_file(const std::string& name, Words& arguments) {
    add(Kind::file, name);
    const std::string text = support::read_file(directory_ / name).value_or("");
    for (const std::string_view line : support::split(text, '\n')) add_words(line.substr(0, line.find('#')), arguments);
  }

  void add_options(std::span<const std::string> words) {
    for (auto word = words.begin(); word != words.end(); ++word) {
      const std::string option = word->substr(0, word->find('='));
      const bool is_class_path = is_among(option, kClassPathOptions);
      if (!is_class_path && !is_among(option, kModulePathOptions)) {
        add_flag(*word);
      } else if (option != *word || word + 1 != words.end()) {
        const std::string value = option != *word ? word->substr(option.size() + 1) : *++word;
        has_class_path_ |= is_class_path;
        add_search_path(option == "--patch-module" ? value.substr(value.find('=') + 1) : value, !is_class_path);
      }
    }
  }

  void add_flag(const std::string& word) {
    const std::string option = word.substr(0, word.find('='));
    const std::string value = option != word ? word.substr(option.size() + 1) : "";
    if (option == "-XX:Collector" && support::has_ending(value, ".cpp")) {
      sources_.insert({Kind::collector, normal(value), value});
      add_cpp_file(value);
    }
    if (word.starts_with("-XX:") &&
        (support::has_ending(value, ".lua") || option == "-XX:Flags" || option == "-XX:VMOptionsFile"))
      add(Kind::file, value);
    if (word.starts_with("-javaagent:") || word.starts_with("-agentpath:"))
      add(Kind::file, option.substr(option.find(':') + 1));
    if (word.starts_with("-Xbootclasspath/a:")) add_search_path(word.substr(word.find(':') + 1), false);
    if (word.starts_with("-D")) add_data(value);
  }

  void add_cpp_file(const fs::path& name) {
    constexpr std::string_view kInclude = "#include \"";
    if (!add(Kind::file, name)) return;
    const std::string text = support::read_file(directory_ / name).value_or("");
    for (std::size_t at = 0; (at = text.find(kInclude, at)) != text.npos;) {
      at += kInclude.size();
      const fs::path included = name.parent_path() / text.substr(at, text.find('"', at) - at);
      if (std::error_code missing; fs::is_regular_file(directory_ / included, missing)) add_cpp_file(included);
    }
  }

  void add_search_path(std::string_view list, bool is_of_modules) {
    for (const fs::path entry : support::split(list, ':')) {
      if (entry.filename() != "*") add_classes(entry);
      if (entry.filename() != "*" && !is_of_modules) continue;
      const Source jars{Kind::jars, normal(is_of_modules ? entry : entry.parent_path())};
      sources_.insert(jars);
      for (const std::string& jar : jars.files(directory_)) add_classes(jar);
    }
  }

  void add_classes(const fs::path& entry) {
    if (std::error_code missing; fs::is_directory(directory_ / entry, missing)) {
      add(Kind::classes, entry);
      add_data(entry);
    } else if (add(Kind::file, entry)) {
      for (const std::string& other : class_path_in(directory_ / entry)) add_classes(entry.parent_path() / other);
    }
  }

  void add_program(std::span<const std::string> words) {
    if (words.empty()) return;
    if (words[0] == "-jar" && words.size() > 1) {
      add_classes(words[1]);
    } else if (!words[0].starts_with('-')) {
      const bool is_source = words[0].ends_with(".java");
      if (is_source) add(Kind::file, words[0]);
      if (is_source) add(Kind::java_files, fs::path(words[0]).parent_path());
      const char* class_path = has_class_path_ ? nullptr : variable("CLASSPATH");
      if (!has_class_path_) add_search_path(class_path ? class_path : ".", false);
    }
    for (const std::string& word : words.subspan(words[0] == "-jar" && words.size() > 1 ? 2 : 1))
      add_data(word.starts_with('-') ? word.substr(word.find('=') + 1) : word);
  }

  /// Not a folder that is shared with others, such as /tmp, or that holds the working directory.
  void add_data(const fs::path& name) {
    std::error_code missing;
    const fs::path path = fs::weakly_canonical(directory_ / name, missing);
    const fs::file_status status = fs::status(path, missing);
    const bool is_shared =
        fs::is_directory(status) && (status.permissions() & fs::perms::sticky_bit) != fs::perms::none;
    if (!name.empty() && !is_shared && !is_under(directory_, path)) add(Kind::data, name);
  }

  fs::path directory_;
  std::set<Source> sources_;
  bool has_class_path_ = false;
};

}  // namespace

bool Source::covers(const fs::path& name) const {
  switch (kind) {
    case Kind::jars: return normal(name.parent_path()) == path && support::has_ending(name.native(), ".jar");
    case Kind::classes: return name.extension() == ".class" && is_under(name, path);
    case Kind::java_files: return name.extension() == ".java" && is_under(name, path);
    case Kind::data: return is_under(name, path);
    default: return name == path;
  }
}

std::vector<std::string> Source::files(const fs::path& directory) const {
  std::error_code unreadable;
  if (kind == Kind::variable) return std::getenv(&path[1]) ? std::vector{path} : std::vector<std::string>{};
  const fs::path root = directory / path;
  if (fs::is_regular_file(root, unreadable) && covers(path)) return {path};
  if (kind == Kind::installed || kind == Kind::file || kind == Kind::collector ||
      fs::exists(root / kPlanFile, unreadable))
    return {};

  std::vector<std::string> names;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, unreadable), end;
       !unreadable && entry != end; entry.increment(unreadable)) {
    if (++entries == kMostEntries && (kind == Kind::data || !minds_new_files())) {
      static std::set<fs::path> mentioned;
      if (mentioned.insert(root).second)
        fmt::print(stderr, "minivm-lab: warning: {} holds over {} files, so changes in it will not be noticed\n", path,
                   kMostEntries);
      return {};
    }
    std::error_code gone;
    const std::string name = normal(path / entry->path().lexically_relative(root));
    if (entry->is_regular_file(gone) && covers(name)) names.push_back(name);
    if (entry->is_directory(gone) && (kind == Kind::jars || fs::exists(entry->path() / kPlanFile, gone) ||
                                      (!minds_new_files() && !may_be_package(entry->path()))))
      entry.disable_recursion_pending();
  }
  return names;
}

std::vector<Source> sources_of(const Plan& plan, const Job& job) {
  Finder finder(plan.working_directory);
  const Words command = plan.command(job, {}, 0);
  plan.method.is_simulated ? finder.add_simulation(command) : finder.add_run(command);
  return std::move(finder).take();
}

Words users_files(const Plan& plan, bool has_data) {
  std::set<Source> sources;
  for (std::size_t number = 0; number < plan.job_count() / plan.runs; ++number)
    for (const Source& source : sources_of(plan, plan.job(number))) sources.insert(source);
  const auto is_wanted = [&](const Source& source) {
    if (source.kind == Kind::data) return has_data || sources.contains({Kind::classes, source.path});
    return source.kind != Kind::installed && source.kind != Kind::variable;
  };
  Words names;
  for (const auto& [name, hash] : *plan.inputs)
    if (std::ranges::any_of(sources, [&](const Source& source) { return is_wanted(source) && source.covers(name); }))
      names.push_back(name);
  return names;
}

fs::path home_of(const std::string& vm) {
  std::error_code missing;
  return fs::weakly_canonical(found_on_path(vm), missing).parent_path().parent_path();
}

}  // namespace lab
