// Chooses the shared declarations that some text needs.
//
// It goes by names, and may choose more than is needed: which declaration a name means is left to
// the device compiler. What it does decide is which translation unit's declarations count, since
// two units may give one name to different things.
#pragma once

#include <climits>
#include <map>
#include <set>

#include "shared_code/declarations.hpp"

namespace hipjit {

/// Numbers the host's translation units from 1.
using Unit = int;
/// For text that no unit holds, such as the source that compile() is given.
inline constexpr Unit k_no_unit = 0;

struct Candidate {
  const Declaration* declaration;
  const SharedText* source;  ///< The block or header that it was cut from.
  Unit unit;
  int position;  ///< Of its block among the unit's blocks and lambdas.
};

class Selection {
 public:
  /// `whole` takes classes with all their members, and any function that names them. That suits a
  /// type, since what will be done with it is not known yet. `needed` takes only what is named.
  enum class Extent : bool { needed, whole };

  /// The candidates must outlive this, as must every text that it is given.
  Selection(std::vector<Candidate> candidates, Extent extent);

  /// Adds what `text` needs. It stands at `site`, and at `position` in its unit.
  void add(std::string_view text, const HostSite& site, Unit unit, int position = INT_MAX);

  /// What has been chosen, with declarations before those that need them, and perhaps repeated.
  std::vector<Candidate> chosen() const;

  /// The parts of a chosen class that nothing needs, and which need not compile for a device.
  std::vector<std::string_view> unused_members(const Declaration& declaration) const;

 private:
  struct Use {
    int position = 0;         ///< The latest at which the name is used.
    bool is_standard = true;  ///< Whether the host found the standard library's meaning each time.
  };

  void note(std::string_view text, const HostSite& site, Unit unit, int position);
  void note_declaration(const Candidate& candidate);
  bool is_wanted(const Candidate& candidate);
  bool is_named(const Candidate& candidate);
  bool is_in_reach(const Strings& scope) const;
  bool is_member_wanted(const Declaration& member, std::string_view owner) const;
  bool belongs_to_chosen(const Candidate& candidate, std::string_view type) const;
  bool is_type(std::string_view name) const;
  template <class Test>
  bool any_named(std::string_view name, const Test& test) const;

  std::vector<Candidate> m_candidates;
  Extent m_extent;
  std::multimap<std::string_view, std::size_t> m_by_name;
  std::vector<bool> m_is_chosen;
  std::map<std::string_view, std::map<Unit, Use>> m_uses;
  std::set<std::string_view> m_words;  ///< Members and namespaces too.
  std::set<std::string_view> m_namespaces;
  std::map<Unit, int> m_depth;  ///< Greater for a unit than for those that need it.
};

}  // namespace hipjit
