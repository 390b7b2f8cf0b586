#include "gc/director/selection.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "gc/director/collector_flags.h"
#include "gc/director/lua/script.h"
#include "support/files.h"
#include "support/list_flag.h"
#include "support/log.h"
#include "support/text.h"

namespace gc::director {
namespace {

using support::Flag;

const support::Log init_log{"gc", "init"};

Flag<std::string> policy_flag{"GCPolicy", "auto",
                              "When to collect: auto, zgc, oppzgc, go, datas, when-full or FILE.lua"};
Flag<std::string> sizing_flag{"HeapSizing", "",
                              "How the heap target moves: soft-max, g1, g1-cpu, membalancer, cpu, zgc-adaptive, v8 or "
                              "FILE.lua; unless given, the policy's own"};
Flag<std::string> trigger_flag{
    "OldTrigger", "", "When an old cycle starts: zgc, ihop, genshen or FILE.lua; unless given, the policy's own"};
support::ListFlag argument_flag{"GCPolicyArg", "NAME=VALUE, a parameter for a script; may be repeated"};

Flag<std::string>& flag_of(Role role) {
  return role == Role::policy ? policy_flag : role == Role::sizing ? sizing_flag : trigger_flag;
}

bool is_script(std::string_view name) { return support::has_ending(name, ".lua"); }

/// Whether it has every given flag that `rival` has, and another. Two versions of one sizing share some.
bool explains_more_flags(const PolicyKind& kind, const PolicyKind* rival) {
  const auto has_one_more = [](const PolicyKind& one, const PolicyKind* other) {
    return std::ranges::any_of(one.own_flags,
                               [&](const auto* flag) { return flag->is_set() && !(other && other->owns(*flag)); });
  };
  return has_one_more(kind, rival) && !(rival && has_one_more(*rival, &kind));
}

std::string requested_name(Role role) {
  if (flag_of(role).is_set()) return *flag_of(role);
  if (role == Role::policy && collector_stops_the_world()) return kPolicyOfStoppedWorld;
  const PolicyKind* chosen = nullptr;
  for (const PolicyKind* kind : all_policies(role)) {
    if (*use_zgc && kind->lineage != Lineage::zgc_variant) continue;
    if (explains_more_flags(*kind, chosen)) chosen = kind;
  }
  if (chosen) return std::string(chosen->name);
  if (role != Role::policy) return "";
  const bool has_parts = !requested_name(Role::sizing).empty() || !requested_name(Role::old_trigger).empty();
  return *use_zgc || has_parts ? "zgc" : policy_flag.initial_text();
}

void require_valid_name(Role role, const std::string& name) {
  if (is_script(name) || find_policy(role, name) || (name.empty() && role != Role::policy)) return;
  std::vector<std::string_view> names;
  for (const PolicyKind* kind : all_policies(role)) names.push_back(kind->name);
  throw PolicyError(fmt::format("-XX:{}={}: the choices are {} and FILE.lua. Did you mean '{}'?", flag_of(role).name(),
                                name, support::join(names, ", "), support::nearest(name, names)));
}

std::string read_script(Role role, const std::string& path) {
  if (auto source = support::read_file(path)) return std::move(*source);
  throw PolicyError(fmt::format("-XX:{}={}: {}", flag_of(role).name(), path, std::strerror(errno)));
}

Selection::Texts given_arguments() {
  Selection::Texts arguments;
  for (const std::string& argument : *argument_flag) {
    const std::size_t equals = argument.find('=');
    if (equals == argument.npos) throw PolicyError(fmt::format("-XX:GCPolicyArg={}: expected NAME=VALUE", argument));
    arguments[argument.substr(0, equals)] = argument.substr(equals + 1);
  }
  return arguments;
}

void require_declared(const Selection::Texts& arguments, const std::vector<std::string>& parameters) {
  const std::vector<std::string_view> names(parameters.begin(), parameters.end());
  for (const auto& [name, value] : arguments) {
    if (std::find(names.begin(), names.end(), name) != names.end()) continue;
    throw PolicyError(
        fmt::format("-XX:GCPolicyArg={}={}: no script has that parameter{}", name, value,
                    names.empty() ? "" : fmt::format(". Did you mean '{}'?", support::nearest(name, names))));
  }
}

/// A script may call any built-in, so beside one no flag is out of place.
void warn_of_unused_flags(Role role, const std::string& chosen, support::Problems& problems) {
  if (is_script(chosen)) return;
  for (const PolicyKind* kind : all_policies(role))
    for (const support::FlagBase* flag : kind->own_flags)
      if (flag->is_set() && owner_of(*flag, role, chosen) == kind && kind->name != chosen)
        problems.warnings.push_back(
            fmt::format("-XX:{0} belongs to the {1} {2}, but the {1} is {3}. To use it, give -XX:{4}={2}", flag->name(),
                        name_of(role), kind->name, chosen.empty() ? "the policy's own" : chosen, flag_of(role).name()));
}

void check_selection(support::Problems& problems) {
  const std::size_t earlier_errors = problems.errors.size();
  const auto attempt = [&](auto step) {
    try {
      step();
    } catch (const PolicyError& error) {
      problems.errors.emplace_back(error.what());
    }
  };
  for (const Role role : kRoles) {
    attempt([&] {
      const std::string name = requested_name(role);
      require_valid_name(role, name);
      flag_of(role).set_default(name);
      warn_of_unused_flags(role, name, problems);
    });
  }
  // Only loading the scripts shows whether they load, and which parameters they have.
  if (problems.errors.size() == earlier_errors) attempt([] { Selection::from_flags().make(); });
}

const support::FlagCheck selection_check{check_selection};

}  // namespace

Selection Selection::from_flags(const Texts& known_scripts) {
  Selection selection{.arguments = given_arguments()};
  for (const Role role : kRoles) {
    const std::string& name = selection.names[role] = requested_name(role);
    require_valid_name(role, name);
    if (is_script(name))
      selection.scripts[name] = known_scripts.contains(name) ? known_scripts.at(name) : read_script(role, name);
  }
  return selection;
}

void Selection::insist() const {
  for (const auto& [role, name] : names)
    if (!name.empty() && name != requested_name(role)) flag_of(role).set(name);
}

Policies Selection::make() const {
  std::vector<std::string> parameters;
  const auto make_one = [&](Role role) -> std::unique_ptr<Policy> {
    const std::string& name = names.at(role);
    if (name.empty()) return nullptr;
    if (!is_script(name)) return find_policy(role, name)->make();
    auto script = std::make_unique<lua::Script>(name, scripts.at(name), arguments);
    parameters.insert(parameters.end(), script->parameters().begin(), script->parameters().end());
    return script;
  };
  Policies policies{make_one(Role::policy), make_one(Role::sizing), make_one(Role::old_trigger)};
  require_declared(arguments, parameters);
  return policies;
}

void Selection::log() const {
  for (const auto& [role, name] : names) {
    const std::string_view title = role == Role::policy   ? "GC Policy"
                                   : role == Role::sizing ? "Heap Sizing"
                                                          : "Old Trigger";
    init_log.info("{}: {}", title, name.empty() ? "the policy's own" : name);
    if (const PolicyKind* kind = find_policy(role, name))
      for (const support::FlagBase* flag : kind->own_flags) init_log.info("{}: {}", flag->name(), flag->value_text());
  }
  for (const auto& [name, value] : arguments) init_log.info("GCPolicyArg: {}={}", name, value);
}

}  // namespace gc::director
