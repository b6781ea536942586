#include "runtime/cpu/wave.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace hipjit::cpu {
namespace {

template <class Visit>
void for_each_lane(Word lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

template <class Predicate>
Word lanes_where(Word lanes, Predicate holds) {
  Word result = 0;
  for_each_lane(lanes, [&](int index) { result |= Word{holds(index)} << index; });
  return result;
}

}  // namespace

Word Wave::partners_by_mask(const Lane& lane) const {
  return lanes_where(exchanging, [&](int index) {
    return lanes[index].lanes == lane.lanes && lanes[index].kind == lane.kind;
  });
}

Word Wave::partners_by_site(const Lane& lane) const {
  return lanes_where(exchanging, [&](int index) {
    return lanes[index].site == lane.site && lanes[index].kind == lane.kind;
  });
}

bool Wave::reads_only_partners(Word group) const {
  const Word others = exchanging & ~group;
  return lanes_where(group, [&](int index) {
           return lanes[index].kind == Stop::shuffle && (others >> lanes[index].source & 1) != 0;
         }) == 0;
}

// Hardware finishes a branch before the lanes that skipped it go on. Without paths, the best
// evidence of being inside the branch is to need no other lane, and then to be earlier in the
// source.
Word Wave::earliest_by_site(Word candidates) const {
  Word best = 0;
  std::tuple<bool, Word> best_rank;
  while (candidates != 0) {
    const Lane& lane = lanes[std::countr_zero(candidates)];
    const Word group = partners_by_site(lane);
    if (group == exchanging) return group;
    const std::tuple rank{!reads_only_partners(group), lane.site};
    if (best == 0 || rank < best_rank) std::tie(best, best_rank) = std::tie(group, rank);
    candidates &= ~group;
  }
  return best;
}

Word Wave::earliest_by_path(Word candidates) const {
  Word group = 0;
  const Path* least = &paths[std::countr_zero(candidates)];
  for_each_lane(candidates, [&](int index) {
    const Path& path = paths[index];
    const auto order = std::lexicographical_compare_three_way(
        path.steps, path.steps + path.length, least->steps, least->steps + least->length);
    if (std::is_lt(order)) std::tie(least, group) = std::pair(&path, 0);
    if (std::is_lteq(order)) group |= Word{1} << index;
  });
  // Paths that were too long to keep can be equal for different exchanges.
  return group & partners_by_site(lanes[std::countr_zero(group)]);
}

void Wave::complete(Word group) {
  std::array<Word, 64> results;
  switch (lanes[std::countr_zero(group)].kind) {
    case Stop::shuffle:
      for_each_lane(group, [&](int index) {
        const unsigned source = lanes[index].source;
        results[index] = (group >> source & 1) != 0 ? lanes[source].value : 0;
      });
      for_each_lane(group, [&](int index) { lanes[index].value = results[index]; });
      break;
    case Stop::ballot: {
      const Word ballot = lanes_where(group, [&](int index) { return lanes[index].value != 0; });
      for_each_lane(group, [&](int index) { lanes[index].value = ballot; });
      break;
    }
    case Stop::match:
      for (Word rest = group; rest != 0;) {
        const Word value = lanes[std::countr_zero(rest)].value;
        const Word same = lanes_where(rest, [&](int index) { return lanes[index].value == value; });
        for_each_lane(same, [&](int index) { lanes[index].value = same; });
        rest &= ~same;
      }
      break;
    default:
      break;
  }
  exchanging &= ~group;
  ready = group;
}

bool Wave::exchange() {
  Word unmasked = 0;
  Word lenient = 0;  // Those whose full mask AMD's hardware would not insist on.
  Word group = 0;
  for (Word rest = exchanging; rest != 0 && group == 0;) {
    const Lane& lane = lanes[std::countr_zero(rest)];
    const Word partners = partners_by_mask(lane);
    rest &= ~partners;
    if (lane.lanes == 0) {
      unmasked |= partners;
    } else if ((lane.lanes & live & ~partners) == 0) {
      group = partners;
    } else if (lane.lanes == ~Word{0} && (size == 64 || lane.kind == Stop::wave_barrier)) {
      lenient |= partners;
    }
  }
  // A lane that spins is in a branch of its own, which it must be allowed to finish.
  if (group == 0 && yielded == 0 && (unmasked | lenient) != 0) {
    const Word first = unmasked != 0 ? unmasked : lenient;
    group = paths == nullptr ? earliest_by_site(first)
                             : earliest_by_path(size == 64 ? unmasked | lenient : first);
  }
  if (group != 0) complete(group);
  return group != 0;
}

}  // namespace hipjit::cpu
