#include "runtime/attach/operations.h"

#include <fmt/core.h>

#include <stdexcept>

#include "runtime/attach/commands.h"
#include "runtime/heap_dump/heap_dump.h"

namespace runtime {
namespace {

std::string perform(vm::Thread& thread, const AttachRequest& request) {
  const auto& [first, second, third] = request.arguments;
  if (request.operation == "getversion") return "1";
  if (request.operation == "jcmd") return run_command(thread, first);
  if (request.operation == "threaddump") return run_command(thread, "Thread.print " + first);
  if (request.operation == "inspectheap") {
    if (!second.empty()) throw std::runtime_error("minivm writes no histogram to a file. Redirect the tool's output");
    return class_histogram(thread, first == "-all" ? Collect::no : Collect::first);
  }
  if (request.operation == "dumpheap") {
    if (!third.empty()) throw std::runtime_error("minivm does not compress heap dumps");
    return fmt::format("Dumping heap to {} ...\n{}\n", first,
                       dump_heap(thread, first, second == "-all" ? Collect::no : Collect::first));
  }
  if (request.operation == "load") throw std::runtime_error("agents are not supported by minivm");
  throw std::runtime_error(fmt::format("the attach operation '{}' is not supported by minivm", request.operation));
}

}  // namespace

std::string answer(const AttachRequest& request) {
  constexpr std::string_view kWrongVersion = "101\n";
  if (request.version != "1") return std::string(kWrongVersion);
  vm::Thread& thread = vm::Thread::attach("Attach Listener");
  std::string reply;
  try {
    reply = "0\n" + perform(thread, request);
  } catch (const std::runtime_error& error) {
    reply = refusal(error.what());
  }
  thread.detach();
  return reply;
}

std::string refusal(std::string_view message) { return fmt::format("-1\n{}\n", message); }

}  // namespace runtime
