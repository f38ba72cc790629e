// What goes into a transaction against what comes out of it, for ada and for each token.
#pragma once

#include "rules/context.hpp"

namespace perdix::rules {

/// Sums are 128 bits wide, which no transaction's amounts can overflow.
class Balance {
 public:
  struct Sides {
    i128 consumed = 0;
    i128 produced = 0;
  };
  struct Token : Sides {
    ByteView policy;
    ByteView name;
  };

  Sides ada;

  void consume(const Output& output);
  void produce(const Output& output);
  /// What is minted counts as consumed, and what is burned as produced.
  void mint(ByteView multiAsset);

  /// The first token whose two sides differ.
  std::optional<Token> unbalancedToken();

 private:
  std::vector<Token> entries_;
};

inline std::string toText(const Balance::Token& token) { return format("{}.{}", token.policy, token.name); }

}  // namespace perdix::rules
