// One specialisation of a kernel template, with its arguments.
#pragma once

#include "algorithms/codegen/operands.hpp"

namespace hipjit {

/// A kernel that starts early saves the gap between two launches of one call. Its function begins
/// with await_earlier_kernel().
enum class Start : bool { in_turn, early };

/// Names `template <class Config, ...> HIPJIT_INLINE void function(operands...)` in namespace
/// hipjit::kernels. Both are literals.
struct KernelTemplate {
  const char* header;  ///< Beneath hipjit/: "kernels/gpu/map.hpp".
  const char* function;
  Start start = Start::in_turn;
};

/// Cheap to build on every call: it allocates nothing, and generates no text until it is compiled.
class KernelSpec {
 public:
  /// `threads` is the block size, and Config::threads.
  KernelSpec(const KernelTemplate& source, int threads)
      : m_tree(Operand::leaf({source.function, nullptr, Role::apply, 0, threads})),
        m_start(source.start) {
    m_tree.add({source.header, nullptr, Role::include, 0, 0});
  }

  /// Adds `static constexpr int name` or `using name` to Config. `name` is a literal. The constant
  /// "resident_blocks" also caps registers, so that so many blocks fit a multiprocessor.
  KernelSpec& set(const char* name, int value) {
    m_tree.add({name, nullptr, Role::constant, 0, value});
    return *this;
  }
  KernelSpec& set(const char* name, const Type& type) {
    m_tree.add({name, &type, Role::constant, 0, 0});
    return *this;
  }

  /// Appends the function's parameters: Operands, numbers, or pointers, which arrive raw.
  template <class... Arguments>
  KernelSpec& pass(const Arguments&... arguments) {
    (add_argument(m_tree, arguments), ...);
    return *this;
  }

  Start start() const { return m_start; }
  int threads() const { return m_tree.root().number; }
  std::size_t argument_bytes() const { return 8 * m_tree.words().size(); }
  /// The root's text is the function; its children are the include, constants and parameters.
  const Operand& tree() const { return m_tree; }

 private:
  Operand m_tree;
  Start m_start;
};

}  // namespace hipjit
