// The costly checks of headers from Shelley on, which need no state: operational certificates, KES signatures,
// VRF proofs and leader thresholds. Curve arithmetic is far cheaper for many headers together.
#pragma once

#include "base/error.hpp"
#include "consensus/leader.hpp"
#include "consensus/ouroboros.hpp"
#include "crypto/ed25519.hpp"
#include "crypto/vrf.hpp"

namespace perdix::consensus {

/// What an operational certificate's signature covers: raw bytes, not CBOR.
FixedBytes<48> signedBytes(const OperationalCertificate& certificate);

class HeaderBatch {
 public:
  HeaderBatch(const Genesis& genesis, crypto::SignatureBatch::Mode mode);

  /// Headers are numbered from zero as they are added. Each must outlive the batch.
  void add(const Header& header, const Claim& claim);

  struct Failure {
    size_t header;
    RuleViolation violation;
  };
  /// The earliest header that fails, if any does. Call it once.
  std::optional<Failure> verify();

  size_t proofCount() const { return proofs_.size(); }

 private:
  void addSignatures(const Header& header, const Claim& claim);
  void addProofs(const Header& header, const Nonce& epochNonce);
  void fail(size_t header, const RuleViolation& violation);

  const Genesis& genesis_;
  LeaderThreshold threshold_;
  std::vector<const Header*> headers_;
  crypto::SignatureBatch signatures_;
  std::vector<crypto::VrfClaim> proofs_;
  struct ProofOrigin {
    size_t header;
    const char* rule;
  };
  std::vector<ProofOrigin> proofOrigins_;
  std::optional<Failure> failure_;
};

}  // namespace perdix::consensus
