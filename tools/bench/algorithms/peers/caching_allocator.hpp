#pragma once

#include <cstddef>
#include <map>
#include <memory>

#include "device.hpp"

namespace bench {

/// For Thrust's temporary storage: a block that is given back serves the next request of its size.
class CachingAllocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    const auto [first, last] = m_blocks.equal_range(bytes);
    auto found = first;
    while (found != last && found->second.in_use) ++found;
    if (found == last) {
      found = m_blocks.emplace(bytes, Block{bench::allocate(bytes)});
      synchronize();
    }
    found->second.in_use = true;
    return static_cast<char*>(found->second.memory.get());
  }

  void deallocate(char* memory, std::size_t /*bytes*/) {
    for (auto& entry : m_blocks) {
      if (entry.second.memory.get() == memory) entry.second.in_use = false;
    }
  }

 private:
  struct Block {
    std::shared_ptr<void> memory;
    bool in_use = false;
  };
  std::multimap<std::ptrdiff_t, Block> m_blocks;
};

}  // namespace bench
