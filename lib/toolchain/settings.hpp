// The environment and the working directory as they were when a request began.
//
// An application may change either between two compiles, or on another thread during one. Each
// request takes one snapshot and every layer reads that, so that its key, its toolchain and its
// worker agree. Values are judged when they are read: a wrong one fails only what needs it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "support/text.hpp"

namespace hipjit {

/// Immutable, and cheap to copy.
class Settings {
 public:
  static Settings capture();

  /// A copy in which the variable has this value.
  Settings with(std::string_view name, std::string_view value) const;

  /// The variable's value. An empty one counts as unset.
  std::optional<std::string> get(std::string_view name) const;

  /// The non-empty pieces of the value between any of the `separators`.
  Strings list(std::string_view name, std::string_view separators) const;

  /// A positive whole number, optionally with K, M, G or T (powers of 1024). Throws if malformed.
  std::optional<std::uint64_t> quantity(std::string_view name) const;

  /// A variable that is on, off, 1 or 0. Throws for any other value.
  bool is_on(std::string_view name, bool fallback) const;

  const std::string& working_directory() const;

  /// `path`, taken from the working directory if it is relative.
  std::string absolute(const std::string& path) const;

 private:
  struct Snapshot;
  explicit Settings(std::shared_ptr<const Snapshot> snapshot) : m_snapshot(std::move(snapshot)) {}

  std::shared_ptr<const Snapshot> m_snapshot;
};

}  // namespace hipjit
