#include "runtime/attach/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/diagnostics/thread_dump.h"
#include "runtime/heap_dump/heap_dump.h"
#include "support/flag_listing.h"
#include "support/process_id.h"
#include "support/text.h"
#include "support/version.h"
#include "vm/classes/unloading.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using Arguments = Command::Arguments;

Collect collect_unless_all(const Arguments& arguments) {
  return arguments.contains("-all") ? Collect::no : Collect::first;
}

std::string print_histogram(vm::Thread& thread, const Arguments& arguments) {
  return class_histogram(thread, collect_unless_all(arguments));
}

std::string write_dump(vm::Thread& thread, const Arguments& arguments) {
  const std::string path = support::with_process_id(arguments.at("filename"));
  return fmt::format("Dumping heap to {} ...\n{}\n", path, dump_heap(thread, path, collect_unless_all(arguments)));
}

std::string print_heap_info(vm::Thread& /*thread*/, const Arguments& /*arguments*/) {
  const gc::HeapUsage usage = vm::heap().usage();
  std::string text = describe_heap_usage(usage);
  if (usage.has_generations)
    text += fmt::format(" Young generation: used {}K\n Old generation: used {}K\n", (usage.used - usage.old_used) >> 10,
                        usage.old_used >> 10);
  return text + fmt::format("Metaspace: used {}K\n", vm::class_counts().metadata_bytes >> 10);
}

std::string run_collection(vm::Thread& thread, const Arguments& /*arguments*/) {
  vm::heap().collect_for_tool(thread);
  return "";
}

std::string print_threads(vm::Thread& thread, const Arguments& arguments) {
  return thread_dump(thread, arguments.contains("-l"));
}

std::string print_flags(vm::Thread& /*thread*/, const Arguments& arguments) {
  return arguments.contains("-all") ? support::flags_final() : support::flags_in_a_line();
}

std::string print_versions(vm::Thread& /*thread*/, const Arguments& /*arguments*/) {
  return fmt::format("minivm version {}\nJDK {}\n", support::vm_version(), support::jdk_version);
}

std::string describe_command(const Command& command) {
  std::string syntax;
  std::string details;
  for (const Command::Parameter& each : command.parameters) {
    std::string form = each.is_option() ? std::string(each.name) : fmt::format("<{}>", each.name);
    if (each.type == "INT") form += "=N";
    syntax += each.is_mandatory ? " " + form : " [" + form + "]";
    details += fmt::format("\t{} : {}\n", each.name, each.description);
  }
  return fmt::format("{0}\n{1}\n\nImpact: {2}\n\nSyntax: {0}{3}\n{4}", command.name, command.description,
                     command.impact, syntax, details);
}

std::string print_help(vm::Thread& /*thread*/, const Arguments& arguments) {
  if (arguments.contains("command name")) return describe_command(find_command(arguments.at("command name")));
  std::string text = "The following commands are available:\n";
  for (const Command& command : diagnostic_commands())
    text += arguments.contains("-all") ? describe_command(command) + "\n" : fmt::format("{}\n", command.name);
  return text + "\nFor more about one of them, use 'help <command>'.\n";
}

/// At blanks, but for those between quotes.
std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (const char c : line) {
    if (!quote && std::string_view(" \t\r\n").find(c) != std::string_view::npos) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? 0 : c;
    } else {
      words.back() += c;
    }
  }
  if (quote) throw std::runtime_error(fmt::format("the quote {} is never closed", quote));
  return words;
}

void read_argument(const Command& command, const std::string& word, Arguments& arguments) {
  const std::string name = word.substr(0, word.find('='));
  const auto parameter = std::ranges::find_if(command.parameters, [&](const Command::Parameter& each) {
    return word.starts_with('-') ? each.name == name : !each.is_option() && !arguments.contains(each.name);
  });
  if (parameter == command.parameters.end())
    throw std::runtime_error(fmt::format("minivm's {0} does not take '{1}'. See 'help {0}'", command.name, word));

  const std::string value = name == parameter->name && name != word ? word.substr(name.size() + 1) : word;
  if (parameter->type == "BOOLEAN" && value == "false") return;
  if (parameter->type == "BOOLEAN" && value != "true" && word != name)
    throw std::runtime_error(fmt::format("{} is true or false, not '{}'", name, value));
  arguments[parameter->name] = value;
}

}  // namespace

std::span<const Command> diagnostic_commands() {
  constexpr std::string_view kWalks = "High: collects, and then pauses the program while it walks the heap";
  constexpr Command::Parameter kAll{"-all", "BOOLEAN", "Do not collect first"};
  constexpr Command::Parameter kParallel{"-parallel", "INT", "Ignored: one thread does the work"};
  static const Command commands[] = {
      {"GC.class_histogram", "Counts the objects of each class", kWalks, {kAll, kParallel}, print_histogram},
      {"GC.heap_dump",
       "Writes the heap in HPROF format",
       kWalks,
       {kAll, kParallel, {"filename", "STRING", "A file that does not exist yet; %p is the process id", true}},
       write_dump},
      {"GC.heap_info", "Prints how full the heap is", "Low", {}, print_heap_info},
      {"GC.run", "Collects the whole heap", "Medium: as System.gc()", {}, run_collection},
      {"Thread.print",
       "Prints each thread's stack and locks",
       "Medium: stops one thread at a time",
       {{"-l", "BOOLEAN", "Also search the heap for the locks of java.util.concurrent"},
        {"-e", "BOOLEAN", "Ignored: allocated bytes are always printed"}},
       print_threads},
      {"VM.flags",
       "Prints the flags that differ from their defaults",
       "Low",
       {{"-all", "BOOLEAN", "Print every flag"}},
       print_flags},
      {"VM.version", "Prints the versions of the VM and the class library", "Low", {}, print_versions},
      {"help",
       "Lists the commands, or describes one",
       "Low",
       {{"-all", "BOOLEAN", "Describe them all"}, {"command name", "STRING", "The one to describe"}},
       print_help},
  };
  return commands;
}

const Command& find_command(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Command& command : diagnostic_commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw std::runtime_error(
      fmt::format("minivm has no diagnostic command '{}'. It has {}", name, support::join(names, ", ")));
}

std::string run_command(vm::Thread& thread, std::string_view line) {
  const std::vector<std::string> words = split_words(line);
  const Command& command = find_command(words.empty() ? "help" : words.front());
  Arguments arguments;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "-h" || words[i] == "-help" || words[i] == "--help") return describe_command(command);
    read_argument(command, words[i], arguments);
  }
  for (const Command::Parameter& each : command.parameters)
    if (each.is_mandatory && !arguments.contains(each.name))
      throw std::runtime_error(fmt::format("{} needs a {}", command.name, each.name));
  return command.run(thread, arguments);
}

}  // namespace runtime
