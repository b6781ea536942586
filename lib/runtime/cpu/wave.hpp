// The lanes of one wave, and the shuffles and votes between those that have stopped.
//
// An exchange with a mask completes when all the lanes that it names have arrived. One without
// involves the lanes that a GPU would have active together, which their paths tell.
#pragma once

#include <array>

#include "platform/cpu/path.hpp"

namespace hipjit::cpu {

/// A thread of the block that is not running.
struct Lane {
  void* context;  ///< Null until it has started.
  Word value;     ///< What it brought to its stop, and then what it takes away.
  Word lanes;
  Word site;
  unsigned source;
  Stop kind;
};

/// Each mask has a bit for each lane. A live lane is running, or in one of the other masks.
struct Wave {
  Word live, ready, exchanging, yielded, at_barrier;
  Lane* lanes;
  const Path* paths;  ///< Null unless the module has an exchange without a mask.
  unsigned size;

  /// Completes an exchange and makes its lanes ready; false if none can complete. No lane may be
  /// ready or running.
  bool exchange();

 private:
  Word partners_by_mask(const Lane& lane) const;
  Word partners_by_site(const Lane& lane) const;
  bool reads_only_partners(Word group) const;
  Word earliest_by_site(Word candidates) const;
  Word earliest_by_path(Word candidates) const;
  void complete(Word group);
};

}  // namespace hipjit::cpu
