#include "lab/evaluate/design.h"

namespace lab {
namespace {

/// The minimum itself is left out: by the way in which it is found, about half of the runs in it would fail.
std::vector<double> roomy_multiples(int steps) {
  std::vector<double> multiples = heap_multiples(steps);
  multiples.erase(multiples.begin());
  return multiples;
}

void add_uncollected_configurations(Method& method) {
  std::set<std::string> vms;
  for (const Configuration& configuration : method.configurations) vms.insert(configuration.vm);
  for (const std::string& vm : vms) {
    std::string name = "uncollected " + fs::path(vm).filename().string();
    if (std::ranges::count(method.configurations, name, &Configuration::name) != 0) name = "uncollected " + vm;
    method.configurations.push_back(
        {name, vm,
         is_minivm(vm) ? Words{"-XX:Collector=none"} : Words{"-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC"}});
  }
}

}  // namespace

std::vector<double> heap_multiples(int steps) {
  std::vector<double> multiples;
  for (int step = 0; step <= steps; ++step) {
    const double spread = step + step * (step - 1) / (2.0 * (steps - 1));
    multiples.push_back(std::round(100 * (1 + 5 * spread / (1.5 * steps))) / 100);
  }
  return multiples;
}

Design design_of(Purpose purpose) {
  if (purpose == Purpose::evaluation) return {.runs = 10, .multiples = roomy_multiples(8), .time_limit_s = 600};
  // With fewer rounds the intervals are too wide to show even a gross difference, so it is the programs that are few.
  return {.runs = 5,
          .multiples = roomy_multiples(2),
          .time_limit_s = 60,
          .programs = {"ecj", "fop", "h2", "jython", "lusearch", "xalan"}};
}

void set_purpose(Method& method, Purpose purpose) {
  method.purpose = purpose;
  if (purpose == Purpose::evaluation) add_uncollected_configurations(method);
  if (purpose == Purpose::first_look)
    method.common_arguments.insert(method.common_arguments.begin(), {"-Dsuite.size=small", "-Dsuite.iterations=2"});
}

}  // namespace lab
