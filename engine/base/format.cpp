#include "base/format.hpp"

namespace perdix {

std::string toText(u128 number) {
  std::string digits;
  do {
    digits.insert(digits.begin(), static_cast<char>('0' + number % 10));
    number /= 10;
  } while (number != 0);
  return digits;
}

std::string toText(i128 number) {
  return number < 0 ? "-" + toText(-static_cast<u128>(number)) : toText(static_cast<u128>(number));
}

std::string fillIn(std::string_view pattern, std::initializer_list<std::string> values) {
  std::string text;
  for (const std::string& value : values) {
    const size_t gap = pattern.find("{}");
    if (gap == std::string_view::npos) break;
    text.append(pattern.substr(0, gap)).append(value);
    pattern.remove_prefix(gap + 2);
  }
  return text.append(pattern);
}

}  // namespace perdix
