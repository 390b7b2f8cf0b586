/// The words of a command line, wherever they come from: the process's arguments, `@files` and environment variables.
#pragma once

#include <deque>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace runtime {

/// Ends the launch. The message follows "Error: ".
struct LaunchError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Replaces each `@file` with its words as it comes to it, so that the program's own arguments stay as they are.
class Arguments {
public:
  explicit Arguments(const std::vector<std::string>& words) : unexpanded_(words.begin(), words.end()) {}

  /// Throws LaunchError for a file that it cannot use.
  bool has_next();
  std::string next();
  /// All that is left, with no more files read.
  std::vector<std::string> rest() const;

  void stop_expanding() { expands_ = false; }
  /// Makes these the next words.
  void insert(const std::vector<std::string>& words) { ready_.insert(ready_.begin(), words.begin(), words.end()); }

private:
  std::deque<std::string> ready_;
  std::deque<std::string> unexpanded_;
  bool expands_ = true;
};

/// Without any byte-order mark. Throws LaunchError for a file that it cannot use.
std::string text_of_argument_file(const std::string& path);

/// Splits at white space outside quotes, and drops the quotes. `origin` is for the error about an open one.
std::vector<std::string> split_words(std::string_view text, std::string_view origin);

/// An entry `folder/*` stands for the jars in that folder.
std::string expand_wildcards(std::string_view class_path);

}  // namespace runtime
