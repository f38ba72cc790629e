#include "forge/bulk/coin.hpp"

namespace perdix::forge::bulk {

void Purse::add(Coin coin) {
  coins_.front().push_back(std::move(coin));
  ++size_;
}

void Purse::age() {
  std::vector<Coin> old = std::move(coins_.back());
  coins_.pop_back();
  std::ranges::move(coins_.back(), std::back_inserter(old));
  coins_.back() = std::move(old);
  coins_.emplace_front();
}

Coin Purse::take(Random& random, size_t age) {
  age = std::min(age, coins_.size() - 1);
  while (coins_[age].empty() && age + 1 < coins_.size()) ++age;
  while (coins_[age].empty()) --age;
  std::vector<Coin>& peers = coins_[age];
  std::swap(peers[random.indexBelow(peers.size())], peers.back());
  Coin coin = std::move(peers.back());
  peers.pop_back();
  --size_;
  return coin;
}

}  // namespace perdix::forge::bulk
