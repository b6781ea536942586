// What a tensor compiler's runtime needs: sort, argsort, top-k, sort by key and running sums along
// the last axis of DLPack tensors. It uses the C interface, and nothing here is built per dtype.
//
//   example-tensor_ops [DTYPE...]      such as int8, uint64, float16 or bfloat16
#include <dlpack/dlpack.h>
#include <hipjit/hipjit.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Numbers = std::vector<double>;

constexpr std::int64_t k_rows = 6;
constexpr std::int64_t k_length = 100;
constexpr std::int64_t k_top = 5;

void check(hipjit_status status) {
  if (status != HIPJIT_SUCCESS) throw std::runtime_error(hipjit_last_error());
}

DLDataType dtype_named(const std::string& name) {
  constexpr std::uint8_t k_bool = 6;  // kDLBool, which DLPack has since 0.8.
  if (name == "bool") return {k_bool, 8, 1};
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

/// A matrix of k_rows rows on the default device.
class Tensor {
 public:
  Tensor(const std::string& dtype, std::int64_t length)
      : m_dtype(dtype_named(dtype)), m_length(length) {
    void* data = nullptr;
    check(hipjit_allocate(nullptr, k_rows * length * m_dtype.bits / 8, &data));
    m_data.reset(data, [](void* memory) { hipjit_free(nullptr, memory); });
  }
  Tensor(const std::string& dtype, const Numbers& numbers) : Tensor(dtype, k_length) {
    const Tensor wide("float64", k_length);
    check(hipjit_copy(nullptr, wide.m_data.get(), numbers.data(), 8 * numbers.size()));
    convert_from(wide);
  }

  hipjit_array array() const {
    std::int64_t shape[] = {k_rows, m_length};
    // hipjit asks the driver where the data lies, so any device type that it can reach will do.
    const DLTensor tensor{m_data.get(), {kDLCPU, 0}, 2, m_dtype, shape, nullptr, 0};
    hipjit_array result;
    check(hipjit_array_from_dlpack(&tensor, &result));
    return result;
  }

  Numbers numbers() const {
    const Tensor wide("float64", m_length);
    wide.convert_from(*this);
    Numbers result(k_rows * m_length);
    check(hipjit_copy(nullptr, result.data(), wide.m_data.get(), 8 * result.size()));
    return result;
  }

 private:
  void convert_from(const Tensor& other) const {
    const hipjit_array from = other.array();
    const hipjit_array to = array();
    check(hipjit_transform(nullptr, &from, 1, &to, nullptr));
  }

  DLDataType m_dtype;
  std::int64_t m_length;
  std::shared_ptr<void> m_data;
};

/// Whole numbers that every dtype holds, with many ties.
Numbers sample(unsigned limit) {
  Numbers numbers(k_rows * k_length);
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = double((i * 2654435761U >> 7) % limit);
  return numbers;
}

struct Sorted {
  Numbers keys, indices;
};

/// The first `k` of each row's stable order.
Sorted sorted_on_host(const Numbers& keys, bool descending, std::int64_t k) {
  Sorted result;
  for (auto row = keys.begin(); row != keys.end(); row += k_length) {
    std::vector<int> order(k_length);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return descending ? row[b] < row[a] : row[a] < row[b]; });
    for (std::int64_t i = 0; i < k; ++i) {
      result.keys.push_back(row[order[i]]);
      result.indices.push_back(order[i]);
    }
  }
  return result;
}

bool report(const std::string& what, bool holds) {
  std::printf("%s%s\n", what.c_str(), holds ? "" : ": WRONG");
  return holds;
}

bool sorts(const std::string& dtype, const std::string& index_dtype, bool descending) {
  hipjit_op order = nullptr;
  check(hipjit_op_builtin(descending ? "greater" : "less", &order));
  const std::unique_ptr<hipjit_op_t, void (*)(hipjit_op)> owner(order, hipjit_op_destroy);
  const Numbers numbers = sample(dtype == "bool" ? 2 : 60);
  const Sorted all = sorted_on_host(numbers, descending, k_length);
  const Sorted top = sorted_on_host(numbers, descending, k_top);
  const std::string suffix =
      " of " + dtype + (descending ? ", descending, " : ", ascending, ") + index_dtype;

  const Tensor keys(dtype, numbers);
  const Tensor indices(index_dtype, k_length);
  const Tensor top_keys(dtype, k_top);
  const Tensor top_indices(index_dtype, k_top);
  const hipjit_array arrays[] = {keys.array(), indices.array(), top_keys.array(),
                                 top_indices.array()};
  check(hipjit_argsort(nullptr, &arrays[0], nullptr, &arrays[1], order));
  bool passed = report("argsort" + suffix, indices.numbers() == all.indices);
  check(hipjit_top_k(nullptr, &arrays[0], nullptr, k_top, &arrays[2], &arrays[3], order));
  passed &= report("top-k" + suffix,
                   top_keys.numbers() == top.keys && top_indices.numbers() == top.indices);
  check(hipjit_sort(nullptr, &arrays[0], nullptr, nullptr, order));
  passed &= report("sort" + suffix, keys.numbers() == all.keys);

  Numbers columns(numbers.size());
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = double(i % k_length);
  const Tensor again(dtype, numbers);
  const Tensor values(index_dtype, columns);
  const hipjit_array pair[] = {again.array(), values.array()};
  check(hipjit_sort(nullptr, &pair[0], nullptr, &pair[1], order));
  return report("stable sort by key" + suffix,
                again.numbers() == all.keys && values.numbers() == all.indices) &&
         passed;
}

bool sums(const std::string& dtype, const std::string& sum_dtype, bool exclusive) {
  const Numbers numbers = sample(dtype == "bool" ? 2 : 60);
  const Tensor items(dtype, numbers);
  const Tensor totals(sum_dtype, k_length);
  const hipjit_array input = items.array();
  const hipjit_array output = totals.array();
  check((exclusive ? hipjit_exclusive_scan : hipjit_inclusive_scan)(nullptr, &input, nullptr,
                                                                    &output, nullptr, nullptr));
  Numbers right;
  double total = 0;
  for (const double number : numbers) {
    total = (right.size() % k_length == 0 ? 0 : total) + number;
    right.push_back(exclusive ? total - number : total);
  }
  return report(
      (exclusive ? "exclusive sum of " : "inclusive sum of ") + dtype + " as " + sum_dtype,
      totals.numbers() == right);
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> dtypes(argv + 1, argv + argc);
  if (dtypes.empty()) dtypes = {"float16", "int8"};
  bool passed = sums("bool", "int32", false);
  bool flip = false;  // Each dtype takes the other direction, index type and kind of sum.
  for (const std::string& dtype : dtypes) {
    flip = !flip;
    passed &= sorts(dtype, flip ? "int32" : "int64", flip);
    passed &= sums(dtype, flip ? "float64" : "int64", flip);
  }
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
