// Integers of any size. This header is slow to compile: include it from .cpp files that need it, and no others.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>

namespace perdix {

using BigInt = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

}  // namespace perdix
