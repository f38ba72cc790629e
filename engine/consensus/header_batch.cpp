#include "consensus/header_batch.hpp"

namespace perdix::consensus {
namespace {

/// A signature's tag in the batch is twice its header's number, plus this.
enum SignatureKind : u8 { kCertificate, kKes };

/// How many times the KES key must have evolved by the header's slot.
u32 kesEvolutions(const Header& header, const Genesis& genesis) {
  const u64 period = genesis.kesPeriodOf(header.slot);
  const u64 start = header.praos.certificate.kesPeriod;
  if (period < start) {
    refuse("KESBeforeStartOCERT", "the certificate starts in KES period {}, and this is period {}", start, period);
  }
  if (period - start >= genesis.maxKesEvolutions) {
    refuse("KESAfterEndOCERT", "the certificate is good for {} KES periods from period {}, and this is period {}",
           genesis.maxKesEvolutions, start, period);
  }
  return static_cast<u32>(period - start);
}

}  // namespace

FixedBytes<48> signedBytes(const OperationalCertificate& certificate) {
  FixedBytes<48> bytes;
  std::ranges::copy(certificate.kesKey, bytes.begin());
  writeBigEndian(std::span(bytes).subspan(32, 8), certificate.counter);
  writeBigEndian(std::span(bytes).subspan(40, 8), certificate.kesPeriod);
  return bytes;
}

std::vector<crypto::VrfClaim> vrfClaimsOf(const Header& header, const Nonce& epochNonce) {
  const PraosHeader& praos = header.praos;
  const VrfInputs inputs = vrfInputs(header.era, header.slot, epochNonce);
  const auto claim = [&](const Hash32& input, const CertifiedVrf& vrf) {
    return crypto::VrfClaim{praos.vrfKey, input, vrf.proof, vrf.output};
  };
  if (!inputs.nonce) return {claim(inputs.leader, praos.leaderVrf)};
  return {claim(*inputs.nonce, praos.nonceVrf.value()), claim(inputs.leader, praos.leaderVrf)};
}

HeaderBatch::HeaderBatch(const Genesis& genesis, crypto::SignatureBatch::Mode mode)
    : genesis_(genesis),
      threshold_(genesis.activeSlotCoefficient.numerator, genesis.activeSlotCoefficient.denominator),
      signatures_(mode) {}

void HeaderBatch::add(const Header& header, const Claim& claim, ByteView hint) {
  if (failure_) return;
  headers_.push_back(&header);
  try {
    addSignatures(header, claim);
    if (claim.epochNonce) addProofs(header, *claim.epochNonce, hint);
    if (claim.stake && !threshold_.elects(leaderValue(header.era, header.praos.leaderVrf.output),
                                          claim.stake->pool.number(), claim.stake->total.number())) {
      refuse("VRFLeaderValueTooBig", "pool {}, with {} of {} lovelace staked, does not lead slot {}",
             header.praos.issuer, claim.stake->pool, claim.stake->total, header.slot);
    }
  } catch (const RuleViolation& violation) {
    fail(headers_.size() - 1, violation);
  }
}

void HeaderBatch::addSignatures(const Header& header, const Claim& claim) {
  const PraosHeader& praos = header.praos;
  const u64 tag = 2 * (headers_.size() - 1);
  const u32 evolutions = kesEvolutions(header, genesis_);
  if (claim.newCertificate) {
    signatures_.add(praos.issuerKey, signedBytes(praos.certificate), praos.certificate.signature, tag + kCertificate);
  }
  const auto leaf =
      kesPaths_.open(praos.certificate.kesKey, evolutions, crypto::KesSignature::from(praos.kesSignature));
  if (!leaf) {
    refuse("InvalidKesSignatureOCERT", "the signature is not by the certificate's KES key after {} evolutions",
           evolutions);
  }
  signatures_.add(leaf->key, praos.signedBytes, leaf->signature, tag + kKes);
}

void HeaderBatch::addProofs(const Header& header, const Nonce& epochNonce, ByteView hint) {
  constexpr size_t kHintSize = sizeof(crypto::VrfHint);
  const size_t number = headers_.size() - 1;
  const std::vector<crypto::VrfClaim> claims = vrfClaimsOf(header, epochNonce);
  const bool hinted = hint.size() == claims.size() * kHintSize;
  if (!hinted && !hint.empty()) noteWrongHint(number);
  Proofs& proofs = hinted ? hinted_ : plain_;
  for (size_t i = 0; i < claims.size(); ++i) {
    const char* rule = claims.size() == 1 ? "VRFKeyBadProof" : i == 0 ? "VRFKeyBadNonce" : "VRFKeyBadLeaderValue";
    proofs.claims.push_back(claims[i]);
    proofs.origins.push_back({number, rule});
    if (hinted) hints_.push_back(crypto::VrfHint::from(hint.subspan(i * kHintSize, kHintSize)));
  }
}

std::optional<HeaderBatch::Failure> HeaderBatch::verify() {
  failProof(plain_, crypto::firstInvalidVrf(plain_.claims));
  const crypto::VrfVerdict verdict = crypto::checkVrfWithHints(hinted_.claims, hints_);
  failProof(hinted_, verdict.firstInvalid);
  if (verdict.firstWrongHint) noteWrongHint(hinted_.origins[*verdict.firstWrongHint].header);
  if (const auto tag = signatures_.firstInvalid()) {
    const auto header = static_cast<size_t>(*tag / 2);
    const KeyHash& issuer = headers_[header]->praos.issuer;
    fail(header, *tag % 2 == kCertificate
                     ? RuleViolation("InvalidSignatureOCERT", format("the certificate is not signed by {}", issuer))
                     : RuleViolation("InvalidKesSignatureOCERT", "the KES signature does not match the header"));
  }
  return failure_;
}

std::optional<size_t> HeaderBatch::wrongHint() const {
  return failure_ && wrongHint_ >= failure_->header ? std::nullopt : wrongHint_;
}

void HeaderBatch::noteWrongHint(size_t header) { wrongHint_ = std::min(header, wrongHint_.value_or(header)); }

void HeaderBatch::failProof(const Proofs& proofs, std::optional<size_t> index) {
  if (!index) return;
  const auto [header, rule] = proofs.origins[*index];
  fail(header, {rule, format("the VRF proof does not yield the stated output for slot {} and the epoch's nonce",
                             headers_[header]->slot)});
}

// Of two failures of one header, the later found is the more basic: a forged output explains a lost election.
void HeaderBatch::fail(size_t header, const RuleViolation& violation) {
  if (!failure_ || header <= failure_->header) failure_ = Failure{header, violation};
}

}  // namespace perdix::consensus
