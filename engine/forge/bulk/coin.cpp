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
  return remove(age, random.indexBelow(coins_[age].size()));
}

std::optional<Coin> Purse::takeOf(const Owner& owner, size_t age) {
  for (size_t looks = 0; age < coins_.size(); ++age) {
    const std::vector<Coin>& peers = coins_[age];
    for (size_t index = peers.size(); index-- > 0;) {
      if (peers[index].owner == owner) return remove(age, index);
      if (++looks == kMostLooks) return std::nullopt;
    }
  }
  return std::nullopt;
}

std::optional<Coin> Purse::takeBeside(const Owner& owner) {
  constexpr size_t kReach = 100;
  const std::vector<Coin>& peers = coins_[lastAge_];
  const size_t end = std::min(peers.size(), lastIndex_ + kReach);
  for (size_t index = lastIndex_ - std::min(lastIndex_, kReach); index < end; ++index) {
    if (peers[index].owner == owner) return remove(lastAge_, index);
  }
  return std::nullopt;
}

Coin Purse::remove(size_t age, size_t index) {
  lastAge_ = age;
  lastIndex_ = index;
  std::vector<Coin>& peers = coins_[age];
  std::swap(peers[index], peers.back());
  Coin coin = std::move(peers.back());
  peers.pop_back();
  --size_;
  return coin;
}

}  // namespace perdix::forge::bulk
