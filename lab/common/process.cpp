#include "lab/common/process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "lab/common/error.h"
#include "support/os_cpu.h"
#include "support/text.h"

namespace lab {
namespace {

using support::Seconds;

/// A program's output goes through a pipe, since it would not notice that a file has lost some. The pipe is emptied at
/// intervals, not at each write, so that this process takes little from the one that it measures.
constexpr int kPipeSize = 1 << 20;
constexpr timespec kPipeInterval{.tv_nsec = 10'000'000};
constexpr std::size_t kLongestCapture = 1 << 20;

/// Up to one pipeful, so that a flood cannot put off the time limit. Returns the bytes.
std::size_t drain(int pipe, TakeOutput take_output) {
  char buffer[1 << 16];
  ssize_t count = 0;
  ssize_t all = 0;
  for (; all < kPipeSize && (count = read(pipe, buffer, sizeof buffer)) > 0; all += count)
    take_output({buffer, static_cast<std::size_t>(count)});
  return all;
}

[[noreturn]] void give_up(std::string_view what) {
  fmt::print(stderr, "{}: {}\n", what, std::strerror(errno));
  _exit(127);
}

[[noreturn]] void become(const Process& process, const sigset_t& usual_signals, int output) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &usual_signals, nullptr);
  std::signal(SIGXFSZ, SIG_DFL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  if (!process.directory.empty() && chdir(process.directory.c_str()) != 0) give_up(process.directory.string());

  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  for (const int processor : process.processors) CPU_SET(processor, &allowed);
  if (!process.processors.empty() && sched_setaffinity(0, sizeof allowed, &allowed) != 0) give_up("--cpus");

  std::vector<char*> arguments;
  for (const std::string& word : process.command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  give_up(process.command[0]);
}

Seconds in_seconds(timeval time) { return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec); }

std::string describe_status(int status) {
  if (WIFSIGNALED(status)) return fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace

Words split_words(std::string_view text) {
  Words words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool is_blank = !quote && std::isspace(static_cast<unsigned char>(c));
    if (!is_blank && !is_in_word) words.emplace_back();
    is_in_word = !is_blank;
    if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else if (!is_blank) {
      words.back() += c == '\\' && !quote && i + 1 < text.size() ? text[++i] : c;
    }
  }
  if (quote) throw Error("a quote is not closed in: {}", text);
  return words;
}

std::string shell_text(const Words& words) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || std::strchr("%+,-./:=@_", c); };
  std::string text;
  for (const std::string& word : words) {
    if (!text.empty()) text += ' ';
    const char* quote = !word.empty() && std::all_of(word.begin(), word.end(), is_plain) ? "" : "'";
    text += quote;
    for (const char c : word) c == '\'' ? text += "'\\''" : text += c;
    text += quote;
  }
  return text;
}

Exit run_process(const Process& process, TakeOutput take_output) {
  // Blocked, so that the signal waits for sigtimedwait.
  sigset_t child_ended;
  sigset_t usual_signals;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, &usual_signals);

  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw Error("cannot start {}: {}", process.command[0], std::strerror(errno));
  const auto [from_child, to_parent] = ends;
  fcntl(from_child, F_SETPIPE_SZ, kPipeSize);
  fcntl(from_child, F_SETFL, O_NONBLOCK);

  std::fflush(nullptr);
  const Seconds start = support::uptime();
  const pid_t child = fork();
  if (child < 0) throw Error("cannot start {}: {}", process.command[0], std::strerror(errno));
  if (child == 0) become(process, usual_signals, to_parent);
  close(to_parent);

  int status = 0;
  rusage usage{};
  bool is_late = false;
  std::size_t printed = 0;
  while (wait4(child, &status, WNOHANG, &usage) == 0) {
    if (process.time_limit && support::uptime() - start >= *process.time_limit) {
      is_late = true;
      kill(-child, SIGKILL);
    }
    if (sigtimedwait(&child_ended, nullptr, &kPipeInterval) < 0) printed += drain(from_child, take_output);
    if (printed > process.most_output) kill(-child, SIGKILL);
  }
  const Seconds wall = support::uptime() - start;
  drain(from_child, take_output);
  close(from_child);
  sigprocmask(SIG_SETMASK, &usual_signals, nullptr);
  return {.failure = is_late ? fmt::format("over the time limit of {:g} s", process.time_limit->count())
                     : printed > process.most_output ? fmt::format("over {} MB of output", process.most_output >> 20)
                                                     : describe_status(status),
          .is_late = is_late,
          .wall = wall,
          .cpu = in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime),
          .peak_resident = support::Bytes{static_cast<std::size_t>(usage.ru_maxrss) << 10}};
}

Captured capture(const Process& process) {
  Captured captured;
  captured.exit = run_process(process, [&](std::string_view text) {
    captured.output += text;
    if (captured.output.size() > 2 * kLongestCapture) captured.output.erase(0, kLongestCapture);
  });
  return captured;
}

std::string last_message(std::string_view output) {
  std::string_view last;
  for (const std::string_view line : support::split(output, '\n'))
    if (!line.empty() && !line.starts_with('\t')) last = line;
  for (const std::string_view program : {"minivm: ", "minivm-lab: "})
    if (last.starts_with(program)) last.remove_prefix(program.size());
  return std::string(last);
}

}  // namespace lab
