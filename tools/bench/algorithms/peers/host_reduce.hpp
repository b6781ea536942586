// Reductions and scans of Thrust's CPU back ends and of the standard library.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace bench {

/// A sum writes one item of `out`, and a scan as many as `in` has.
template <class T>
using HostPeers = std::map<std::string, std::function<void(const std::vector<T>& in, T* out)>>;

template <class T>
HostPeers<T> host_sums();
template <class T>
HostPeers<T> host_scans();

}  // namespace bench
