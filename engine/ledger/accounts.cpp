#include "ledger/accounts.hpp"

#include <chrono>
#include <random>

namespace perdix::ledger {
namespace {

/// One for each word of a hash. The moment at which the engine started is secret enough from a chain's authors.
const std::array<u64, sizeof(Hash28) / sizeof(u32)> kMultipliers = []() noexcept {
  std::mt19937_64 random(static_cast<u64>(std::chrono::steady_clock::now().time_since_epoch().count()));
  std::array<u64, sizeof(Hash28) / sizeof(u32)> multipliers{};
  std::ranges::generate(multipliers, random);
  return multipliers;
}();

}  // namespace

size_t SecretHasher::operator()(const Hash28& hash) const {
  std::array<u32, kMultipliers.size()> words;
  std::memcpy(words.data(), hash.data(), hash.size());
  u64 sum = 0;
  for (size_t i = 0; i < words.size(); ++i) sum += kMultipliers[i] * words[i];
  // The sum is linear, and would leave keys that count upwards in regular patterns.
  return static_cast<size_t>((sum ^ sum >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

template <class Name>
std::optional<u32> Accounts::Numbering<Name>::find(const std::optional<Name>& name) const {
  if (!name) return 0;
  const auto found = numbers_.find(*name);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

template <class Name>
u32 Accounts::Numbering<Name>::add(const std::optional<Name>& name) {
  if (const auto known = find(name)) return *known;
  names_.push_back(*name);
  return numbers_[*name] = static_cast<u32>(names_.size());
}

template <class Name>
std::optional<Name> Accounts::Numbering<Name>::nameOf(u32 number) const {
  return number == 0 ? std::nullopt : std::optional(names_[number - 1]);
}

size_t Accounts::Part::homeOf(const Credential& credential) const {
  return SecretHasher{}(credential.hash) & (slots_.size() - 1);
}

size_t Accounts::Part::slotOf(const Credential& credential) const {
  size_t slot = homeOf(credential);
  while (slots_[slot] != kFree && rows[slots_[slot]].credential != credential) slot = (slot + 1) & (slots_.size() - 1);
  return slot;
}

std::optional<u32> Accounts::Part::find(const Credential& credential) const {
  const u32 found = slots_[slotOf(credential)];
  return found == kFree ? std::nullopt : std::optional(found);
}

u32 Accounts::Part::place(const Credential& credential) {
  const size_t slot = slotOf(credential);
  if (slots_[slot] != kFree) return slots_[slot];
  const auto added = static_cast<u32>(rows.size());
  rows.push_back({credential});
  slots_[slot] = added;
  if (2 * rows.size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), kFree);
    for (u32 i = 0; i <= added; ++i) slots_[slotOf(rows[i].credential)] = i;
  }
  return added;
}

Accounts::Row& Accounts::Part::touch(u32 place) {
  Row& row = rows[place];
  if (!std::exchange(row.changed, true)) changed.push_back(place);
  return row;
}

void Accounts::Part::remove(u32 place) {
  // A search stops at a free slot, so each later entry of the run moves back, unless that would put it before its home.
  const size_t mask = slots_.size() - 1;
  size_t hole = slotOf(rows[place].credential);
  for (size_t slot = (hole + 1) & mask; slots_[slot] != kFree; slot = (slot + 1) & mask) {
    const size_t displacement = (slot - homeOf(rows[slots_[slot]].credential)) & mask;
    if (displacement >= ((slot - hole) & mask)) slots_[std::exchange(hole, slot)] = slots_[slot];
  }
  slots_[hole] = kFree;

  if (place + 1 != rows.size()) {
    slots_[slotOf(rows.back().credential)] = place;
    rows[place] = rows.back();
  }
  rows.pop_back();
}

void Accounts::pack(Part& part, Row& row, const Account& account, u32 pool, u32 drep) {
  const Pointer pointer = account.pointer.value_or(Pointer());
  row = {.credential = row.credential,
         .registered = account.registered,
         .hasPointer = account.pointer.has_value(),
         .changed = row.changed,
         .pool = pool,
         .drep = drep,
         .utxoStake = account.utxoStake,
         .rewards = account.rewards,
         .deposit = account.deposit,
         .pointerSlot = pointer.slot,
         .pointerTx = static_cast<u32>(pointer.tx),
         .pointerCertificate = static_cast<u32>(pointer.certificate)};
  if (drep >= part.mayNameDRep.size()) part.mayNameDRep.resize(drep + 1);
  part.mayNameDRep[drep] = true;
}

Account Accounts::unpack(const Row& row) const {
  Account account{row.utxoStake, row.registered,          row.deposit,
                  row.rewards,   pools_.nameOf(row.pool), dreps_.nameOf(row.drep)};
  if (row.hasPointer) account.pointer = {row.pointerSlot, row.pointerTx, row.pointerCertificate};
  return account;
}

Accounts Accounts::restore(std::span<const PoolId> pools, std::span<const DRep> dreps,
                           const std::function<void(const Visitor&)>& scan) {
  Accounts accounts;
  for (const PoolId& pool : pools) accounts.pools_.add(pool);
  for (const DRep& drep : dreps) accounts.dreps_.add(drep);
  const auto putBack = [&accounts](const Credential& credential, const Account& account, u32 pool, u32 drep) {
    Part& part = accounts.parts_[partitionOf(credential)];
    pack(part, part.rows[part.place(credential)], account, pool, drep);
  };

  // Threads share the numberings, so an account that would add to one waits until they are done.
  std::vector<std::vector<std::pair<Credential, Account>>> waiting(kPartitions);
  scan([&](const Credential& credential, const Account& account) {
    const auto pool = accounts.pools_.find(account.pool);
    const auto drep = accounts.dreps_.find(account.drep);
    if (pool && drep) {
      putBack(credential, account, *pool, *drep);
    } else {
      waiting[partitionOf(credential)].emplace_back(credential, account);
    }
  });
  for (const auto& partition : waiting) {
    for (const auto& [credential, account] : partition) {
      putBack(credential, account, accounts.pools_.add(account.pool), accounts.dreps_.add(account.drep));
    }
  }
  return accounts;
}

Account Accounts::get(const Credential& credential) const {
  const Part& part = parts_[partitionOf(credential)];
  const auto place = part.find(credential);
  return place ? unpack(part.rows[*place]) : Account();
}

std::optional<Account> Accounts::registered(const Credential& credential) const {
  const Account account = get(credential);
  return account.registered ? std::optional(account) : std::nullopt;
}

void Accounts::put(const Credential& credential, const Account& account) {
  Part& part = parts_[partitionOf(credential)];
  pack(part, part.touch(part.place(credential)), account, pools_.add(account.pool), dreps_.add(account.drep));
}

void Accounts::addStake(const Credential& credential, Lovelace change) {
  Part& part = parts_[partitionOf(credential)];
  part.touch(part.place(credential)).utxoStake += change;
}

bool Accounts::addRewards(const Credential& credential, Lovelace amount) {
  Part& part = parts_[partitionOf(credential)];
  const auto place = part.find(credential);
  if (!place || !part.rows[*place].registered) return false;
  if (amount != 0) part.touch(*place).rewards += amount;
  return true;
}

void Accounts::forEach(size_t partition, const Visitor& visit) const {
  for (const Row& row : parts_[partition].rows) visit(row.credential, unpack(row));
}

std::vector<Credential> Accounts::delegatorsOf(const DRep& drep) {
  std::vector<Credential> delegators;
  const auto number = dreps_.find(drep);
  if (!number) return delegators;
  for (Part& part : parts_) {
    if (*number >= part.mayNameDRep.size() || !part.mayNameDRep[*number]) continue;
    const size_t before = delegators.size();
    for (const Row& row : part.rows) {
      if (row.drep == *number) delegators.push_back(row.credential);
    }
    part.mayNameDRep[*number] = delegators.size() != before;
  }
  return delegators;
}

void Accounts::takeChanges(size_t partition, const std::function<void(const Credential&, const Account*)>& visit) {
  Part& part = parts_[partition];
  std::vector<u32> gone;
  for (const u32 place : std::exchange(part.changed, {})) {
    Row& row = part.rows[place];
    row.changed = false;
    if (row.registered || row.utxoStake != 0) {
      const Account account = unpack(row);
      visit(row.credential, &account);
    } else {
      visit(row.credential, nullptr);
      gone.push_back(place);
    }
  }
  // From the back, so that no row that is yet to go is moved.
  std::ranges::sort(gone, std::greater());
  for (const u32 place : gone) part.remove(place);
}

}  // namespace perdix::ledger
