// Messages with values in them. <format> would add a second to every file's compilation, and GCC 12 lacks it.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace perdix {

// `format` shows any value that has a `toText` overload.
inline std::string toText(std::string_view text) { return std::string(text); }
inline std::string toText(ByteView bytes) { return toHex(bytes); }
std::string toText(i128 number);
std::string toText(u128 number);
template <std::integral T>
  requires(sizeof(T) <= 8)
std::string toText(T number) {
  return std::to_string(number);
}

std::string fillIn(std::string_view pattern, std::initializer_list<std::string> values);

/// Replaces each `{}` with the next value. It is an object so that a `std::string` among the values does not bring
/// `std::format` into the call, which libc++ would make ambiguous.
inline constexpr auto format = [](std::string_view pattern, const auto&... values) {
  return fillIn(pattern, {toText(values)...});
};

}  // namespace perdix
