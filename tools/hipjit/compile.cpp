#include <cstdio>
#include <filesystem>

#include "command.hpp"
#include "compile/compiler.hpp"
#include "compile/default_target.hpp"
#include "support/error.hpp"
#include "support/file.hpp"

namespace hipjit::cli {

int run_compile(const Arguments& arguments) {
  cxxopts::Options options("hipjit compile", "Compile HIP source ahead of time.");
  options.add_options()("source", "", cxxopts::value<std::string>())(
      "a,arch", "Target, such as gfx90a (default: the current GPU, or HIPJIT_ARCH)",
      cxxopts::value<std::string>(),
      "ARCH")("n,name", "A template kernel or variable to instantiate; prints its symbol",
              cxxopts::value<Strings>(), "EXPR")(
      "emit", "code, bitcode or assembly", cxxopts::value<std::string>()->default_value("code"),
      "KIND")("o,output", "Output file", cxxopts::value<std::string>(), "FILE");
  options.positional_help("SOURCE [-- compiler options]").parse_positional("source");
  const auto parsed = parse(
      options, arguments, "  hipjit compile saxpy.hip --arch gfx90a -o saxpy.hsaco -- -DTILE=64\n");
  if (!parsed) return 0;
  if (parsed->count("source") == 0) fail(ErrorKind::invalid_argument, "no source file is given");

  const std::filesystem::path path = (*parsed)["source"].as<std::string>();
  Request request{.source = read_file(path), .name = path, .options = arguments.after_dashes};
  if (parsed->count("arch") > 0)
    request.options.push_back("--offload-arch=" + (*parsed)["arch"].as<std::string>());
  request.target = take_target(request.options);
  request.options.insert(request.options.begin(),
                         {"-iquote", std::filesystem::absolute(path).parent_path()});
  if (parsed->count("name") > 0) request.name_expressions = (*parsed)["name"].as<Strings>();
  const auto kind = (*parsed)["emit"].as<std::string>();
  if (!has({"code", "bitcode", "assembly"}, kind))
    fail(ErrorKind::invalid_argument, "--emit is '{}', but must be code, bitcode or assembly",
         kind);
  request.output = kind == "code"
                       ? OutputKind::code
                       : (kind == "bitcode" ? OutputKind::bitcode : OutputKind::assembly);

  const auto artifact = compile_request(request).artifact;
  std::fputs(artifact->log.c_str(), stderr);
  if (!artifact->succeeded) return 1;
  write_file_atomically(parsed->count("output") > 0 ? (*parsed)["output"].as<std::string>()
                                                    : path.stem().string() + ".hsaco",
                        artifact->code);
  for (size_t i = 0; i < request.name_expressions.size(); ++i)
    print(text("{}\t{}\n", request.name_expressions[i], artifact->lowered_names[i]));
  return 0;
}

}  // namespace hipjit::cli
