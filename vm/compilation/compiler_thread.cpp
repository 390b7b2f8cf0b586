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

#include "support/exit_handlers.h"
#include "support/files.h"
#include "support/log.h"
#include "support/os_cpu.h"
#include "vm/compilation/flags.h"
#include "vm/compilation/history.h"
#include "vm/core/thread.h"
#include "vm/objects/mirrors.h"

namespace vm {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

const support::Log jit_log{"jit"};
const Clock::time_point start_time = Clock::now();

constexpr Milliseconds kPatience{100};
/// A program that keeps loading and dropping hot classes would spend minutes under -Xcomp on code that dies at once.
constexpr std::int64_t kMaxEagerlyWasted = 500;

struct Request {
  MethodCode* code;
  WeakRoot mirror;  ///< of the method's class, unless that is permanent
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

class RequestQueue {
public:
  void add(Request request) {
    const std::lock_guard lock(mutex_);
    requests_.push_back(std::move(request));
    changed_.notify_all();
  }

  void wait_for_request() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !requests_.empty(); });
  }

  /// Leaves a handle that keeps the method's class loaded. Empty if that has died.
  std::optional<Request> take_most_urgent(Thread& thread) {
    const std::lock_guard lock(mutex_);
    const auto best = std::ranges::max_element(requests_, {},
                                               [now = Clock::now()](const Request& each) { return each.urgency(now); });
    if (best == requests_.end()) return std::nullopt;
    Request request = std::move(*best);
    requests_.erase(best);
    if (request.mirror && !Handle(thread, load(thread, *request.mirror))) return std::nullopt;
    return request;
  }

  void drop_dead() {
    const std::lock_guard lock(mutex_);
    std::erase_if(requests_, [](const Request& each) { return each.mirror && gc::is_null(*each.mirror); });
  }

  void report_done(bool& is_done) {
    const std::lock_guard lock(mutex_);
    is_done = true;
    changed_.notify_all();
  }

  void wait_until_done(const bool& is_done) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_done; });
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Request> requests_;
};

RequestQueue& request_queue = *new RequestQueue;  // never destroyed: its thread runs until the process ends

void compile(Thread& thread, Compiler& compiler, const Request& request) {
  const Clock::time_point start = Clock::now();
  std::unique_ptr<Compilation> compilation = plan_compilation(*request.code, request.loop);
  try {
    compiler.compile(thread, *compilation);
  } catch (const Thrown&) {
    take_exception(thread);  // the heap has no room to retain the code's constants
    return withdraw_request(*request.code, request.loop.has_value());
  }
  if (compilation->machine_code) compilation->machine_code->set_name(compilation->name());
  if (*print_compilation) {
    print_event(compilation->name(), compilation->entry
                                         ? fmt::format("{} nodes, {} bytes at {}, {:.1f} ms", compilation->node_count,
                                                       compilation->code_size, compilation->entry,
                                                       Milliseconds(Clock::now() - start).count())
                                         : "too large for the compiler, or for the code cache");
  }
  install(thread, std::move(compilation));
}

[[noreturn]] void serve_requests() {
  pthread_setname_np(pthread_self(), "Compiler");
  support::is_running_own_libraries = true;
  Compiler* compiler = load_compiler();
  Thread& thread = Thread::attach("Compiler");
  for (;;) {
    {
      const Stopped stopped(thread);
      request_queue.wait_for_request();
    }
    const HandleScope scope(thread);
    const std::optional<Request> request = request_queue.take_most_urgent(thread);
    if (!request) continue;
    if (request->has_gone_cold()) {
      withdraw_request(*request->code, request->loop.has_value());
    } else if (compiler) {
      compile(thread, *compiler, *request);
    }
    support::publish_compiler_cpu_time();
    if (request->is_done) request_queue.report_done(*request->is_done);
  }
}

}  // namespace

void request_compilation(Thread& thread, MethodCode& code, std::optional<std::uint32_t> loop) {
  const Class& holder = *code.method.holder;
  WeakRoot mirror = holder.is_permanent() ? nullptr : weak_root(thread, mirror_of(thread, holder));
  const Stopped stopped(thread);
  try {
    [[maybe_unused]] static const bool has_started = (std::thread(serve_requests).detach(), true);
  } catch (const std::system_error&) {
    // The program has used up the system's threads. A later request tries again.
    return withdraw_request(code, loop.has_value());
  }
  const bool waits = *compile_eagerly && (holder.is_permanent() || compilations_unloaded() < kMaxEagerlyWasted);
  bool is_done = false;
  request_queue.add({&code, std::move(mirror), loop, Clock::now(), demand_for(code), waits ? &is_done : nullptr});
  if (waits) request_queue.wait_until_done(is_done);
}

void drop_requests_of_dead_classes() { request_queue.drop_dead(); }

void print_event(std::string_view method, std::string_view event) {
  // Not fmt::print, which throws if the output is a full disk or a closed pipe.
  std::puts(fmt::format("{:7.0f}  {}  ({})", Milliseconds(Clock::now() - start_time).count(), method, event).c_str());
  std::fflush(stdout);
}

}  // namespace vm
