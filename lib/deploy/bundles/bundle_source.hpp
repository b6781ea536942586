// Results in bundles, which are found by the request alone and need no toolchain.
#pragma once

#include "compile/compiler.hpp"
#include "compile/embedded.hpp"
#include "deploy/bundles/bundle.hpp"
#include "deploy/portable.hpp"

namespace hipjit {

/// The x86-64 level (1 to 4) of this processor.
int processor_level();

/// CPU code that leaves this machine is built for a level, and not for this very processor.
Request for_processor_level(Request request, int level);

/// A bundle's value under this key is a list of PortableEntry.
Digest bundle_key(Request request, std::string_view kernels = embedded_headers().digest);

/// Looks in the files of HIPJIT_BUNDLES, then in the embedded bundles.
class BundleSearch {
 public:
  BundleSearch(const Request& request, Author author) : m_request(request), m_author(author) {}

  /// A damaged bundle is passed over. Throws if HIPJIT_BUNDLES names a file that cannot be opened.
  std::optional<Reply> find();

  /// Lines to end an error with; empty if there are no bundles.
  std::string explain_miss();

 private:
  using Visitor = std::function<bool(const Bundle&, const std::string& label)>;

  /// Stops when `visit` returns true.
  void for_each_bundle(const Visitor& visit);
  bool can_use(const Bundle& bundle) const;
  std::optional<Reply> take(PortableEntry entry, const std::string& label);

  const Request& m_request;
  Author m_author;
  std::map<std::string, std::string> m_objections;  ///< By the bundle's label.
};

}  // namespace hipjit
