#include "runtime/launcher/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "support/files.h"
#include "support/text.h"

namespace runtime {
namespace {

constexpr std::size_t kLargestArgumentFile = std::size_t{16} << 20;
constexpr std::string_view kWhiteSpace = " \t\f\r\n";
constexpr std::string_view kLineEnds = "\r\n";

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
void skip_to(std::string_view& text, std::size_t position) { text.remove_prefix(std::min(position, text.size())); }

char take(std::string_view& text) {
  const char first = text.front();
  text.remove_prefix(1);
  return first;
}

/// Takes the text up to the closing quote, or to the end of the line. A backslash escapes, or joins two lines.
std::string take_quoted(std::string_view& text, char quote) {
  std::string content;
  while (!text.empty() && !is_among(text.front(), kLineEnds)) {
    const char c = take(text);
    if (c == quote) break;
    if (c != '\\') {
      content += c;
    } else if (text.empty() || is_among(text.front(), kLineEnds)) {
      skip_to(text, text.find_first_not_of(kWhiteSpace));
    } else {
      const char escaped = take(text);
      const std::size_t control = std::string_view("nrtf").find(escaped);
      content += control == std::string_view::npos ? escaped : "\n\r\t\f"[control];
    }
  }
  return content;
}

std::vector<std::string> words_of_file(const std::string& path) {
  const std::string content = text_of_argument_file(path);
  std::vector<std::string> words;
  // As in java, a comment that touches a word takes the letters before it along, back to the last quote. What is left
  // starts the next word.
  std::string word;
  std::size_t kept = 0;
  bool is_in_word = false;
  for (std::string_view text = content; !text.empty();) {
    const char c = take(text);
    if (c == '#') {
      skip_to(text, text.find_first_of(kLineEnds));
      word.resize(kept);
    } else if (is_among(c, "\"'")) {
      word += take_quoted(text, c);
      kept = word.size();
    } else if (!is_among(c, kWhiteSpace)) {
      word += c;
    } else if (is_in_word) {
      words.push_back(std::exchange(word, ""));
      kept = 0;
    }
    is_in_word = c != '#' && !is_among(c, kWhiteSpace);
  }
  if (is_in_word) words.push_back(word);
  return words;
}

}  // namespace

std::string text_of_argument_file(const std::string& path) {
  const std::optional<std::string> content = support::read_file(path, kLargestArgumentFile + 1);
  if (!content) throw LaunchError(fmt::format("could not open `{}'", path));
  if (content->size() > kLargestArgumentFile)
    throw LaunchError(fmt::format("the argument file `{}' is larger than {} MiB", path, kLargestArgumentFile >> 20));
  if (content->find('\0') != std::string::npos)
    throw LaunchError(fmt::format("the argument file `{}' has zero bytes. If it is UTF-16, save it as UTF-8", path));
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  return content->substr(content->starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

bool Arguments::has_next() {
  while (ready_.empty() && !unexpanded_.empty()) {
    const std::string word = std::move(unexpanded_.front());
    unexpanded_.pop_front();
    if (!expands_ || word.size() < 2 || word[0] != '@') {
      ready_.push_back(word);
    } else if (word[1] == '@') {
      ready_.push_back(word.substr(1));
    } else {
      insert(words_of_file(word.substr(1)));
    }
  }
  return !ready_.empty();
}

std::string Arguments::next() {
  std::string word = std::move(ready_.front());
  ready_.pop_front();
  return word;
}

std::vector<std::string> Arguments::rest() const {
  std::vector<std::string> words(ready_.begin(), ready_.end());
  words.insert(words.end(), unexpanded_.begin(), unexpanded_.end());
  return words;
}

std::vector<std::string> split_words(std::string_view text, std::string_view origin) {
  std::vector<std::string> words;
  bool is_in_word = false;
  while (!text.empty()) {
    const char c = take(text);
    const bool separates = is_among(c, kWhiteSpace);
    if (!std::exchange(is_in_word, !separates) && !separates) words.emplace_back();
    if (is_among(c, "\"'")) {
      const std::size_t end = text.find(c);
      if (end == std::string_view::npos) throw LaunchError(fmt::format("Unmatched quote in {}", origin));
      words.back() += text.substr(0, end);
      text.remove_prefix(end + 1);
    } else if (!separates) {
      words.back() += c;
    }
  }
  return words;
}

std::string expand_wildcards(std::string_view class_path) {
  std::vector<std::string> entries;
  for (const std::string_view entry : support::split(class_path, ':')) {
    std::vector<std::string> jars;
    if (entry == "*" || entry.ends_with("/*")) {
      const std::string folder(entry.substr(0, entry.size() - 1));
      std::error_code unreadable;
      for (const auto& file : std::filesystem::directory_iterator(folder + ".", unreadable))
        if (file.path().extension() == ".jar" || file.path().extension() == ".JAR")
          jars.push_back(folder + file.path().filename().string());
      std::sort(jars.begin(), jars.end());
    }
    if (jars.empty()) jars.emplace_back(entry);
    entries.insert(entries.end(), jars.begin(), jars.end());
  }
  return support::join(std::vector<std::string_view>(entries.begin(), entries.end()), ":");
}

}  // namespace runtime
