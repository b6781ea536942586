#include "fuzz/parsers.hpp"

#include <hipjit/hipjit.h>
#include <sys/socket.h>
#include <hipjit/inspect.hpp>
#include <hipjit/sort.hpp>

#include "algorithms/codegen/lambda_text.hpp"
#include "algorithms/codegen/user_text.hpp"
#include "algorithms/recorded/migration/old_kernel.hpp"
#include "algorithms/recorded/stored_call.hpp"
#include "cache/entry.hpp"
#include "code_object/offload_bundle.hpp"
#include "deploy/bundles/bundle.hpp"
#include "deploy/file_format.hpp"
#include "deploy/movable_result.hpp"
#include "deploy/recordings/journal.hpp"
#include "deploy/recordings/recording.hpp"
#include "deploy/redis/redis_settings.hpp"
#include "deploy/server/protocol.hpp"
#include "engines/clang/name_expressions.hpp"
#include "engines/clang/prelude/leading_includes.hpp"
#include "engines/clang/prelude/pch_pruning.hpp"
#include "engines/remedies.hpp"
#include "runtime/embedded.hpp"
#include "support/os/file.hpp"
#include "toolchain/driver_output.hpp"
#include "worker/channel.hpp"

namespace hipjit::test {
namespace {

void require(bool accepted) {
  if (!accepted) fail(ErrorKind::invalid_argument, "refused");
}

void options(std::string_view bytes) {
  Strings words = split(bytes, "\n");
  for (const Macro& macro : parse_options(words, Dialect::clang).macros) macro.as_directive();
  parse_options(words, Dialect::nvrtc);
  names_relative_path(words);
  extract_targets(words);
}

struct FieldText {
  std::string name;
  std::string type;
  std::uint64_t count = 0;
  std::uint64_t offset = 0;

  static auto fields(auto& self) { return std::tie(self.name, self.type, self.count, self.offset); }
};

void type_descriptor(std::string_view bytes) {
  Decoder decoder(bytes);
  const auto name = decoder.next<std::string>();
  const auto [size, alignment] = decoder.next<std::array<std::uint64_t, 2>>();
  const auto texts = decoder.next<std::vector<FieldText>>();
  std::vector<hipjit_field> fields;
  for (const FieldText& field : texts) {
    hipjit_type type = nullptr;
    require(hipjit_type_named(field.type.c_str(), &type) == HIPJIT_SUCCESS);
    require(field.count == 1 || hipjit_type_array(type, field.count, &type) == HIPJIT_SUCCESS);
    fields.push_back({field.name.c_str(), type, field.offset});
  }
  hipjit_type type = nullptr;
  require(hipjit_type_struct(name.c_str(), size, alignment, fields.data(), fields.size(), &type) ==
          HIPJIT_SUCCESS);
}

// The checksums are made right, so that mutations reach what lies behind them.
void cache_entry(std::string_view body) {
  const std::string magic = seal({}, {}).substr(0, 8);
  require(unseal({}, (magic + encode(digest_of(body))).append(body)).has_value());
}

void recording(std::string_view body) { read_recording(FileFormat{"recording", 3}.seal(body)); }

void bundle(std::string_view bytes) {
  const size_t start = FileFormat{"bundle", 1}.magic().size();
  std::string image(bytes);
  require(image.size() > start + sizeof(Digest));
  image.replace(
      start, sizeof(Digest),
      encode(digest_of(bytes.substr(start + sizeof(Digest), encode(Bundle::Header{}).size()))));
  const Bundle opened = Bundle::in_memory(image);
  opened.find({});
  opened.for_each([](const Digest&, const std::string&) {});
}

std::pair<Descriptor, Descriptor> socket_pair() {
  int ends[2];
  require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

template <class Message>
void protocol(std::string_view bytes) {
  auto [reading, writing] = socket_pair();
  write_all(writing.get(), bytes.substr(0, 1 << 16));
  writing = {};
  decode<Message>(receive_message(reading.get()).bytes);
}

std::string framed(const std::string& message) {
  auto [reading, writing] = socket_pair();
  send_message(writing.get(), message);
  writing = {};
  return read_to_end(reading.get()).value();
}

void source_text(std::string_view bytes) {
  survives_precompiling(bytes);
  require(leading_includes_length(bytes) <= bytes.size());
  is_statements(bytes);
  check_self_contained(bytes);
  aliases_in_signature(bytes, {}, nullptr);
}

void diagnostics(std::string_view bytes) {
  parse_driver_output(bytes);
  for (const Platform platform : {Platform::amd, Platform::nvidia})
    find_remedy({}, bytes, {platform});
}

void precompiled_header(std::string_view bytes) {
  std::string pch(bytes);
  disable_records(pch, {PchRecord::deferred_diagnostics});
}

struct Parser {
  void (*parse)(std::string_view);
  std::string (*seed)();
};

const Parser k_parsers[] = {
    {options,
     [] {
       return std::string(
           "-D\nA=1\n-Ihere\n--std=c++17\n-mllvm\n-x\n--maxrregcount=64\n-arch=sm_90\n-Xptxas\n-v");
     }},
    {type_descriptor,
     [] {
       return encode(std::string("Hit"), std::array<std::uint64_t, 2>{16, 4},
                     std::vector<FieldText>{{"t", "float32", 3, 0}, {"id", "int32", 1, 12}});
     }},
    {cache_entry,
     [] {
       return encode(Digest{}, Entry{{{"/a.h", Dependency::Kind::contents, {}, Stamp{}}}, "code"});
     }},
    {recording,
     [] {
       return encode(
           Recording{{{.request = {.source = "x", .options = {"-O3"}}, .files = {{"/a.h"}}}},
                     {"text"},
                     {{"call", "gfx90a"}}});
     }},
    {bundle,
     [] {
       return write_bundle({"0.1", "k", {"gfx90a"}}, {{Digest{}, "one"}, {Digest{1}, "two"}});
     }},
    {protocol<Job>,
     [] { return framed(encode(Job{.request = {.source = "x", .headers = {{"a.h", "y"}}}})); }},
    {protocol<Reply>,
     [] { return framed(encode(Reply{{true, "code", "log", {"name"}}, {{"/a.h"}}})); }},
    {protocol<ServerCall>,
     [] { return framed(encode(ServerCall{"build", Verb::put, "argument"})); }},
    {[](std::string_view bytes) { require(is_offload_bundle(bytes) && unbundle(bytes, "gfx90a")); },
     [] {
       return std::string(k_offload_bundle_magic) +
              encode(size_t{1}, size_t{0}, size_t{4}, std::string("hip-amdgcn-amd-amdhsa--gfx90a"));
     }},
    {[](std::string_view bytes) { inspect(bytes); }, [] { return read_file(HIPJIT_CODE_SAMPLE); }},
    {[](std::string_view bytes) { check_name_expression(std::string(bytes)); },
     [] { return std::string("a::k<(1 > 2), '\\'', S{1}>"); }},
    {source_text,
     [] {
       return std::string(
           "(tuple<T, U> a) -> R { /* c */ return \"s\"[0]; } // d\n#pragma unroll\n");
     }},
    {diagnostics,
     [] {
       return format(
           "a.hip:1:2: error: redefinition of 'f'\n{}:2:6: note: here\n \"clang\" \"-cc1\"",
           "/hipjit-vfs/prelude/prelude.h");
     }},
    {[](std::string_view bytes) { parse_redis_url(bytes); },
     [] { return std::string("redis://user:p%40ss@[::1]:6380/2"); }},
    {[](std::string_view bytes) {
       read_journal(bytes);
       decode<JournalEvent>(bytes);
     },
     [] { return encode(JournalEvent{true, false, Origin::disk, true, 5}); }},
    {precompiled_header,
     [] { return std::string("CPCH\x21\x0c\0\0\2\0\0\0\3\x81\0\0\0\0\0\0", 20); }},
    {[](std::string_view bytes) { unpack_program(bytes, "gfx90a:xnack-"); },
     [] { return read_file(HIPJIT_KERNELS_SAMPLE); }},
    {[](std::string_view bytes) { decode<std::vector<MovableResult>>(bytes); },
     [] { return encode(std::vector<MovableResult>(1)); }},
    {[](std::string_view bytes) { StoredCall(bytes).replay({}); },
     [] {
       pair<int, float>* const items = nullptr;
       const auto call = [&](const Policy& policy) {
         sort(policy, items, items, op("a < b").with("s", 1));
       };
       return calls_made_by("cpu", call).at(0).description;
     }},
    {[](std::string_view bytes) { migration::OldKernel(bytes, {}); },
     [] {
       return std::string(
           "namespace hipjit_user {\nnamespace scope_0123456789abcdef {\nstruct alignas(4) S {\n  "
           "int i;\n};\n"
           "static_assert(sizeof(S) == 4 && alignof(S) == 4, \"\");\n}\n}\nstruct Config {\n};\n"
           "struct Arguments {\n  alignas(8) int* a0;\n};\n"
           "::hipjit::kernels::map<Config>(::hipjit::kernels::make_pointer(arguments.a0), "
           "::hipjit::plus< int>{});");
     }},
};

}  // namespace

bool parse_anything(std::string_view input) {
  if (input.empty()) return false;
  try {
    k_parsers[static_cast<unsigned char>(input[0]) % std::size(k_parsers)].parse(input.substr(1));
    return true;
  } catch (const Error&) {
    return false;
  }
}

Strings seed_inputs() {
  Strings seeds;
  for (const Parser& parser : k_parsers)
    seeds.push_back(static_cast<char>(seeds.size()) + parser.seed());
  return seeds;
}

}  // namespace hipjit::test
