#include <dlfcn.h>
#include <hipjit/hipjit.h>

#include "algorithms/support.hpp"

namespace test {
namespace {

using hipjit::device_vector;
using testing::ElementsAre;
using testing::HasSubstr;
using CApi = OnDevice;

#define EXPECT_OK(call) EXPECT_EQ(call, HIPJIT_SUCCESS) << hipjit_last_error()

std::string refusal(hipjit_status status, hipjit_status expected = HIPJIT_ERROR_INVALID_ARGUMENT) {
  return status == expected ? hipjit_last_error() : "status " + std::to_string(status);
}

hipjit_type named(const char* name) {
  hipjit_type type = nullptr;
  EXPECT_OK(hipjit_type_named(name, &type));
  return type;
}

template <class T>
hipjit_array array_of(device_vector<T>& items, hipjit_type type, std::int64_t row_length = 0) {
  return {items.data().get(), type, static_cast<std::int64_t>(items.size()), row_length};
}

/// As dlpack.h declares it.
struct DLTensor {
  void* data;
  std::int32_t device_type = 1, device_id = 0, ndim;
  std::uint8_t code, bits;
  std::uint16_t lanes = 1;
  const std::int64_t* shape;
  const std::int64_t* strides = nullptr;
  std::uint64_t byte_offset = 0;
};

TEST_F(CApi, ScansTheLastAxisOfATensorIntoAWiderType) {
  device_vector<bool> flags{false, true, false, true, true, true, true};
  device_vector<std::int32_t> sums(6);
  const std::int64_t shape[] = {2, 1, 3};
  const std::int64_t strides[] = {3, 77, 1};
  DLTensor tensor{.data = flags.data().get(),
                  .ndim = 3,
                  .code = 6,
                  .bits = 8,
                  .shape = shape,
                  .strides = strides,
                  .byte_offset = 1};
  hipjit_array input;
  EXPECT_OK(hipjit_array_from_dlpack(&tensor, &input));
  const hipjit_array output = array_of(sums, named("int32"));
  EXPECT_OK(hipjit_exclusive_scan(nullptr, &input, nullptr, &output, nullptr, nullptr));
  EXPECT_THAT(sums.to_host(), ElementsAre(0, 1, 1, 0, 1, 2));

  tensor.strides = shape;
  EXPECT_THAT(refusal(hipjit_array_from_dlpack(&tensor, &input)), HasSubstr("not contiguous"));
  tensor.code = 3;
  EXPECT_THAT(refusal(hipjit_array_from_dlpack(&tensor, &input)), HasSubstr("type code 3"));
}

TEST_F(CApi, SortsAndSelectsAlongRows) {
  device_vector<float> keys{3, 1, 2, 5, 5, 4}, top(4);
  device_vector<std::int64_t> indices(6);
  const hipjit_array rows = array_of(keys, named("float32"), 3),
                     order = array_of(indices, named("int64")), greatest = array_of(top, rows.type);
  EXPECT_OK(hipjit_argsort(nullptr, &rows, nullptr, &order, nullptr));
  EXPECT_THAT(indices.to_host(), ElementsAre(1, 2, 0, 2, 0, 1));
  EXPECT_OK(hipjit_top_k(nullptr, &rows, nullptr, 2, &greatest, nullptr, nullptr));
  EXPECT_THAT(top.to_host(), ElementsAre(3, 2, 5, 5));
  EXPECT_THAT(refusal(hipjit_top_k(nullptr, &rows, nullptr, 2, &greatest, &order, nullptr)),
              HasSubstr("top_indices"));
  EXPECT_THAT(refusal(hipjit_sort(nullptr, &rows, nullptr, &greatest, nullptr)),
              HasSubstr("values"));

  const hipjit_key key = {"a", 1};
  hipjit_op descending = nullptr;
  EXPECT_OK(hipjit_op_keys(&key, 1, &descending));
  EXPECT_OK(hipjit_sort(nullptr, &rows, nullptr, &order, descending));
  hipjit_op_destroy(descending);
  EXPECT_THAT(keys.to_host(), ElementsAre(3, 2, 1, 5, 5, 4));
  EXPECT_THAT(indices.to_host(), ElementsAre(1, 0, 2, 2, 0, 1));
}

TEST_F(CApi, ReducesSegmentsOfAStructWithState) {
  const hipjit_field fields[] = {{"scale", named("uint32"), 0}, {"shift", named("uint32"), 4}};
  hipjit_type type = nullptr;
  EXPECT_OK(hipjit_type_struct("Map", 8, 4, fields, 2, &type));
  hipjit_op op = nullptr;
  EXPECT_OK(hipjit_op_text("{a.scale * b.scale % m, sum(a, b)}", type, &op));
  EXPECT_OK(hipjit_op_add_code(op, "unsigned sum(Map f, Map g) { return f.shift + g.shift; }"));

  device_vector<Affine> items{{2, 1}, {4, 2}, {5, 3}};
  device_vector<long> bounds{0, 2, 2, 3};
  device_vector<Affine> totals(3);
  const hipjit_array input = array_of(items, type), offsets = array_of(bounds, named("int64")),
                     output = array_of(totals, type);
  for (const unsigned modulus : {7, 6}) {
    EXPECT_OK(hipjit_op_set_value(op, "m", named("uint32"), &modulus));
    EXPECT_OK(hipjit_reduce(nullptr, &input, &offsets, &output, op, nullptr));
    EXPECT_THAT(totals.to_host(), ElementsAre(Affine{8 % modulus, 3}, Affine{0, 0}, Affine{5, 3}));
  }
  hipjit_op_destroy(op);
}

TEST_F(CApi, TakesATypeWithItsOwnOperators) {
  const char* const source =
      "struct Digit { int n; bool operator<(Digit other) const { return n % 10 < other.n % 10; } "
      "};";
  hipjit_type type = nullptr;
  EXPECT_OK(hipjit_type_from_source("Digit", 4, 4, source, &type));
  device_vector<int> items{31, 19, 29, 5, 4, 3};
  device_vector<std::int32_t> found(2);
  hipjit_array input = array_of(items, type, 3);
  const hipjit_array positions = array_of(found, named("int32"));
  EXPECT_OK(hipjit_argmax(nullptr, &input, nullptr, nullptr, &positions, nullptr));
  EXPECT_THAT(found.to_host(), ElementsAre(1, 0));

  EXPECT_OK(hipjit_type_from_source("Digit", 4, 2, source, &input.type));
  EXPECT_THAT(refusal(hipjit_argmax(nullptr, &input, nullptr, nullptr, &positions, nullptr),
                      HIPJIT_ERROR_COMPILATION),
              HasSubstr("layout of Digit"));
}

TEST_F(CApi, NamesAndTextCannotLeaveTheirPlace) {
  device_vector<Affine> items{{2, 1}};
  device_vector<int> result(1);
  const auto read_last = [&](const char* name, const char* field, const char* text = "a.last") {
    const hipjit_type byte = named("uint8");
    const hipjit_field fields[] = {
        {"first", named("uint32"), 0}, {field, byte, 4}, {"last", byte, 5}};
    hipjit_array input = array_of(items, nullptr);
    const hipjit_array output = array_of(result, named("int32"));
    hipjit_op op = nullptr;
    hipjit_status status = hipjit_type_struct(name, 8, 4, fields, 3, &input.type);
    if (status == HIPJIT_SUCCESS) status = hipjit_op_text(text, nullptr, &op);
    if (status == HIPJIT_SUCCESS) status = hipjit_transform(nullptr, &input, 1, &output, op);
    hipjit_op_destroy(op);
    return status;
  };
  // A struct's name only labels it.
  for (const char* name : {"S {}; struct T", "\"\n#error", "float"}) {
    result[0] = 9;
    EXPECT_OK(read_last(name, "middle"));
    EXPECT_EQ(result[0], 0);
  }
  // A field that the compiler took for part of its type would move all that follow it.
  for (const char* field : {"x; char y", "x[2]", "volatile", "const"})
    EXPECT_THAT(refusal(read_last("S", field)), HasSubstr("cannot be the name")) << field;
  for (const char* field : {"__volatile__", "HIPJIT_USER_CODE_END"})
    EXPECT_EQ(read_last("S", field), HIPJIT_ERROR_COMPILATION) << field;
  EXPECT_THAT(
      refusal(read_last("S", "middle", "0; } int f() { return 0"), HIPJIT_ERROR_COMPILATION),
      HasSubstr("closes nothing"));

  hipjit_type type = nullptr;
  EXPECT_THAT(refusal(hipjit_type_from_source("T\"", 4, 4, "struct T { int n; };", &type)),
              HasSubstr("cannot be the name"));
  EXPECT_THAT(refusal(hipjit_type_from_source("T", 4, 4, "} namespace x {", &type),
                      HIPJIT_ERROR_COMPILATION),
              HasSubstr("closes nothing"));
  EXPECT_OK(hipjit_type_from_source("T", 4, 4, "\xEF\xBB\xBFstruct T {\r\n int n;\r\n};", &type));
}

TEST_F(CApi, WorksByKeyAndElementwise) {
  device_vector<unsigned> keys{7, 7, 8, 7}, values{1, 2, 3, 4}, keys_out(4), results(4), groups(1);
  const hipjit_type type = named("uint32");
  const hipjit_array in[] = {array_of(keys, type), array_of(values, type)};
  const hipjit_array unique = array_of(keys_out, type), output = array_of(results, type),
                     count = array_of(groups, type);
  EXPECT_OK(
      hipjit_reduce_by_key(nullptr, &in[0], &in[1], &unique, &output, &count, nullptr, nullptr));
  EXPECT_THAT(results.to_host(), ElementsAre(3, 3, 4, 0));
  EXPECT_EQ(groups[0], 3U);
  EXPECT_OK(
      hipjit_inclusive_scan_by_key(nullptr, &in[0], &in[1], &output, nullptr, nullptr, nullptr));
  EXPECT_THAT(results.to_host(), ElementsAre(1, 3, 3, 4));

  hipjit_op times = nullptr;
  EXPECT_OK(hipjit_op_builtin("multiplies", &times));
  EXPECT_OK(hipjit_transform(nullptr, in, 2, &output, times));
  EXPECT_THAT(results.to_host(), ElementsAre(7, 14, 24, 28));
  hipjit_op_destroy(times);
}

TEST_F(CApi, NamesTheCauseOfABadCall) {
  device_vector<unsigned> items(400, 1U);
  const hipjit_array all = array_of(items, named("uint32"));
  const hipjit_array bytes{all.data, named("int8"), 1, 0};
  hipjit_type type = nullptr;
  hipjit_op op = nullptr;
  EXPECT_THAT(refusal(hipjit_type_named("float24", &type)), HasSubstr("float24"));
  EXPECT_THAT(refusal(hipjit_type_opaque(6, 4, &type)), HasSubstr("alignment 4"));
  EXPECT_THAT(refusal(hipjit_op_builtin("plus<int>{}; x", &op)), HasSubstr("no built-in"));
  EXPECT_THAT(refusal(hipjit_reduce(nullptr, nullptr, nullptr, &all, nullptr, nullptr)),
              HasSubstr("`input` is null"));
  EXPECT_THAT(refusal(hipjit_reduce(nullptr, &all, nullptr, &all, nullptr, nullptr)),
              HasSubstr("`output` has 400 items, but needs 1"));
  EXPECT_THAT(refusal(hipjit_argmin(nullptr, &all, nullptr, nullptr, &bytes, nullptr)),
              HasSubstr("up to 399"));
  EXPECT_EQ(items.to_host(), std::vector(400, 1U));
}

template <class... Arguments>
int cuda(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name))(arguments...);
}

TEST_F(CApi, AnAsynchronousCallCanBeCapturedAndReplayed) {
  if (hipjit::Device().properties().kind != hipjit::DeviceKind::nvidia)
    GTEST_SKIP() << "captures through the CUDA driver";
  device_vector<unsigned> items(1000000, 1U), sums(items.size()), total(1);
  const hipjit_array input = array_of(items, named("uint32")), middle = array_of(sums, input.type),
                     output = array_of(total, input.type);
  const hipjit::Stream stream;
  hipjit_execution execution{.stream = stream.native(), .asynchronous = 1};
  void* context = nullptr;
  void* graph = nullptr;
  void* instance = nullptr;
  ASSERT_EQ(cuda("cuDevicePrimaryCtxRetain", &context, 0), 0);
  ASSERT_EQ(cuda("cuCtxSetCurrent", context), 0);
  hipjit_op greater = nullptr;
  EXPECT_OK(hipjit_op_builtin("greater", &greater));
  const auto enqueue = [&] {
    EXPECT_OK(hipjit_inclusive_scan(&execution, &input, nullptr, &middle, nullptr, nullptr));
    EXPECT_OK(hipjit_sort(&execution, &middle, nullptr, nullptr, greater));
    EXPECT_OK(hipjit_reduce(&execution, &middle, nullptr, &output, nullptr, nullptr));
  };
  enqueue();
  ASSERT_EQ(cuda("cuStreamBeginCapture_v2", stream.native(), 0), 0);
  enqueue();
  execution.asynchronous = 0;
  EXPECT_THAT(refusal(hipjit_reduce(&execution, &middle, nullptr, &output, nullptr, nullptr)),
              HasSubstr("capturing"));
  ASSERT_EQ(cuda("cuStreamEndCapture", stream.native(), &graph), 0);
  ASSERT_EQ(cuda("cuGraphInstantiateWithFlags", &instance, graph, 0ULL), 0);
  for (const unsigned value : {2, 3, 4}) {
    stream.synchronize();
    items.assign(items.size(), value);
    ASSERT_EQ(cuda("cuGraphLaunch", instance, stream.native()), 0);
    EXPECT_OK(hipjit_synchronize(&execution));
    EXPECT_EQ(total[0], static_cast<unsigned>(value * 500000500000));
    EXPECT_EQ(sums[1], value * 999999);
  }
  hipjit_op_destroy(greater);
  EXPECT_EQ(cuda("cuGraphExecDestroy", instance) + cuda("cuGraphDestroy", graph), 0);
}

}  // namespace
}  // namespace test
