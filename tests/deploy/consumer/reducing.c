#include <hipjit/hipjit.h>
#include <stdio.h>

int main(void) {
  const float items[] = {3, 1, 2};
  float sum = 0;
  hipjit_array input = {.count = 3};
  hipjit_array output = {.count = 1};
  if (hipjit_type_named("float32", &input.type) || hipjit_type_named("float32", &output.type) ||
      hipjit_allocate(NULL, sizeof items, &input.data) ||
      hipjit_allocate(NULL, sizeof sum, &output.data) ||
      hipjit_copy(NULL, input.data, items, sizeof items) ||
      hipjit_reduce(NULL, &input, NULL, &output, NULL, NULL) ||
      hipjit_copy(NULL, &sum, output.data, sizeof sum)) {
    fprintf(stderr, "%s\n", hipjit_last_error());
    return 1;
  }
  printf("%g\n", sum);
  return 0;
}
