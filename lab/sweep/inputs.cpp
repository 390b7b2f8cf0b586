#include "lab/sweep/inputs.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <sys/stat.h>

#include <sstream>

#include "lab/common/table.h"

namespace lab {
namespace {

std::string sha256(std::istream&& input) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (EVP_DigestInit(context.get(), EVP_sha256()) != 1) throw Error("OpenSSL has no SHA-256");
  char buffer[1 << 16];
  while (input.read(buffer, sizeof buffer).gcount() > 0) EVP_DigestUpdate(context.get(), buffer, input.gcount());
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(context.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

std::string sha256_of(const fs::path& file) { return sha256(open_input(file)); }

std::string Hasher::of_file(const fs::path& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  // Unlike the time of modification, the time of change cannot be set back.
  const std::array<long, 4> stamp{static_cast<long>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
                                  status.st_ctim.tv_nsec};
  Known& known = known_[path];
  if (known.hash.empty() || known.stamp != stamp) known = {stamp, sha256_of(path)};
  return known.hash;
}

Hashes Hasher::of(std::span<const Source> sources, const fs::path& directory) {
  Hashes hashes;
  for (const Source& source : sources)
    for (const std::string& name : source.files(directory))
      // The name as JSON will give it back, should it not be UTF-8.
      hashes[Json::parse(json_text(name))] = source.kind == Source::Kind::variable
                                                 ? sha256(std::istringstream(std::getenv(&name[1])))
                                                 : of_file(directory / name);
  return hashes;
}

Changes changes_in(std::span<const Source> sources, const Hashes& recorded, const Hashes& now) {
  Changes changes;
  for (const auto& [name, hash] : now) {
    const auto minds = [&](const Source& source) { return source.minds_new_files() && source.covers(name); };
    if (recorded.contains(name) && recorded.at(name) != hash) changes[name] = "has changed";
    if (!recorded.contains(name) && std::ranges::any_of(sources, minds)) changes[name] = "is new";
  }
  for (const auto& [name, hash] : recorded) {
    const auto covers = [&](const Source& source) { return source.covers(name); };
    if (!now.contains(name) && std::ranges::any_of(sources, covers)) changes[name] = "is gone";
  }
  return changes;
}

std::string describe(const Changes& changes) {
  constexpr std::size_t kMostNamed = 8;
  Words parts;
  for (const auto& [name, how] : changes)
    if (parts.size() < kMostNamed) parts.push_back(fmt::format("{} {}", printable(name), how));
  if (changes.size() > kMostNamed) parts.push_back(fmt::format("{} more files differ", changes.size() - kMostNamed));
  return fmt::format("{}", fmt::join(parts, ", and "));
}

}  // namespace lab
