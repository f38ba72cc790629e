#include "crypto/vrf_steps.hpp"

#include "crypto/hash.hpp"

namespace perdix::crypto::vrf {
namespace {

using namespace curve;

/// Each hash starts with the suite's number, and one for its purpose.
constexpr std::array<u8, 2> kInputPrefix{4, 1}, kChallengePrefix{4, 2}, kOutputPrefix{4, 3};

KeyCache& proverCache() {
  static KeyCache cache(1024);
  return cache;
}

}  // namespace

Hash32 hashInput(const PublicKey& key, ByteView input) {
  return Hash32::from(ByteView(sha512({kInputPrefix, key, input})).first<32>());
}

Challenge hashPoints(const EncodedPoint& h, const EncodedPoint& gamma, const EncodedPoint& u, const EncodedPoint& v) {
  return Challenge::from(ByteView(sha512({kChallengePrefix, h, gamma, u, v})).first<16>());
}

VrfOutput hashOutput(const EncodedPoint& eightGamma) { return sha512({kOutputPrefix, eightGamma}); }

std::vector<Statement> statementsOf(std::span<const VrfClaim> claims) {
  std::vector<Statement> statements;
  statements.reserve(claims.size());
  for (const VrfClaim& claim : claims)
    statements.push_back({claim.key, hashInput(claim.key, claim.input), claim.proof});
  return statements;
}

std::optional<Proof> open(const Statement& statement, const SquareRoot& inputRoot, const SquareRoot& gammaRoot) {
  const std::optional<PreparedKey> key = proverCache().prepare(statement.key);
  const std::optional<Scalar> response = Scalar::fromCanonical(statement.response());
  if (!key || !key->isStrong || !response || !gammaRoot.isSquare || !isCanonical(statement.gamma()))
    return std::nullopt;
  // L - c costs only one more addition than c, since its bits 129 to 251 are all alike.
  const Scalar minusChallenge = -Scalar::reduce(statement.challenge());
  return Proof{.statement = &statement,
               .response = *response,
               .minusChallenge = minusChallenge,
               .inputRoot = inputRoot,
               .gamma = decodeWithRoot(statement.gamma(), gammaRoot.value),
               .h = mapWithRoot(statement.inputHash, inputRoot),
               .u = baseTimes(*response) + key->times(minusChallenge)};
}

std::vector<std::optional<Proof>> openAll(std::span<const Statement> statements) {
  std::vector<Ratio> ratios;
  ratios.reserve(2 * statements.size());
  for (const Statement& statement : statements) {
    ratios.push_back(ratioToMap(statement.inputHash));
    ratios.push_back(xSquaredAt(decodeField(statement.gamma())));
  }
  const std::vector<SquareRoot> roots = squareRoots(ratios);
  std::vector<std::optional<Proof>> proofs(statements.size());
  for (size_t i = 0; i < statements.size(); i++) proofs[i] = open(statements[i], roots[2 * i], roots[2 * i + 1]);
  return proofs;
}

std::vector<Outcome> checkChallenges(std::span<const std::optional<Proof>> proofs) {
  enum : size_t { kH, kU, kV, kEightGamma, kPointsPerProof };
  std::vector<Point> points(kPointsPerProof * proofs.size());
  for (size_t i = 0; i < proofs.size(); i++) {
    const std::optional<Proof>& proof = proofs[i];
    if (!proof) continue;
    Point* own = &points[kPointsPerProof * i];
    own[kH] = proof->h;
    own[kU] = proof->u;
    own[kV] = proof->v;
    own[kEightGamma] = timesCofactor(Point::from(proof->gamma));
  }
  const std::vector<AffinePoint> affine = toAffine(points);
  std::vector<Outcome> outcomes(proofs.size());
  for (size_t i = 0; i < proofs.size(); i++) {
    const std::optional<Proof>& proof = proofs[i];
    if (!proof) continue;
    const AffinePoint* own = &affine[kPointsPerProof * i];
    const Challenge found = hashPoints(encode(own[kH]), proof->statement->gamma(), encode(own[kU]), encode(own[kV]));
    if (found == proof->statement->challenge()) outcomes[i] = {hashOutput(encode(own[kEightGamma])), own[kH], own[kV]};
  }
  return outcomes;
}

}  // namespace perdix::crypto::vrf
