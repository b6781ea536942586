#include "compile/compiler.hpp"
