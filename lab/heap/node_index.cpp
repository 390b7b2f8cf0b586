#include "lab/heap/node_index.h"

#include <algorithm>

#include "lab/common/error.h"

namespace lab::heap {

NodeIndex::NodeIndex(Dump& dump) {
  if (dump.object_count() >= kNoNode - 2) throw Error("the dump has over 4 billion objects");
  sorted_.reserve(dump.object_count());
  const std::size_t id_size = dump.size_of(ValueType::reference);
  dump.for_each_object([&](const Dump::Object& object) {
    if (object.id == 0) dump.damaged("an object is null");
    sorted_.push_back({object.id, Node(sorted_.size())});
    if (object.kind == Dump::Object::Kind::instance) most_slots_ += object.length / id_size + 1;
    if (object.kind == Dump::Object::Kind::object_array) most_slots_ += object.length + 1ULL;
  });
  for (const Dump::Class& klass : dump.classes()) most_slots_ += klass.statics.size() + 4;

  std::sort(sorted_.begin(), sorted_.end(), [](const Entry& a, const Entry& b) { return a.id < b.id; });
  constexpr std::size_t kEntriesPerBucket = 2;
  while (bucket_of(sorted_.back().id) > sorted_.size() / kEntriesPerBucket + 1) ++shift_;
  bucket_starts_.reserve(bucket_of(sorted_.back().id) + 2);
  for (std::size_t i = 0; i < sorted_.size(); ++i) {
    const Id id = sorted_[i].id;
    if (i > 0 && id == sorted_[i - 1].id) throw Error("the dump is damaged: it has the object {:#x} twice", id);
    bucket_starts_.resize(bucket_of(id) + 1, Node(i));
  }
  bucket_starts_.push_back(Node(sorted_.size()));
}

Node NodeIndex::find(Id id) const {
  if (id < sorted_.front().id || id > sorted_.back().id) return kNoNode;
  const Node* bucket = &bucket_starts_[bucket_of(id)];
  const auto found = std::partition_point(sorted_.begin() + bucket[0], sorted_.begin() + bucket[1],
                                          [&](const Entry& each) { return each.id < id; });
  return found->id == id ? found->node : kNoNode;
}

}  // namespace lab::heap
