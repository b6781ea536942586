#include "shared_code/selection.hpp"

#include <algorithm>

#include "shared_code/host_names.hpp"

namespace hipjit {
namespace {

bool is_internal(const Declaration& declaration) {
  return declaration.is_static || has(declaration.scope, "");
}

/// Members that the language or hipjit calls without the user naming them.
bool is_called_implicitly(std::string_view name) {
  return name == "operator" || name == "begin" || name == "end" || name == "get";
}

}  // namespace

Selection::Selection(std::vector<Candidate> candidates, Extent extent)
    : m_candidates(std::move(candidates)), m_extent(extent), m_is_chosen(m_candidates.size()) {
  for (std::size_t i = 0; i < m_candidates.size(); ++i) {
    const Declaration& declaration = *m_candidates[i].declaration;
    m_namespaces.insert(declaration.scope.begin(), declaration.scope.end());
    if (declaration.kind == DeclarationKind::using_directive) continue;
    for (const std::string_view name : declaration.names) m_by_name.emplace(name, i);
  }
}

void Selection::add(std::string_view text, const HostSite& site, Unit unit, int position) {
  m_words.insert(site.scope.begin(), site.scope.end());
  m_depth.emplace(unit, 0);
  note(text, site, unit, position);
  // A new word may wake a member of a class that was chosen before, so all are read again.
  for (std::size_t known = 0; known != m_words.size() + std::ranges::count(m_is_chosen, true);) {
    known = m_words.size() + std::ranges::count(m_is_chosen, true);
    for (std::size_t i = 0; i < m_candidates.size(); ++i) {
      m_is_chosen[i] = m_is_chosen[i] || is_wanted(m_candidates[i]);
      if (m_is_chosen[i]) note_declaration(m_candidates[i]);
    }
  }
}

std::vector<Candidate> Selection::chosen() const {
  std::vector<Candidate> result;
  for (std::size_t i = 0; i < m_candidates.size(); ++i) {
    if (m_is_chosen[i]) result.push_back(m_candidates[i]);
  }
  std::ranges::stable_sort(result, {}, [&](const Candidate& candidate) {
    if (candidate.source->is_header) return std::tuple(0, 0, 0);
    return std::tuple(1, -m_depth.at(candidate.unit), candidate.unit);
  });
  return result;
}

std::vector<std::string_view> Selection::unused_members(const Declaration& declaration) const {
  std::vector<std::string_view> unused;
  for (const Declaration& member : declaration.members) {
    const bool can_change =
        member.kind == DeclarationKind::variable && member.is_static && !member.is_constant;
    if ((member.kind == DeclarationKind::function || can_change) &&
        !is_member_wanted(member, declaration.names.empty() ? "" : declaration.names[0])) {
      unused.push_back(member.text);
    } else {
      std::ranges::copy(unused_members(member), std::back_inserter(unused));
    }
  }
  return unused;
}

void Selection::note(std::string_view text, const HostSite& site, Unit unit, int position) {
  for (const Mention& mention : mentions_in(text)) {
    m_words.insert(mention.name);
    if (mention.is_member) continue;
    Use& use = m_uses[mention.name][unit];
    use.position = std::max(use.position, position);
    use.is_standard &=
        is_probed_name(mention.name) && !mention.is_qualified && !has(site.own_names, mention.name);
  }
}

void Selection::note_declaration(const Candidate& candidate) {
  const Declaration& declaration = *candidate.declaration;
  m_words.insert(declaration.scope.begin(), declaration.scope.end());
  m_depth.emplace(candidate.unit, 0);
  const char* from = declaration.text.data();
  for (const std::string_view unused : unused_members(declaration)) {
    note({from, unused.data()}, candidate.source->site, candidate.unit, INT_MAX);
    from = unused.data() + unused.size();
  }
  note({from, declaration.text.data() + declaration.text.size()}, candidate.source->site,
       candidate.unit, INT_MAX);
}

bool Selection::is_wanted(const Candidate& candidate) {
  const Declaration& declaration = *candidate.declaration;
  if (declaration.kind == DeclarationKind::preprocessor) {
    if (m_extent == Extent::needed) return true;
    return std::ranges::any_of(m_candidates, [&](const Candidate& other) {
      return other.source == candidate.source && m_is_chosen[&other - m_candidates.data()];
    });
  }
  if (declaration.names.empty() || declaration.is_host_only) return false;
  const bool is_near = m_depth.contains(candidate.unit) && is_in_reach(declaration.scope);
  if (declaration.kind == DeclarationKind::using_directive) {
    const std::string_view target = declaration.names[0];
    return is_near && (target == "std" || target == "hipjit" || m_namespaces.contains(target));
  }
  if (is_type(declaration.owner)) {
    return belongs_to_chosen(candidate, declaration.owner) &&
           is_member_wanted(declaration, declaration.owner);
  }
  if (declaration.is_operator() ||
      (declaration.kind == DeclarationKind::function && m_extent == Extent::whole)) {
    const auto is_chosen = [&](std::string_view name) {
      return belongs_to_chosen(candidate, name);
    };
    if (std::ranges::any_of(declaration.head, is_chosen)) return true;
  }
  if (!declaration.is_operator()) return is_named(candidate);
  // An operator for other types, such as those that HIPJIT_STRUCT describes, or for any.
  return is_near &&
         std::ranges::none_of(declaration.head, [&](auto name) { return is_type(name); });
}

bool Selection::is_named(const Candidate& candidate) {
  const Declaration& declaration = *candidate.declaration;
  if (!is_in_reach(declaration.scope)) return false;
  for (const std::string_view name : declaration.names) {
    const auto uses = m_uses.find(name);
    if (uses == m_uses.end()) continue;
    if (m_extent == Extent::needed) return true;
    for (const auto& [unit, use] : uses->second) {
      const auto comes_first = [&, unit = unit, use = use](const Candidate& own) {
        const Declaration& other = *own.declaration;
        return own.unit == unit && own.position <= use.position && other.is_definition &&
               !is_type(other.owner) &&
               (candidate.source->is_header ? other.scope == declaration.scope
                                            : is_in_reach(other.scope));
      };
      const bool is_own = unit == candidate.unit;
      if (is_own && candidate.position <= use.position) return true;
      if (use.is_standard && !candidate.source->is_header) continue;
      if (!is_own && unit != k_no_unit && is_internal(declaration)) continue;
      if (any_named(name, comes_first)) continue;
      if (!is_own) m_depth[candidate.unit] = std::max(m_depth[candidate.unit], m_depth[unit] + 1);
      return true;
    }
  }
  return false;
}

bool Selection::is_in_reach(const Strings& scope) const {
  return std::ranges::all_of(
      scope, [&](const std::string& name) { return name.empty() || m_words.contains(name); });
}

bool Selection::is_member_wanted(const Declaration& member, std::string_view owner) const {
  const std::string_view name = member.names[0];
  return !member.is_host_only && (m_extent == Extent::whole || name == owner ||
                                  is_called_implicitly(name) || m_words.contains(name));
}

/// Another unit's function counts, unless that unit has a different type of the same name.
bool Selection::belongs_to_chosen(const Candidate& candidate, std::string_view type) const {
  return any_named(type, [&](const Candidate& chosen) {
    const Declaration& declaration = *chosen.declaration;
    if (!m_is_chosen[&chosen - m_candidates.data()] || declaration.kind != DeclarationKind::type)
      return false;
    if (chosen.unit == candidate.unit) return true;
    return !is_internal(*candidate.declaration) && !is_internal(declaration) &&
           !any_named(type, [&](const Candidate& other) {
             return other.unit == candidate.unit && other.declaration->is_definition &&
                    (other.declaration->text != declaration.text ||
                     other.declaration->scope != declaration.scope);
           });
  });
}

bool Selection::is_type(std::string_view name) const {
  return any_named(name, [](const Candidate& candidate) {
    return candidate.declaration->kind == DeclarationKind::type;
  });
}

template <class Test>
bool Selection::any_named(std::string_view name, const Test& test) const {
  const auto [first, last] = m_by_name.equal_range(name);
  return std::any_of(first, last,
                     [&](const auto& entry) { return test(m_candidates[entry.second]); });
}

}  // namespace hipjit
