/// Which of the lines of gc+director=debug explain a collection.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace lab {

class LoggedRules {
public:
  /// What follows `Rule `.
  void read_rule(std::string_view rule);
  /// What follows `Start `, in minivm's log.
  void read_order(std::string_view order);
  /// For a collection that starts now. Empty if no rule is known to have started it.
  std::vector<std::string> take(bool is_major, std::string_view cause);

private:
  void read_hotspot_rule(std::string_view rule);

  /// By `Minor (CAUSE)` or `Major (CAUSE)`.
  std::map<std::string, std::vector<std::string>> by_collection_;
  std::vector<std::string> fired_;  ///< of minivm's, since its last order
  std::string last_minor_;          ///< of HotSpot's rules
};

}  // namespace lab
