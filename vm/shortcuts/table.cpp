#include "vm/shortcuts/table.h"

#include "support/flag.h"
#include "vm/classes/class.h"
#include "vm/classes/loader.h"

namespace vm {
namespace {

support::Flag<std::string> intrinsics{
    "Intrinsics",
    "avx512",
    {"none", "avx2", "avx512"},
    "The widest instructions for C++ that stands in for library methods; with none, the library's own code runs"};

}  // namespace

bool may_use(Extension extension) {
  static const bool is_allowed = *intrinsics != "none";
  static const bool has_avx2 = is_allowed && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  static const bool has_aes = has_avx2 && __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
  static const bool has_sha = has_avx2 && __builtin_cpu_supports("sha");
  static const bool has_avx512 = has_aes && *intrinsics == "avx512" && __builtin_cpu_supports("avx512bw") &&
                                 __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
                                 __builtin_cpu_supports("vaes") && __builtin_cpu_supports("vpclmulqdq");
  switch (extension) {
    case Extension::none: return is_allowed;
    case Extension::avx2: return has_avx2;
    case Extension::aes: return has_aes;
    case Extension::sha: return has_sha;
    case Extension::avx512: break;
  }
  return has_avx512;
}

const Shortcut* find_shortcut(const Method& method) {
  using namespace shortcuts;
  if (!method.holder->loader->is_boot()) return nullptr;
  for (const auto table :
       {kAes, kArrays, kBase64, kBigIntegers, kChaCha, kChecksums, kDigests, kGhash, kScalars, kSorting, kStrings}) {
    for (const Shortcut& each : table)
      if (each.name == method.name && each.holder == method.holder->name && each.descriptor == method.descriptor)
        return may_use(each.needs) ? &each : nullptr;
  }
  return nullptr;
}

}  // namespace vm
