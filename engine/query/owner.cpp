#include "query/owner.hpp"

#include "chain/address_text.hpp"
#include "query/discovery.hpp"

namespace perdix::query {
namespace {

using index::Label;

constexpr size_t kLongestId = 1000;
constexpr u64 kLargestGap = 100'000;

void expectNetwork(u8 network, const Genesis& genesis) {
  if (network == genesis.network) return;
  throw FormatError(format("it is for {}, and this store holds {}", network == 1 ? "mainnet" : "a test network",
                           genesis.name == "private" ? "a private network" : genesis.name));
}

Owner addressOwner(ByteView bytes, const Genesis& genesis) {
  const Address address = Address::parse(bytes);
  expectNetwork(address.network, genesis);
  return {Owner::Kind::Address, toText(address), address.payment, address.stake, copyOf(address.bytes)};
}

Owner stakeOwner(const RewardAccount& account, const Genesis& genesis) {
  expectNetwork(account.network, genesis);
  return {Owner::Kind::Stake, toText(account), {}, account.credential};
}

Owner fromBech32(std::string_view text, const Genesis& genesis) {
  const auto [prefix, data] = decodeBech32(text);
  if (prefix == "addr" || prefix == "addr_test") return addressOwner(data, genesis);
  if (prefix == "stake" || prefix == "stake_test") return stakeOwner(parseRewardAccount(data), genesis);
  if (prefix == "stake_vkh") return stakeOwner({genesis.network, {Credential::Kind::Key, Hash28::from(data)}}, genesis);
  if (prefix == "addr_vkh" || prefix == "script") {
    const Credential credential{prefix == "script" ? Credential::Kind::Script : Credential::Kind::Key,
                                Hash28::from(data)};
    return {Owner::Kind::Payment, encodeBech32(prefix, data), credential};
  }
  throw FormatError(format("it starts with \"{}\", not with addr, stake, addr_vkh, script or acct_xvk", prefix));
}

std::string lowerCase(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

/// Byron addresses are in Base58, and mix cases. So does Bech32 that a phone has capitalised, but we know its prefixes.
bool looksLikeBech32(const std::string& text) {
  const std::string lower = lowerCase(text);
  constexpr std::string_view prefixes[] = {"addr", "stake", "script", "acct"};
  return text.find('1') != std::string::npos &&
         (lower == text ||
          std::ranges::any_of(prefixes, [&](std::string_view prefix) { return lower.starts_with(prefix); }));
}

}  // namespace

const char* Owner::kindName() const {
  constexpr const char* names[] = {"stake", "payment", "address", "account"};
  return names[static_cast<size_t>(kind)];
}

std::optional<KeyPath> Owner::keyFor(const Address& output) const {
  const auto path = keys ? keys->find(output) : std::nullopt;
  return path && path->index < reached[path->chain] ? path : std::nullopt;
}

bool Owner::hasKey(const Hash28& hash) const {
  const auto path = keys ? keys->find(hash) : std::nullopt;
  return path && path->index < reached[path->chain];
}

bool Owner::owns(const Address& output) const {
  if (kind == Kind::Stake) return output.stake == stake;
  if (kind == Kind::Address) return equal(output.bytes, address);
  if (kind == Kind::Account) return keyFor(output).has_value();
  return !output.byron && output.payment == payment;
}

bool Owner::isNamedBy(const Tx& tx) const {
  return hasAccount() && std::ranges::count(index::accountsNamedBy(tx), *stake) != 0;
}

void Owner::forEachKeyHash(const KeyCounts& skipped, const std::function<void(KeyPath, const Hash28&)>& visit) const {
  for (u8 chain = 0; chain < kKeyChains; ++chain) {
    for (KeyPath path{chain, skipped[chain]}; path.index < reached[chain]; ++path.index) {
      for (const Hash28& hash : keys->hashesOf(path)) visit(path, hash);
    }
  }
}

std::vector<Label> Owner::keyLabels(const KeyCounts& skipped) const {
  std::vector<Label> labels;
  forEachKeyHash(skipped,
                 [&](KeyPath, const Hash28& hash) { labels.push_back(Label::payment({Credential::Kind::Key, hash})); });
  return labels;
}

std::vector<Label> Owner::holdingLabels() const {
  if (kind == Kind::Account) return keyLabels();
  if (kind == Kind::Stake) return {Label::stake(*stake)};
  // One script's addresses can have a great many outputs, each with its user's stake credential.
  if (kind == Kind::Address && stake && payment->isScript()) return {Label::stake(*stake)};
  return {Label::payment(*payment)};
}

std::vector<Label> Owner::historyLabels() const {
  if (kind == Kind::Address) {
    const Address parsed = Address::parse(address);
    const std::optional<Label> second = index::secondLabel(parsed);
    return second ? std::vector{Label::payment(parsed.payment), *second} : std::vector{Label::payment(parsed.payment)};
  }
  std::vector<Label> labels = holdingLabels();
  if (kind == Kind::Account) labels.push_back(Label::stake(*stake));
  return labels;
}

std::string withoutSpaces(std::string_view text) {
  // ASCII's, then no-break space, zero-width space, narrow no-break space and the byte order mark.
  constexpr std::string_view spaces[] = {" ",        "\t",           "\r",           "\n",
                                         "\xc2\xa0", "\xe2\x80\x8b", "\xe2\x80\xaf", "\xef\xbb\xbf"};
  std::string kept;
  while (!text.empty()) {
    const auto* space = std::ranges::find_if(spaces, [&](std::string_view s) { return text.starts_with(s); });
    if (space == std::end(spaces)) kept += text.front();
    text.remove_prefix(space == std::end(spaces) ? 1 : space->size());
  }
  return kept;
}

Owner identify(std::string_view text, const ChainReader& reader, u64 gap, KeyCache* cache, bool quick) {
  if (gap == 0 || gap > kLargestGap)
    throw Error(Fault::Input, format("The address gap must be from 1 to {}.", kLargestGap));
  std::string id = withoutSpaces(text);
  constexpr std::string_view kScheme = "web+cardano:";
  if (lowerCase(id).starts_with(kScheme)) id = id.substr(kScheme.size(), id.find('?') - kScheme.size());
  // The messages never repeat the text, which may be a secret pasted by mistake.
  try {
    if (id.empty()) throw FormatError("it is empty");
    if (id.size() > kLongestId) throw FormatError("it is too long");
    const std::string lower = lowerCase(id);
    if (lower.starts_with("acct_xvk1")) return discoverAccount(lower, gap, reader, cache, quick);
    if (looksLikeBech32(id)) return fromBech32(lower, reader.genesis());
    const Bytes bytes = decodeBase58(id);
    ByronAddress::parse(bytes);
    return addressOwner(bytes, reader.genesis());
  } catch (const FormatError& error) {
    throw Error(Fault::Input, format("This is not a usable address or key: {}.", error.what()));
  }
}

}  // namespace perdix::query
