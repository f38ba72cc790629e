// The steps of a chain with a large state: many accounts, many outputs, and full blocks of payments among them.
#pragma once

#include "chain/address_text.hpp"
#include "forge/bulk/world.hpp"

namespace perdix::forge::bulk {

class StateChain {
 public:
  StateChain(World& world, u64 accounts)
      : world_(world),
        accounts_(accounts),
        firstAccount_(world.keys.fresh(static_cast<size_t>(accounts))),
        firstKey_(world.keys.fresh(static_cast<size_t>(kAddressesPerAccount * accounts))) {}

  void registerAccounts() {
    for (KeyNumber done = 0; done < accounts_;) {
      Order order;
      while (done < accounts_ && order.signers.size() < kAccountsPerTx) {
        world_.registerAccount(order, firstAccount_ + done++);
      }
      world_.submit(order);
    }
  }

  /// Remembers only as many as the payments can use, from all over the set.
  void createOutputs(u64 outputs, u64 toRemember) {
    const Lovelace mean = world_.teller.faucet() / 10 * 8 / outputs;
    const u64 stride = std::max<u64>(outputs / toRemember, 1);
    for (u64 done = 0; done < outputs;) {
      Order order;
      for (; done < outputs && order.outputs.size() < kOutputsPerTx; ++done) {
        order.outputs.push_back({owner(done), mean / 2 + world_.random.below(mean)});
      }
      world_.submit(order);
      for (Coin& coin : order.outputs) {
        if (world_.random.below(stride) == 0) purse_.add(std::move(coin));
      }
    }
    endBlock();
  }

  /// Makes a coin available to the payments.
  void remember(Coin coin) { purse_.add(std::move(coin)); }

  void waitUntil(Slot slot) {
    while (world_.producer.slot() < slot) endBlock();
  }

  /// Each payment spends two outputs from anywhere in the set, and so has two witnesses.
  void payUntil(Slot slot) {
    while (world_.producer.slot() < slot) {
      while (world_.producer.hasRoomFor(kMostPaymentBytes)) {
        Order order;
        for (int twice = 0; twice < 2; ++twice) {
          order.inputs.push_back(purse_.take(world_.random, Purse::kOldAge + 1));
          order.outputs.push_back({owner(world_.random.below(kAddressesPerAccount * accounts_))});
        }
        world_.submit(order);
        for (Coin& coin : order.outputs) purse_.add(std::move(coin));
      }
      endBlock();
    }
  }

  Json sampleAccounts() const {
    Json sample = Json::array();
    const u64 count = std::min(kSampledAccounts, accounts_);
    for (u64 number = 0; number < count; ++number) {
      sample.push(toText(world_.teller.rewardAccountOf(owner(number * accounts_ / count).account)));
    }
    return sample;
  }

  /// Consecutive numbers go round the accounts.
  Owner owner(u64 number) const {
    return {firstKey_ + static_cast<KeyNumber>(number % (kAddressesPerAccount * accounts_)),
            firstAccount_ + static_cast<KeyNumber>(number % accounts_)};
  }
  void endBlock() {
    world_.producer.endBlock();
    purse_.age();
  }

 private:
  static constexpr size_t kAccountsPerTx = 70;
  static constexpr size_t kOutputsPerTx = 20;
  static constexpr u64 kAddressesPerAccount = 2;
  static constexpr u64 kSampledAccounts = 1000;
  static constexpr size_t kMostPaymentBytes = 460;

  World& world_;
  u64 accounts_;
  KeyNumber firstAccount_;
  KeyNumber firstKey_;
  Purse purse_;
};

}  // namespace perdix::forge::bulk
