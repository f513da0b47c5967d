#include "collision/detectors/hulls.hpp"

namespace weft {
namespace {

Float8 mean_move(const ElementGroup& group) {
  Vec3 sum;
  for (const SweptBox& box : group.boxes) sum += SweptBox{box.end, box.end}.centre() - box.centre();
  const Vec3 mean = sum / static_cast<double>(std::max<std::size_t>(1, group.boxes.size()));
  const auto x = static_cast<float>(mean.x), y = static_cast<float>(mean.y),
             z = static_cast<float>(mean.z);
  return Float8{x, y, z, 0, -x, -y, -z, 0};
}

Float8 magnitude(Float8 v) { return -min(v, -v); }

}  // namespace

Hulls::Hulls(const ElementGroups& groups, const PairSink& sink)
    : groups_{&groups.own, &groups.obstacles, &groups.foreign},
      batches_{{{groups.own, sink}, {groups.obstacles, sink}, {groups.foreign, sink}}} {
  const Float8 shift = mean_move(groups.own);
  for (int g = 0; g < 3; ++g) {
    first_[g] = size();
    fresh_.insert(fresh_.end(), groups_[g]->fresh.begin(), groups_[g]->fresh.end());
    // The margin covers the rounding of the shift.
    for (const SweptBox& box : groups_[g]->boxes)
      boxes_.push_back(
          min(box.start, box.end - shift - 3e-7F * (magnitude(box.end) + magnitude(shift))));
  }
  for (std::int32_t item = 0; item < own_count(); ++item) {
    const Box box = SweptBox{boxes_[item], boxes_[item]}.hull();
    extent_.add(box);
    usual_size_ += box.size()[box.longest_axis()] / own_count();
  }
}

bool Hulls::is_within_extent(std::int32_t item) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(low(item, axis) <= extent_.high[axis] && high(item, axis) >= extent_.low[axis]))
      return false;
  }
  return true;
}

void Hulls::test_cell(std::span<const Entry> entries) {
  for (std::size_t i = 0; i < entries.size() && entries[i].item < own_count(); ++i) {
    for (const Entry& other : entries.subspan(i + 1)) {
      if ((entries[i].begins | other.begins) == 7) test(entries[i].item, other.item);
    }
  }
}

void Hulls::report(std::int32_t a, std::int32_t b) {
  if (a >= own_count() || (fresh_[a] | fresh_[b]) == 0) return;
  const int g = (b >= first_[1] ? 1 : 0) + (b >= first_[2] ? 1 : 0);
  if (overlap(groups_[0]->boxes[a], groups_[g]->boxes[b - first_[g]]))
    batches_[g].add(a, b - first_[g]);
}

void Hulls::finish() {
  for (PairBatch& batch : batches_) batch.flush();
}

}  // namespace weft
