// The costly checks of headers from Shelley on, which need no state: operational certificates, KES signatures,
// VRF proofs and leader thresholds. Curve arithmetic is far cheaper for many headers together.
#pragma once

#include "base/error.hpp"
#include "consensus/leader.hpp"
#include "consensus/ouroboros.hpp"
#include "crypto/kes.hpp"
#include "crypto/vrf.hpp"

namespace perdix::consensus {

/// What an operational certificate's signature covers: raw bytes, not CBOR.
FixedBytes<48> signedBytes(const OperationalCertificate& certificate);

/// A header's proofs, in the order in which its hint covers them: the nonce's if it has one, and then the leader's.
std::vector<crypto::VrfClaim> vrfClaimsOf(const Header& header, const Nonce& epochNonce);

class HeaderBatch {
 public:
  HeaderBatch(const Genesis& genesis, crypto::SignatureBatch::Mode mode);

  /// Headers are numbered from zero as they are added. Each must outlive the batch. A hint (hint_maker.hpp) may be any
  /// bytes: it can only make the verdict cheaper.
  void add(const Header& header, const Claim& claim, ByteView hint = {});

  struct Failure {
    size_t header;
    RuleViolation violation;
  };
  /// The earliest header that fails, if any does. Call it once.
  std::optional<Failure> verify();

  /// After `verify`: the earliest header that passed, and whose hint was found to be wrong.
  std::optional<size_t> wrongHint() const;

  size_t proofCount() const { return plain_.claims.size() + hinted_.claims.size(); }

 private:
  struct Proofs {
    struct Origin {
      size_t header;
      const char* rule;
    };
    std::vector<crypto::VrfClaim> claims;
    std::vector<Origin> origins;
  };

  void addSignatures(const Header& header, const Claim& claim);
  void addProofs(const Header& header, const Nonce& epochNonce, ByteView hint);
  void failProof(const Proofs& proofs, std::optional<size_t> index);
  void noteWrongHint(size_t header);
  void fail(size_t header, const RuleViolation& violation);

  const Genesis& genesis_;
  LeaderThreshold threshold_;
  std::vector<const Header*> headers_;
  crypto::SignatureBatch signatures_;
  crypto::KesPaths kesPaths_;
  Proofs plain_;
  Proofs hinted_;
  /// One for each of `hinted_`.
  std::vector<crypto::VrfHint> hints_;
  std::optional<size_t> wrongHint_;
  std::optional<Failure> failure_;
};

}  // namespace perdix::consensus
