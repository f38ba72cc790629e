// The ways in which the engine fails. Every message is written for the user, and names the cause.
#pragma once

#include <stdexcept>
#include <string>

#include "base/format.hpp"

namespace perdix {

/// Whose fault a failure is, which decides what the caller can do about it.
enum class Fault {
  Input,        ///< The user's own request or files.
  Source,       ///< Bytes from a source arrived damaged.
  Storage,      ///< The disk failed, is full, or holds damaged data.
  Unsupported,  ///< The chain or the store needs a newer version of the app.
};

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

/// Bytes or text that do not have the form expected. A caller that knows where they came from says so.
class FormatError : public Error {
 public:
  explicit FormatError(const std::string& message) : Error(Fault::Input, message) {}
};

/// A block or transaction breaks a rule of the protocol.
class RuleViolation : public std::runtime_error {
 public:
  /// `rule` is a literal: the name that the Haskell node gives the failure, where it has one.
  RuleViolation(const char* rule, const std::string& message) : std::runtime_error(message), rule_(rule) {}
  const char* rule() const { return rule_; }

 private:
  const char* rule_;
};

/// Throws a `RuleViolation` whose message shows the values that disagree.
template <class... Values>
[[noreturn, gnu::cold]] void refuse(const char* rule, std::string_view pattern, const Values&... values) {
  throw RuleViolation(rule, format(pattern, values...));
}

}  // namespace perdix
