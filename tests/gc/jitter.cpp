#include "tests/gc/jitter.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <random>
#include <vector>

namespace gc::test {
namespace {

std::atomic<long> doze_nanoseconds = 0;

void doze(int /*signal*/) {
  const int saved = errno;
  const timespec length{.tv_nsec = doze_nanoseconds};
  nanosleep(&length, nullptr);
  errno = saved;
}

std::vector<pid_t> other_threads() {
  std::vector<pid_t> threads;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task"))
    if (const pid_t thread = std::stoi(task.path().filename()); thread != gettid()) threads.push_back(thread);
  return threads;
}

}  // namespace

Jitter::Jitter(std::uint64_t seed) {
  struct sigaction action{};
  action.sa_handler = doze;
  action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &action, nullptr);
  interrupter_ = std::jthread([seed](const std::stop_token& stop) {
    std::mt19937_64 random(seed);
    while (!stop.stop_requested()) {
      const std::vector<pid_t> threads = other_threads();
      for (int i = 0; i < 50; ++i) {
        // Mostly brief, and now and then for longer than a whole cycle.
        doze_nanoseconds = static_cast<long>(random() % (random() % 100 == 0 ? 10'000'000 : 200'000));
        tgkill(getpid(), threads[random() % threads.size()], SIGUSR1);
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      }
    }
  });
}

}  // namespace gc::test
