// An account with its secret keys, which writes its own transactions, and a copy of it that follows its changes.
#pragma once

#include "cbor/writer.hpp"
#include "forge/bulk/tree_key.hpp"
#include "query/fixture.hpp"

namespace perdix::test {

using forge::kAda;
using forge::bulk::TreeKey;

inline Bytes concatenated(std::initializer_list<ByteView> parts) {
  Bytes all;
  for (const ByteView part : parts) append(all, part);
  return all;
}

struct Holder {
  TreeKey shelley{Bytes{1, 8, 5, 2}, Hash32{{1}}};
  TreeKey icarus{Bytes{4, 4}, Hash32{{2}}};
  TreeKey stake = shelley.child(2).child(0);

  static Bytes extended(const TreeKey& key) { return concatenated({key.key(), key.chainCode()}); }
  static Bytes enterprise(const TreeKey& key) { return concatenated({Bytes{0x60}, key.hash()}); }
  static Bytes byron(const TreeKey& key) {
    return ByronAddress::encode(ByronAddress::Kind::PublicKey, extended(key),
                                ByronAddress::attributesFor(forge::kNetworkMagic));
  }

  std::string loneId() const { return encodeBech32("acct_xvk", extended(shelley)); }
  std::string id() const { return loneId() + "+" + encodeBech32("acct_xvk", extended(icarus)); }
  TreeKey key(u32 index, u32 role = 0) const { return shelley.child(role).child(index); }
  Bytes base(const TreeKey& key) const { return concatenated({Bytes{0x00}, key.hash(), stake.hash()}); }
};

/// Adds a block with one transaction, which the network's wallet funds and which pays each address 10 ada.
inline TxId pay(Chain& chain, const std::vector<Bytes>& addresses) {
  forge::Draft draft;
  for (const Bytes& address : addresses) draft.payments.push_back({address, 10 * kAda});
  chain.forger.submit(draft);
  chain.grow(1);
  return chain.block(chain.blocks.size() - 1).txs.front().id;
}

/// A transaction with a fee of one ada.
struct Spend {
  std::vector<OutRef> inputs;
  std::vector<std::pair<Bytes, Lovelace>> outputs;
  std::vector<TreeKey> signers;
  std::vector<TreeKey> byronSigners;
  /// More of the body, by key.
  std::map<u64, Bytes> fields;
  bool valid = true;

  static Bytes encode(const std::vector<OutRef>& refs) {
    cbor::Writer out;
    out.array(refs.size());
    for (const OutRef& ref : refs) out.array(2).bytes(ref.tx).uint(ref.index);
    return out.take();
  }

  /// In a block of its own.
  TxId addTo(Chain& chain) const {
    cbor::Writer body;
    body.map(3 + fields.size()).uint(0).raw(encode(inputs)).uint(1).array(outputs.size());
    for (const auto& [address, lovelace] : outputs) body.array(2).bytes(address).uint(lovelace);
    body.uint(2).uint(kAda);
    for (const auto& [key, value] : fields) body.uint(key).raw(value);
    const TxId id = crypto::blake2b256(body.view());

    cbor::Writer tx;
    tx.array(4).raw(body.view()).map((signers.empty() ? 0 : 1) + (byronSigners.empty() ? 0 : 1));
    if (!signers.empty()) tx.uint(0).array(signers.size());
    for (const TreeKey& key : signers) tx.array(2).bytes(key.key()).bytes(key.witness(id).signature);
    if (!byronSigners.empty()) tx.uint(2).array(byronSigners.size());
    for (const TreeKey& key : byronSigners) {
      tx.array(4).bytes(key.key()).bytes(key.witness(id).signature).bytes(key.chainCode());
      tx.bytes(ByronAddress::attributesFor(forge::kNetworkMagic));
    }
    chain.forger.submit(tx.boolean(valid).null().take());
    chain.grow(1);
    return id;
  }
};

/// What a wallet makes of the answers that it has had.
struct Book {
  std::string id;
  u64 gap = kDefaultGap;
  Json last;
  std::vector<Json> transactions;
  /// Each with the length of the history after the answer that first had it.
  std::map<std::string, size_t> keys;
  std::map<std::string, Json> outputs;

  /// Returns whether the answer was whole.
  bool update(Store& store, std::optional<size_t> limit = std::nullopt) {
    last = store.changes(id, last.isNull() ? "" : last["cursor"].string(), gap, limit);
    if (last["whole"].boolean()) *this = {id, gap, last};
    if (const Json* step = last.find("step")) {
      const auto kept = static_cast<size_t>((*step)["kept"].unsignedInteger());
      REQUIRE(kept <= transactions.size());
      transactions.resize(kept);
      std::erase_if(keys, [kept](const auto& key) { return key.second > kept; });
      if ((*step)["relists"].boolean()) outputs.clear();
    }
    for (const Json& tx : last["transactions"].items()) transactions.push_back(tx);
    for (const Json& key : last["keys"].items()) keys.emplace(key.dump(), transactions.size());
    for (const Json& name : last["spent"].items()) CHECK(outputs.erase(name.string()) == 1);
    for (const Json& output : last["created"].items())
      CHECK(outputs.emplace(output["tx"].string() + "#" + output["index"].digits(), output).second);
    return last["whole"].boolean();
  }

  bool hasMore() const { return last["step"]["more"].boolean(); }

  i64 unspent() const {
    i64 sum = 0;
    for (const auto& [name, output] : outputs) sum += output["lovelace"].integer();
    return sum;
  }

  void checkAddsUp() const {
    i64 sum = last["genesis"]["lovelace"].integer();
    for (const Json& tx : transactions) sum += tx["lovelace"].integer() - tx["withdrawn"].integer();
    if (const Json* stake = last.find("stake")) {
      for (const Json& credit : (*stake)["credits"].items()) sum += credit["lovelace"].integer();
      sum -= (*stake)["rewardBalance"].integer();
    }
    if (!last["reclaimed"].isNull()) sum -= last["reclaimed"]["lovelace"].integer();
    CHECK(sum == unspent());
  }

  std::string dump() const {
    std::string text;
    for (const Json& tx : transactions) text += tx.dump() + "\n";
    for (const auto& [key, since] : keys) text += key + "\n";
    for (const auto& [name, output] : outputs) text += output.dump() + "\n";
    for (const char* field : {"stake", "genesis", "reclaimed", "unknownAddresses", "rolledBack", "missingBefore"})
      text += last[field].dump() + "\n";
    return text;
  }
};

/// From one whole answer, by an engine that remembers no keys.
inline Book freshBook(Store& store, const std::string& id, u64 gap = kDefaultGap) {
  Book book{id, gap};
  auto cache = std::exchange(store.keys, std::make_unique<KeyCache>());
  book.update(store);
  store.keys = std::move(cache);
  return book;
}

}  // namespace perdix::test
