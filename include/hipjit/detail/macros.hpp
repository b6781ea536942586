// Preprocessor loops for HIPJIT_STRUCT and HIPJIT_LAMBDA.
#pragma once

// HIPJIT_FOR_EACH(f, x, a, b, ...) is f(x, a) f(x, b) ..., for up to 250 items. Each step leaves
// the next one unexpanded, and each rescan takes one step.
#define HIPJIT_FOR_EACH(f, x, ...) HIPJIT_RESCAN(HIPJIT_STEP(f, x, __VA_ARGS__, (), ~))
#define HIPJIT_STEP(f, x, item, ...) \
  HIPJIT_IF_PARENTHESISED(item, HIPJIT_DROP, HIPJIT_TAKE)(f, x, item, __VA_ARGS__)
#define HIPJIT_TAKE(f, x, item, ...) f(x, item) HIPJIT_LATER HIPJIT_DROP()()(f, x, __VA_ARGS__)
#define HIPJIT_LATER() HIPJIT_STEP
#define HIPJIT_DROP(...)

#define HIPJIT_RESCAN(...) \
  HIPJIT_RESCAN3(HIPJIT_RESCAN3(HIPJIT_RESCAN3(HIPJIT_RESCAN3(__VA_ARGS__))))
#define HIPJIT_RESCAN3(...) \
  HIPJIT_RESCAN2(HIPJIT_RESCAN2(HIPJIT_RESCAN2(HIPJIT_RESCAN2(__VA_ARGS__))))
#define HIPJIT_RESCAN2(...) \
  HIPJIT_RESCAN1(HIPJIT_RESCAN1(HIPJIT_RESCAN1(HIPJIT_RESCAN1(__VA_ARGS__))))
#define HIPJIT_RESCAN1(...) HIPJIT_SAME(HIPJIT_SAME(HIPJIT_SAME(__VA_ARGS__)))
#define HIPJIT_SAME(...) __VA_ARGS__

// `then` if `tokens` begin with a parenthesis, else `otherwise`.
#define HIPJIT_IF_PARENTHESISED(tokens, then, otherwise) \
  HIPJIT_PICK(HIPJIT_SECOND_OF(HIPJIT_PROBE tokens, 0, ~), then, otherwise)
#define HIPJIT_PROBE(...) ~, 1,
#define HIPJIT_SECOND_OF(...) HIPJIT_SECOND(__VA_ARGS__)
#define HIPJIT_SECOND(first, second, ...) second
#define HIPJIT_PICK(bit, then, otherwise) HIPJIT_PICK_BY(bit, then, otherwise)
#define HIPJIT_PICK_BY(bit, then, otherwise) HIPJIT_PICK_##bit(then, otherwise)
#define HIPJIT_PICK_1(then, otherwise) then
#define HIPJIT_PICK_0(then, otherwise) otherwise

// The arguments from the first parenthesised one on, which is where HIPJIT_FOR_EACH stops.
#define HIPJIT_FROM_PARENTHESIS(...) HIPJIT_RESCAN2(HIPJIT_SKIP(__VA_ARGS__))
#define HIPJIT_SKIP(...) \
  HIPJIT_IF_PARENTHESISED(HIPJIT_FIRST(__VA_ARGS__, ~), HIPJIT_KEEP, HIPJIT_SKIP_ONE)(__VA_ARGS__)
#define HIPJIT_SKIP_ONE(item, ...) HIPJIT_SKIP_LATER HIPJIT_DROP()()(__VA_ARGS__)
#define HIPJIT_SKIP_LATER() HIPJIT_SKIP
#define HIPJIT_KEEP(...) __VA_ARGS__
#define HIPJIT_FIRST(first, ...) first

#define HIPJIT_QUOTE(...) HIPJIT_QUOTE_AS_IS(__VA_ARGS__)
#define HIPJIT_QUOTE_AS_IS(...) #__VA_ARGS__
