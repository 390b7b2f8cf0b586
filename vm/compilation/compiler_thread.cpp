#include "vm/compilation/compiler_thread.h"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <thread>

#include "support/exit_handlers.h"
#include "support/files.h"
#include "support/library_pages.h"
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

/// LLVM gets one thread for so many processors, up to a limit.
constexpr int kProcessorsPerLlvmThread = 3;
constexpr int kMaxLlvmThreads = 4;

/// Grows while the code that the task would replace is running.
std::int64_t heat_for(const Task& task) {
  return task.predecessor ? MethodCode::History::of(*task.code).samples.load() : demand_for(*task.code);
}

struct Request {
  Task task;
  WeakRoot mirror;  ///< of the method's class, unless that is permanent
  bool* is_done;    ///< of a requester that waits
  Clock::time_point time = Clock::now();
  std::int64_t heat = heat_for(task);

  /// How fast the method has been running while it waits.
  double urgency(Clock::time_point now) const {
    return static_cast<double>(heat_for(task) - heat + 1) / (Milliseconds(now - time).count() + 1);
  }

  /// As happens once its callers have inlined it. Compiling it would only take a core from the program.
  bool has_gone_cold() const { return !is_done && Clock::now() - time > kPatience && heat_for(task) == heat; }
};

/// LLVM's code is some 50 MB of the resident memory, and is quick to map again.
constexpr Milliseconds kIdleBeforeRelease{100};
std::atomic<const void*> llvm_function = nullptr;
std::atomic<int> threads_in_llvm = 0;

Compiler* load_compiler() {
  const auto path = support::own_executable().parent_path() / "../lib/libminivm-jit.so";
  void* library = dlopen(path.c_str(), RTLD_NOW);
  void* create = library ? dlsym(library, "minivm_create_compiler") : nullptr;
  if (create) {
    llvm_function = dlsym(library, "LLVMContextCreate");
    if (threads_in_llvm == 0) support::release_library_pages(llvm_function);  // the tables that linking has read
    return reinterpret_cast<decltype(&minivm_create_compiler)>(create)();
  }
  jit_log.warning("Nothing will be optimised, because the compiler did not load: {}", dlerror());
  return nullptr;
}

class RequestQueue;
[[noreturn]] void serve_requests(RequestQueue& queue, const char* name);

class RequestQueue {
public:
  RequestQueue(const char* thread_name, int most_threads) : thread_name_(thread_name), most_threads_(most_threads) {}

  /// False if there is no thread to serve it, because the program has used up the system's.
  bool add(Request request) {
    const std::lock_guard lock(mutex_);
    if (threads_ == 0 || (!requests_.empty() && threads_ < most_threads_)) start_thread();
    if (threads_ == 0) return false;
    requests_.push_back(std::move(request));
    changed_.notify_all();
    return true;
  }

  void wait_for_request() {
    std::unique_lock lock(mutex_);
    const auto has_request = [&] { return !requests_.empty(); };
    if (changed_.wait_for(lock, kIdleBeforeRelease, has_request)) return;
    lock.unlock();
    if (threads_in_llvm == 0) support::release_library_pages(llvm_function);
    lock.lock();
    changed_.wait(lock, has_request);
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
  void start_thread() {
    try {
      std::thread(serve_requests, std::ref(*this), thread_name_).detach();
      ++threads_;
    } catch (const std::system_error&) {
      // A later request tries again.
    }
  }

  const char* const thread_name_;
  const int most_threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Request> requests_;
  int threads_ = 0;
};

/// They are never destroyed: their threads run until the process ends.
RequestQueue& request_queue(bool is_quick) {
  static auto& quick = *new RequestQueue("Compiler", 1);
  static auto& llvm = *new RequestQueue(
      "LLVM compiler", std::clamp(support::processor_count() / kProcessorsPerLlvmThread, 1, kMaxLlvmThreads));
  return is_quick ? quick : llvm;
}

void compile(Thread& thread, Compiler& compiler, const Task& task) {
  const support::Seconds start = support::thread_cpu_time();
  std::unique_ptr<Compilation> compilation = plan_compilation(task);
  if (!compilation) return withdraw_request(task);
  try {
    compiler.compile(thread, *compilation);
  } catch (const Thrown&) {
    take_exception(thread);  // the heap has no room to retain the code's constants
    return withdraw_request(task);
  }
  if (compilation->machine_code)
    compilation->machine_code->set_name(compilation->name() + (compilation->is_quick ? " (quick)" : ""));
  if (*print_compilation) {
    print_event(compilation->name(),
                compilation->entry
                    ? fmt::format("{}, {} nodes, {} bytes at {}, {:.1f} ms", compilation->is_quick ? "quick" : "LLVM",
                                  compilation->node_count, compilation->code_size, compilation->entry,
                                  support::in_milliseconds(support::thread_cpu_time() - start))
                    : "too large for the compiler, or for the code cache");
  }
  install(thread, std::move(compilation));
}

[[noreturn]] void serve_requests(RequestQueue& queue, const char* name) {
  pthread_setname_np(pthread_self(), name);
  support::is_running_own_libraries = true;
  Compiler* compiler = load_compiler();
  Thread& thread = Thread::attach(name);
  for (;;) {
    {
      const Stopped stopped(thread);
      queue.wait_for_request();
    }
    const HandleScope scope(thread);
    const std::optional<Request> request = queue.take_most_urgent(thread);
    if (!request) continue;
    if (request->has_gone_cold()) {
      withdraw_request(request->task);
    } else if (compiler) {
      const int uses_llvm = request->task.is_quick() ? 0 : 1;
      threads_in_llvm += uses_llvm;
      compile(thread, *compiler, request->task);
      threads_in_llvm -= uses_llvm;
    }
    support::publish_compiler_cpu_time();
    if (request->is_done) queue.report_done(*request->is_done);
  }
}

}  // namespace

void request_compilation(Thread& thread, const Task& task) {
  const Class& holder = *task.code->method.holder;
  WeakRoot mirror = holder.is_permanent() ? nullptr : weak_root(thread, mirror_of(thread, holder));
  const bool waits =
      *compile_eagerly && !task.predecessor && (holder.is_permanent() || compilations_unloaded() < kMaxEagerlyWasted);
  RequestQueue& queue = request_queue(task.is_quick());
  bool is_done = false;
  if (!queue.add({task, std::move(mirror), waits ? &is_done : nullptr})) return withdraw_request(task);
  if (!waits) return;
  const Stopped stopped(thread);
  queue.wait_until_done(is_done);
}

void drop_requests_of_dead_classes() {
  for (const bool is_quick : {true, false}) request_queue(is_quick).drop_dead();
}

void print_event(std::string_view method, std::string_view event) {
  // Not fmt::print, which throws if the output is a full disk or a closed pipe.
  std::puts(fmt::format("{:7.0f}  {}  ({})", Milliseconds(Clock::now() - start_time).count(), method, event).c_str());
  std::fflush(stdout);
}

}  // namespace vm
