// The whole C++ interface.
#pragma once

#include <hipjit/version.h>
#include <hipjit/device.hpp>
#include <hipjit/device_ptr.hpp>
#include <hipjit/device_vector.hpp>
#include <hipjit/error.hpp>
