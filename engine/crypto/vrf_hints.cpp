// Verifying VRF proofs in a batch, with hints from a source that is not trusted.
//
// V is hashed, so a verifier that has only the proof must compute it. One that is told V can check the hash at once,
// and leave V = sH + (L - c)Gamma to one weighted sum over all proofs. Such a sum cannot see an error of small order.
// So a hint does not give V, but a point W from which the verifier computes V = 8W + mGamma, where L - c = 8q + m. The
// error is then 8W - sH - 8qGamma, which has no part of small order whatever W and Gamma are, since H has none.
//
// A hint is two field elements:
//
//   the y of W
//   the sum of three square roots: the one that maps the input to H, an x of Gamma, and the x of W
//
// The top bit of the first is set if the input's ratio is no square (`SquareRoot`). That of the second is clear.
#include <algorithm>

#include "crypto/batch_weights.hpp"
#include "crypto/curve/root_sum.hpp"
#include "crypto/vrf_steps.hpp"

namespace perdix::crypto {
namespace {

using namespace curve;
using namespace vrf;

/// Bounds the working memory of a batch. Longer sums gain little.
constexpr size_t kHintedAtOnce = 2048;

struct Hint {
  Field y;
  bool inputIsSquare;
  Field sumOfRoots;

  static constexpr size_t kFlagByte = 31;
  static constexpr u8 kNoSquare = 0x80;

  VrfHint encode() const {
    VrfHint bytes;
    std::ranges::copy(encodeField(sumOfRoots), std::ranges::copy(encodeField(y), bytes.begin()).out);
    if (!inputIsSquare) bytes[kFlagByte] |= kNoSquare;
    return bytes;
  }

  /// Empty for bytes that `encode` never gives, so that no change to a hint goes unnoticed.
  static std::optional<Hint> decode(const VrfHint& bytes) {
    const Hint hint{decodeField(FixedBytes<32>::from(ByteView(bytes).first<32>())), (bytes[kFlagByte] & kNoSquare) == 0,
                    decodeField(FixedBytes<32>::from(ByteView(bytes).last<32>()))};
    return hint.encode() == bytes ? std::optional(hint) : std::nullopt;
  }
};

/// 8W + mGamma, by the last three steps of doubling and adding.
Point vFrom(Point w, const Proof& proof) {
  const AffineAddend gamma = toAddend(proof.gamma);
  for (unsigned bit = 3; bit-- > 0;) {
    w.doubleTimes(1);
    if (proof.minusChallenge.bits(bit, 1) != 0) w.add(gamma);
  }
  return w;
}

void appendHints(std::span<const VrfClaim> claims, std::vector<std::optional<VrfHint>>& hints) {
  // L is 5 modulo 8, so the inverse of 8 is (3L + 1) / 8 = 3 * floor((L - 1) / 8) + 2.
  static const Scalar one = Scalar::reduce(std::array<u8, 1>{1});
  static const Scalar inverseOfEight = (-one).eighth() * (one + one + one) + one + one;

  const std::vector<Statement> statements = statementsOf(claims);
  std::vector<std::optional<Proof>> proofs = openAll(statements);
  std::vector<Point> ws(claims.size());
  for (size_t i = 0; i < claims.size(); i++) {
    std::optional<Proof>& proof = proofs[i];
    if (!proof) continue;
    ws[i] = sumOfFew(std::array<Term<Point>, 2>{
        {{proof->response * inverseOfEight, proof->h}, {proof->minusChallenge.eighth(), Point::from(proof->gamma)}}});
    proof->v = vFrom(ws[i], *proof);
  }
  const std::vector<Outcome> outcomes = checkChallenges(proofs);
  const std::vector<AffinePoint> affine = toAffine(ws);
  for (size_t i = 0; i < claims.size(); i++) {
    const std::optional<Proof>& proof = proofs[i];
    hints.emplace_back();
    if (!proof || outcomes[i].output != claims[i].output) continue;
    const SquareRoot& root = proof->inputRoot;
    // The other two roots may have either sign. With the parity of W's, no two of the three cancel.
    const bool odd = isOdd(affine[i].x);
    const Field sum = (withParity(root.value, odd) + withParity(proof->gamma.x, odd) + affine[i].x) * kOne;
    hints.back() = Hint{affine[i].y, root.isSquare, sum}.encode();
  }
}

/// The proofs, each with the V that its hint gives. Empty if a proof or a hint is not well formed.
std::optional<std::vector<std::optional<Proof>>> openWithHints(std::span<const Statement> statements,
                                                               std::span<const VrfHint> encodedHints) {
  std::vector<Hint> hints;
  std::vector<RootSum> sums;
  for (size_t i = 0; i < statements.size(); i++) {
    const std::optional<Hint> hint = Hint::decode(encodedHints[i]);
    if (!hint) return std::nullopt;
    // The input's ratio is never zero, so only one of it and i times it has a root: the flag cannot be false.
    Ratio input = ratioToMap(statements[i].inputHash);
    if (!hint->inputIsSquare) input.numerator = input.numerator * kImaginaryUnit;
    sums.push_back({{input, xSquaredAt(decodeField(statements[i].gamma())), xSquaredAt(hint->y)}, hint->sumOfRoots});
    hints.push_back(*hint);
  }
  const std::optional<std::vector<ThreeRoots>> roots = rootsFromSums(sums);
  if (!roots) return std::nullopt;

  std::vector<std::optional<Proof>> proofs(statements.size());
  for (size_t i = 0; i < statements.size(); i++) {
    const auto& [inputRoot, gammaRoot, wRoot] = (*roots)[i];
    std::optional<Proof>& proof = proofs[i];
    proof = open(statements[i], {inputRoot, hints[i].inputIsSquare}, {gammaRoot, true});
    if (!proof) return std::nullopt;
    proof->v = vFrom(Point::from({wRoot, hints[i].y}), *proof);
  }
  return proofs;
}

/// True only if every claim holds. False says nothing: a hint may be to blame.
bool allHoldWithHints(std::span<const VrfClaim> claims, std::span<const VrfHint> hints) {
  const std::vector<Scalar> weights = batchWeights({bytesOf(claims), bytesOf(hints)}, claims.size());
  std::vector<Term<AffinePoint>> terms;
  terms.reserve(3 * claims.size());
  for (size_t first = 0; first < claims.size(); first += kProofsAtOnce) {
    const size_t count = std::min(kProofsAtOnce, claims.size() - first);
    const std::vector<Statement> statements = statementsOf(claims.subspan(first, count));
    const auto proofs = openWithHints(statements, hints.subspan(first, count));
    if (!proofs) return false;
    const std::vector<Outcome> outcomes = checkChallenges(*proofs);
    for (size_t i = 0; i < count; i++) {
      const auto& [output, h, v] = outcomes[i];
      const std::optional<Proof>& proof = (*proofs)[i];
      if (!proof || output != claims[first + i].output) return false;
      const Scalar& weight = weights[first + i];
      terms.push_back({weight * proof->response, h});
      terms.push_back({weight * proof->minusChallenge, proof->gamma});
      terms.push_back({weight, {-v.x, v.y}});
    }
  }
  // The scalars were reduced modulo L, which can only have added a point of small order.
  return hasSmallOrder(sumOfMany(terms));
}

}  // namespace

std::vector<std::optional<VrfHint>> makeVrfHints(std::span<const VrfClaim> claims) {
  std::vector<std::optional<VrfHint>> hints;
  hints.reserve(claims.size());
  for (size_t first = 0; first < claims.size(); first += kProofsAtOnce)
    appendHints(claims.subspan(first, std::min(kProofsAtOnce, claims.size() - first)), hints);
  return hints;
}

VrfVerdict checkVrfWithHints(std::span<const VrfClaim> claims, std::span<const VrfHint> hints) {
  VrfVerdict verdict;
  for (size_t first = 0; first < claims.size(); first += kHintedAtOnce) {
    const size_t count = std::min(kHintedAtOnce, claims.size() - first);
    if (allHoldWithHints(claims.subspan(first, count), hints.subspan(first, count))) continue;
    // Making the right hints verifies each claim by itself, and shows which of the given ones are wrong.
    const std::vector<std::optional<VrfHint>> right = makeVrfHints(claims.subspan(first, count));
    for (size_t i = 0; i < count; i++) {
      if (!right[i]) return {first + i, verdict.firstWrongHint};
      if (!verdict.firstWrongHint && right[i] != hints[first + i]) verdict.firstWrongHint = first + i;
    }
  }
  return verdict;
}

}  // namespace perdix::crypto
