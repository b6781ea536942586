// The same work through the C++ interface, the command line and CMake.
#include <hipjit/module.hpp>

#include <cstdio>
#include <filesystem>

#include "compile/toolchains.hpp"
#include "measure.hpp"
#include "runtime/entry_points.hpp"
#include "runtime/names.hpp"
#include "runtime/program.hpp"
#include "support/os/process.hpp"

namespace hipjit::bench {
namespace {

namespace fs = std::filesystem;

double time_command(const Strings& arguments) {
  return milliseconds([&] {
    if (wait_for(spawn({arguments})) != 0)
      fail(ErrorKind::system, "this failed: {}", join(arguments, " "));
  });
}

/// Writes sources that no cache has seen into `folder`, and returns their paths.
Strings write_sources(const std::string& folder, int count, const Request& request) {
  fs::create_directories(folder);
  Strings paths;
  for (int i = 0; i < count; ++i) {
    write_file_atomically(paths.emplace_back(format("{}/k{}.hip", folder, i)),
                          "#include <hip/hip_runtime.h>\n" + made_new(request).source);
  }
  return paths;
}

void library_rows(const Setting& setting, const std::string& size, const Request& request) {
  const RtcClient theirs(setting.peer);
  const auto build = [&] { return milliseconds([&] { build_program(made_new(request)); }); };
  build();
  compare("C++, " + size + " module for gfx90a", setting.runs, build,
          [&] { return time_compile(theirs, made_new(request)); });

  // The peer compiles the same prelude, source and loops over threads, and does not load them.
  const std::string source = setting.scratch + "/host.cpp";
  Strings clang = {toolchain_for(Platform::cpu).clang,
                   "--driver-mode=g++",
                   "-std=c++17",
                   "-O3",
                   "-march=native",
                   "-shared",
                   "-fPIC",
                   "-fdeclspec",
                   "-w",
                   "-D__HIPCC_RTC__",
                   "-DHIPJIT_PLATFORM_CPU",
                   "-I" + setting.scratch,
                   format("-I{}/include", HIPJIT_SOURCES),
                   "-include",
                   "hipjit/kernels/platform/cpu/prelude.hpp",
                   source,
                   "-o",
                   source + ".so"};
  append(clang, request.options);
  const auto load = [&](const Request& which) {
    return milliseconds(
        [&] { compile(which.source, which.name_expressions, {Device("cpu"), which.options}); });
  };
  load(request);
  std::string whole = request.source;
  Strings kernels = request.name_expressions;
  append(kernels, guess_kernels(request.source));
  for (const std::string& kernel : kernels)
    whole += format("\nauto* entry_{} = &{};", whole.size(), entry_point(kernel, "cpu"));
  write_file_atomically(source, whole);
  compare(
      "C++, " + size + " module for the CPU, loaded", setting.runs,
      [&] { return load(made_new(request)); }, [&] { return time_command(clang); }, "clang++");
}

void command_rows(const Setting& setting, const std::string& hipcc, const std::string& size,
                  const Request& request) {
  const std::string folder = setting.scratch + "/command";
  const auto time_one = [&](Strings command, bool is_new) -> Trial {
    const std::string source = write_sources(folder, 1, request)[0];
    append(command, request.options);
    command.insert(command.begin() + 2, {source, "-o", folder + "/k.co"});
    time_command(command);
    return [=] {
      if (is_new) write_sources(folder, 1, request);
      return time_command(command);
    };
  };
  const Strings ours = {HIPJIT_CLI, "compile", "--arch", "gfx90a", "--"};
  const Trial theirs = time_one({hipcc, "--genco", "--offload-arch=gfx90a"}, false);
  compare("command line, " + size + " file", 5, time_one(ours, true), theirs, "hipcc");
  compare("command line, " + size + " file, unchanged", 5, time_one(ours, false), theirs, "hipcc");
}

constexpr const char* k_project = R"(cmake_minimum_required(VERSION 3.25)
project(kernels NONE)
file(GLOB sources *.hip)
if(HIPCC)
  foreach(source IN LISTS sources)
    add_custom_command(OUTPUT "${source}.co" DEPENDS "${source}" COMMAND "${HIPCC}" --genco
                       --offload-arch=gfx90a --offload-arch=gfx1030 "${source}" -o "${source}.co")
    list(APPEND outputs "${source}.co")
  endforeach()
  add_custom_target(kernels ALL DEPENDS ${outputs})
else()
  add_executable(hipjit::cli IMPORTED)
  set_target_properties(hipjit::cli PROPERTIES IMPORTED_LOCATION "${CLI}")
  include("${SOURCES}/cmake/HipjitKernels.cmake")
  add_custom_target(kernels ALL)
  hipjit_add_kernels(kernels ARCHITECTURES gfx90a gfx1030 EMIT offload-bundle SOURCES ${sources})
endif()
)";

void cmake_row(const Setting& setting, const std::string& hipcc, int files) {
  const std::string cmake = find_program("cmake").value_or("cmake");
  const auto time_build = [&](const std::string& name, const Strings& settings) -> Trial {
    const std::string folder = format("{}/{}-{}", setting.scratch, name, files);
    write_sources(folder, files, saxpy());
    write_file_atomically(folder + "/CMakeLists.txt", k_project);
    Strings configure = {cmake, "-G", "Ninja", "-S", folder, "-B", folder + "/build"};
    append(configure, settings);
    time_command(configure);
    return [=] {
      write_sources(folder, files, saxpy());
      return time_command({cmake, "--build", folder + "/build"});
    };
  };
  compare(format("CMake, {} edited files for two targets", files), 3,
          time_build("ours", {"-DCLI=" HIPJIT_CLI, "-DSOURCES=" HIPJIT_SOURCES}),
          time_build("theirs", {"-DHIPCC=" + hipcc}), "hipcc");
}

}  // namespace

void run_interface_rows(const Setting& setting) {
  fs::create_directories(setting.scratch + "/hipjit");
  fs::create_directory_symlink(HIPJIT_SOURCES "/kernels", setting.scratch + "/hipjit/kernels");
  const std::pair<std::string, Request> sizes[] = {
      {"a small", saxpy()},
      {"a large", annotated_request(HIPJIT_PROGRAMS "/lattice_boltzmann.hip")}};
  for (const auto& [size, request] : sizes) library_rows(setting, size, request);

  const std::string hipcc = toolchain_for(Platform::amd).location.hipcc;
  if (hipcc.empty()) {
    std::puts("the command line and CMake: skipped, since this toolchain has no hipcc");
    return;
  }
  for (const auto& [size, request] : sizes) command_rows(setting, hipcc, size, request);
  for (const int files : {1, 20}) cmake_row(setting, hipcc, files);
}

}  // namespace hipjit::bench
