// The ledger's Plutus languages, and the protocol versions at which scripts changed.
#pragma once

#include "base/bytes.hpp"

namespace perdix::plutus {

enum class Language : u8 { V1, V2, V3 };

// Major protocol versions, by the names of their hard forks.
constexpr unsigned kAlonzo = 5;
constexpr unsigned kVasil = 7;
constexpr unsigned kValentine = 8;
constexpr unsigned kChang = 9;
constexpr unsigned kPlomin = 10;
constexpr unsigned kVanRossem = 11;

constexpr unsigned introducedAt(Language language) {
  return language == Language::V1 ? kAlonzo : language == Language::V2 ? kVasil : kChang;
}

}  // namespace perdix::plutus
