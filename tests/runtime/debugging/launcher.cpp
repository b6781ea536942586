// launcher FILE KERNEL INDEX [OPTION...] runs one of the file's kernels, for debugging.sh to watch.
#include <hipjit/hipjit.hpp>

#include <fstream>
#include <iostream>
#include <iterator>

int main(int count, char** words) try {
  std::ifstream file(words[1]);
  const std::string source(std::istreambuf_iterator<char>(file), {});
  const hipjit::Module module =
      hipjit::compile(source, {}, {hipjit::Device(), {words + 4, words + count}, {}, words[1]});
  hipjit::device_vector<int> values(module.variable<int>("table").size());
  module.kernel(words[2]).launch_with({1, 4, 8 * sizeof(int)}, values.data(), std::stoi(words[3]));
  std::cout << "finished\n";
} catch (const hipjit::Error& error) {
  std::cout << error.what() << "\n";
  return 1;
}
