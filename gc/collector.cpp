#include "gc/collector.h"

#include <utility>

namespace gc {
namespace {

const CollectorKind* latest_kind = nullptr;

}  // namespace

CollectorKind::CollectorKind(std::string_view name, Factory make)
    : name(name), make(make), previous(std::exchange(latest_kind, this)) {}

const CollectorKind* CollectorKind::latest() { return latest_kind; }

}  // namespace gc
