#include "vm/compilation/compiler_thread.h"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <thread>

#include "support/files.h"
#include "support/log.h"
#include "support/os_cpu.h"
#include "vm/classes/unloading.h"
#include "vm/compilation/flags.h"
#include "vm/compilation/history.h"
#include "vm/threads/thread.h"

namespace vm {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

const support::Log jit_log{"jit"};
const Clock::time_point start_time = Clock::now();

constexpr Milliseconds kPatience{100};

struct Request {
  MethodCode* code;
  gc::Slot* pin;
  std::optional<std::uint32_t> loop;
  Clock::time_point time;
  std::int64_t heat;
  bool* is_done;  ///< of a requester that waits

  /// How fast the method has been running while it waits.
  double urgency(Clock::time_point now) const {
    return static_cast<double>(demand_for(*code) - heat + 1) / (Milliseconds(now - time).count() + 1);
  }

  /// As happens once its callers have inlined it. Compiling it would only take a core from the program.
  bool has_gone_cold() const { return !is_done && Clock::now() - time > kPatience && demand_for(*code) == heat; }
};

Compiler* load_compiler() {
  const auto path = support::own_executable().parent_path() / "../lib/libminivm-jit.so";
  void* library = dlopen(path.c_str(), RTLD_NOW);
  void* create = library ? dlsym(library, "minivm_create_compiler") : nullptr;
  if (create) return reinterpret_cast<decltype(&minivm_create_compiler)>(create)();
  jit_log.warning("Nothing will be optimised, because the compiler did not load: {}", dlerror());
  return nullptr;
}

class CompilerThread {
public:
  CompilerThread() {
    std::thread([this] { run(); }).detach();
  }

  /// The caller is stopped.
  void submit(Request request) {
    std::unique_lock lock(mutex_);
    queue_.push_back(request);
    changed_.notify_all();
    if (request.is_done) changed_.wait(lock, [&] { return *request.is_done; });
  }

private:
  Request take_most_urgent() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !queue_.empty(); });
    const auto best =
        std::ranges::max_element(queue_, {}, [now = Clock::now()](const Request& each) { return each.urgency(now); });
    const Request request = *best;
    queue_.erase(best);
    return request;
  }

  [[noreturn]] void run() {
    pthread_setname_np(pthread_self(), "Compiler");
    Compiler* compiler = load_compiler();
    Thread& thread = Thread::attach("Compiler");
    const Stopped stopped(thread);
    for (;;) {
      const Request request = take_most_urgent();
      if (request.has_gone_cold()) {
        withdraw_request(*request.code, request.loop.has_value());
      } else if (compiler) {
        compile(thread, *compiler, request);
      }
      if (request.pin) {
        const Running running(thread);
        unpin_class(thread, request.pin);
      }
      support::publish_compiler_cpu_time();
      if (!request.is_done) continue;
      const std::lock_guard lock(mutex_);
      *request.is_done = true;
      changed_.notify_all();
    }
  }

  static void compile(Thread& thread, Compiler& compiler, const Request& request) {
    const Clock::time_point start = Clock::now();
    Compilation& compilation = plan_compilation(*request.code, request.loop);
    const Running running(thread);
    const HandleScope scope(thread);
    try {
      compiler.compile(thread, compilation);
    } catch (const Thrown&) {
      take_exception(thread);  // the heap has no room to retain the code's constants
      return withdraw_request(*request.code, request.loop.has_value());
    }
    if (compilation.machine_code) compilation.machine_code->set_name(compilation.name());
    if (*print_compilation) {
      print_event(compilation.name(), compilation.entry
                                          ? fmt::format("{} nodes, {} bytes at {}, {:.1f} ms", compilation.node_count,
                                                        compilation.code_size, compilation.entry,
                                                        Milliseconds(Clock::now() - start).count())
                                          : "too large");
    }
    if (!compilation.assumptions.commit(compilation, [&] { install(compilation); }))
      withdraw_request(*request.code, request.loop.has_value());
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Request> queue_;
};

}  // namespace

void request_compilation(Thread& thread, MethodCode& code, std::optional<std::uint32_t> loop) {
  gc::Slot* pin = pin_class(thread, *code.method.holder);
  try {
    const Stopped stopped(thread);
    static CompilerThread& compiler_thread = *new CompilerThread;  // never destroyed: it runs until the process ends
    bool is_done = false;
    compiler_thread.submit({&code, pin, loop, Clock::now(), demand_for(code), *compile_eagerly ? &is_done : nullptr});
  } catch (const std::system_error&) {
    // The program has used up the system's threads. A later request tries again.
    withdraw_request(code, loop.has_value());
    unpin_class(thread, pin);
  }
}

void print_event(std::string_view method, std::string_view event) {
  // Not fmt::print, which throws if the output is a full disk or a closed pipe.
  std::puts(fmt::format("{:7.0f}  {}  ({})", Milliseconds(Clock::now() - start_time).count(), method, event).c_str());
  std::fflush(stdout);
}

}  // namespace vm
