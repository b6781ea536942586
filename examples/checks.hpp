// Lets an example print its results and fail if one is wrong.
#pragma once

#include <hipjit/hipjit.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace example {

inline int failures = 0;

inline void expect(const std::string& what, bool holds) {
  std::cout << what << (holds ? "\n" : ": WRONG\n");
  failures += holds ? 0 : 1;
}

template <class T>
void expect(std::string what, const hipjit::device_vector<T>& items, const std::vector<T>& right) {
  const std::vector<T> found = items.to_host();
  what += ':';
  for (const T& item : found) what += ' ' + std::to_string(item);
  expect(what, found == right);
}

/// Returns the exit status.
template <class Body>
int run(const Body& body) try {
  body();
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace example
