// The snapshot from which a store began, and what the proof has made of it. docs/internals/head-start.md tells how.
#pragma once

#include "base/codec.hpp"
#include "consensus/envelope.hpp"

namespace perdix::chainstate {

/// On whose word a snapshot was taken.
struct Voucher {
  /// These numbers are stored.
  enum class Kind : u8 { File, Node, Url, Mirror, Mithril };
  /// What the boundary calls each kind.
  static constexpr std::array<std::string_view, 5> kKindNames{"file", "node", "url", "mirror", "mithril"};

  Kind kind = Kind::File;
  std::string name;
  /// Whether the user supplied the snapshot's digest.
  bool digestGiven = false;

  static constexpr codec::Tagged kTagged{};
  static auto fields(auto& v) { return std::tie(v.kind, v.name, v.digestGiven); }
};

/// Why a snapshot is false.
struct Disproof {
  enum class Reason : u8 {
    Ledger,  ///< The chain has the snapshot's block, with another ledger.
    Block,   ///< The chain does not have that block.
  };
  /// As in snapshot/comparison.hpp.
  struct Difference {
    std::string key;
    std::optional<std::string> claimed;
    std::optional<std::string> actual;

    static auto fields(auto& d) { return std::tie(d.key, d.claimed, d.actual); }
  };
  struct Part {
    std::string name;
    u64 count = 0;
    std::vector<Difference> first;

    static auto fields(auto& part) { return std::tie(part.name, part.count, part.first); }
  };

  Reason reason = Reason::Ledger;
  std::string summary;
  std::vector<Part> parts;

  static constexpr codec::Tagged kTagged{};
  static auto fields(auto& d) { return std::tie(d.reason, d.summary, d.parts); }
};

struct Start {
  enum class State : u8 { Provisional, Proven, Disproven };

  /// Of the rows that were imported (snapshot/digest.hpp).
  Hash32 digest{};
  Voucher voucher;

  // `proof::NewFront::commit` and the proof set the rest.

  /// The block after which the snapshot's ledger stands.
  consensus::Tip block;
  chain::UnixTime time = 0;
  State state = State::Provisional;
  /// Whether the ledgers were found equal. The store is provisional until the proof has also taken over.
  bool matched = false;
  /// How far the proof had come when it ended.
  chain::Slot provenToSlot;
  std::optional<Disproof> report;

  static constexpr codec::Tagged kTagged{};
  static auto fields(auto& s) {
    return std::tie(s.digest, s.voucher, s.block, s.time, s.state, s.matched, s.provenToSlot, s.report);
  }
};

}  // namespace perdix::chainstate
