// What a tensor compiler's runtime needs: sort, argsort, top-k and running sums along any axis of
// DLPack tensors, slices included. It uses the C interface, and nothing here is built per dtype.
//
//   example-tensor_ops [DTYPE...]      such as int8, uint64, float16 or bfloat16
#include <dlpack/dlpack.h>
#include <hipjit/tensor.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Numbers = std::vector<double>;

void check(hipjit_status status) {
  if (status != HIPJIT_SUCCESS) throw std::runtime_error(hipjit_last_error());
}

DLDataType dtype_named(const std::string& name) {
  for (const auto& [prefix, code] : {std::pair<std::string, std::uint8_t>{"int", kDLInt},
                                     {"uint", kDLUInt},
                                     {"float", kDLFloat},
                                     {"bfloat", kDLBfloat}}) {
    for (const std::uint8_t bits : {8, 16, 32, 64}) {
      if (name == prefix + std::to_string(bits)) return {code, bits, 1};
    }
  }
  throw std::runtime_error("there is no dtype " + name);
}

/// A matrix on the default device, or a view of one.
class Matrix {
 public:
  Matrix(const std::string& dtype, std::int64_t rows, std::int64_t columns)
      : m_dtype(dtype_named(dtype)), m_shape{rows, columns}, m_strides{columns, 1} {
    void* data = nullptr;
    check(hipjit_allocate(nullptr, rows * columns * m_dtype.bits / 8, &data));
    m_data.reset(data, [](void* memory) { hipjit_free(nullptr, memory); });
  }
  Matrix(const std::string& dtype, std::int64_t rows, const Numbers& numbers)
      : Matrix(dtype, rows, static_cast<std::int64_t>(numbers.size()) / rows) {
    Matrix wide("float64", rows, m_shape[1]);
    check(hipjit_copy(nullptr, wide.m_data.get(), numbers.data(), 8 * numbers.size()));
    convert_from(wide);
  }

  /// x[:, :columns]
  Matrix left(std::int64_t columns) const {
    Matrix view = *this;
    view.m_shape[1] = columns;
    return view;
  }

  const hipjit_tensor* tensor() {
    // hipjit asks the driver where the data lies, so any device type that it can reach will do.
    const DLTensor described{m_data.get(), {kDLCPU, 0}, 2, m_dtype, m_shape, m_strides, 0};
    check(hipjit_tensor_from_dlpack(&described, &m_tensor));
    return &m_tensor;
  }

  Numbers numbers() {
    Matrix wide("float64", m_shape[0], m_shape[1]);
    wide.convert_from(*this);
    Numbers result(m_shape[0] * m_shape[1]);
    check(hipjit_copy(nullptr, result.data(), wide.m_data.get(), 8 * result.size()));
    return result;
  }

 private:
  void convert_from(Matrix& other) {
    const hipjit_source source{other.tensor(), 1, nullptr};
    check(hipjit_tensor_transform(nullptr, &source, tensor()));
  }

  DLDataType m_dtype;
  std::int64_t m_shape[2];
  std::int64_t m_strides[2];
  std::shared_ptr<void> m_data;
  hipjit_tensor m_tensor{};
};

bool report(const std::string& what, bool holds) {
  std::printf("%s%s\n", what.c_str(), holds ? "" : ": WRONG");
  return holds;
}

bool works_on(const std::string& dtype) {
  Matrix x = Matrix(dtype, 3,
                    {5, 1, 99,  //
                     2, 8, 99,  //
                     5, 3, 99})
                 .left(2);

  // As in TVM, indices may be floats.
  Matrix sorted(dtype, 3, 2), order("float32", 3, 2);
  check(hipjit_tensor_sort(nullptr, x.tensor(), 0, sorted.tensor(), order.tensor(), nullptr));
  bool passed =
      report("sorted columns of " + dtype, sorted.numbers() == Numbers{2, 1, 5, 3, 5, 8} &&
                                               order.numbers() == Numbers{1, 0, 0, 2, 2, 1});

  Matrix best(dtype, 3, 1);
  check(hipjit_tensor_top_k(nullptr, x.tensor(), -1, 1, best.tensor(), nullptr, nullptr));
  passed &= report("the greatest of each row of " + dtype, best.numbers() == Numbers{5, 8, 5});

  Matrix sums("float64", 3, 2);
  const hipjit_source items{x.tensor(), 1, nullptr};
  check(hipjit_tensor_inclusive_scan(nullptr, &items, 0, sums.tensor(), nullptr, nullptr));
  return report("running sums of " + dtype, sums.numbers() == Numbers{5, 1, 7, 9, 12, 12}) &&
         passed;
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> dtypes(argv + 1, argv + argc);
  if (dtypes.empty()) dtypes = {"float16", "int8"};
  bool passed = true;
  for (const std::string& dtype : dtypes) passed &= works_on(dtype);
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
