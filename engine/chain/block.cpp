#include "chain/block.hpp"

#include "cbor/writer.hpp"
#include "chain/byron/block.hpp"
#include "chain/decoder.hpp"
#include "chain/stand_in.hpp"
#include "crypto/hash.hpp"

namespace perdix::chain {
namespace {

constexpr size_t kKesSignatureSize = 448;
/// The ledger numbers them with 16 bits. This also bounds memory: a `Tx` is a hundred times its least encoding.
constexpr size_t kMostTxs = 65536;

/// A block stream's item, opened as far as the block.
struct Envelope {
  Era era;
  bool boundary;
  ByteView block;
};

Envelope openEnvelope(ByteView item) {
  cbor::Reader in(item);
  if (!in.record(2).definite) malformed("an era and its block in an array of indefinite length");
  const u8 number = in.uintAs<u8>();
  if (number > static_cast<u8>(kLatestEra)) {
    throw Error(Fault::Unsupported,
                format("a block is of era {}, which is after {}: update the app", number, kLatestEra));
  }
  return {number == 0 ? Era::Byron : static_cast<Era>(number), number == 0, in.rest()};
}

CertifiedVrf readVrf(Decoder& in) {
  if (!in.record(2).definite) malformed("a VRF result in an array of indefinite length");
  return {in.fixed<FixedBytes<64>>(), in.fixed<FixedBytes<80>>()};
}

void readHeaderBody(Decoder& in, Header& header) {
  const bool nested = in.has(feature::kNestedHeader);
  const auto group = [&](size_t size) { return nested ? in.record(size) : cbor::Items{true, 0}; };
  PraosHeader& praos = header.praos;

  const cbor::Items body = in.record(nested ? 10 : 15);
  header.height = in.uint();
  header.slot = in.slot();
  header.previous = in.nullable(readHash32);
  praos.issuerKey = readHash32(in);
  praos.vrfKey = readHash32(in);
  if (!nested) praos.nonceVrf = readVrf(in);
  praos.leaderVrf = readVrf(in);
  praos.bodySize = in.uintAs<u32>();
  praos.bodyHash = readHash32(in);
  const cbor::Items certificate = group(4);
  praos.certificate = {readHash32(in), in.uint(), in.uint(), in.fixed<FixedBytes<64>>()};
  in.endRecord(certificate);
  const cbor::Items version = group(2);
  praos.version = {in.uintAs<u32>(), in.uintAs<u32>()};
  in.endRecord(version);
  in.endRecord(body);
}

Header readHeader(Decoder& in) {
  Header header{.era = in.era()};
  PraosHeader& praos = header.praos;
  const u8* const start = in.position();
  const cbor::Items record = in.record(2);
  const u8* const bodyStart = in.position();
  readHeaderBody(in, header);
  praos.signedBytes = in.since(bodyStart);
  praos.kesSignature = in.bytes();
  if (praos.kesSignature.size() != kKesSignatureSize) throwWrongSize(kKesSignatureSize, praos.kesSignature.size());
  in.endRecord(record);

  header.raw = in.since(start);
  header.hash = crypto::blake2b256(header.raw);
  praos.issuer = crypto::blake2b224(praos.issuerKey);
  if (Bytes shortest = encodeHeaderBody(header); !equal(shortest, praos.signedBytes)) {
    praos.reencoded = std::make_shared<const Bytes>(std::move(shortest));
    praos.signedBytes = *praos.reencoded;
  }
  return header;
}

Tx& txAt(std::vector<Tx>& txs, u64 index, std::string_view what) {
  if (index >= txs.size()) malformed("{} for transaction {}, in a block that has {}", what, index, txs.size());
  return txs[static_cast<size_t>(index)];
}

void readBodies(Decoder& in, std::vector<Tx>& txs) {
  constexpr size_t kMostReserved = 512;
  const cbor::Items bodies = in.array();
  txs.reserve(std::min(bodies.left, kMostReserved));
  in.each(bodies, [&] {
    if (txs.size() == kMostTxs) malformed("a block of over {} transactions", kMostTxs);
    readTxBody(in, txs.emplace_back());
  });
}

void readWitnessSets(Decoder& in, std::vector<Tx>& txs) {
  size_t count = 0;
  in.each(in.array(), [&] { readWitnesses(in, txAt(txs, count++, "witnesses").witnesses); });
  if (count != txs.size()) malformed("a block with {} transactions and {} witness sets", txs.size(), count);
}

void readAuxiliaries(Decoder& in, std::vector<Tx>& txs) {
  in.each(in.map(), [&] {
    Tx& tx = txAt(txs, in.uint(), "auxiliary data");
    in.requireDistinct(tx.auxiliary.empty(), "indices of auxiliary data");
    tx.auxiliary = readAuxiliaryData(in);
  });
}

void readInvalidIndices(Decoder& in, std::vector<Tx>& txs) {
  u64 least = 0;
  in.each(in.array(), [&] {
    const u64 index = in.uint();
    if (index < least) malformed("the indices of invalid transactions do not ascend");
    txAt(txs, index, "a failed script").valid = false;
    least = index + 1;
  });
}

using ReadPart = void (*)(Decoder&, std::vector<Tx>&);

std::span<const ReadPart> bodyPartsOf(Era era) {
  static constexpr ReadPart kParts[] = {readBodies, readWitnessSets, readAuxiliaries, readInvalidIndices};
  return std::span(kParts).first(has(era, feature::kPlutus) ? 4 : 3);
}

Block readBlock(Decoder& in, bool takesStandIn) {
  const std::span<const ReadPart> parts = bodyPartsOf(in.era());
  const cbor::Items record = in.record(1 + parts.size());
  Block block{.header = readHeader(in)};
  block.bodyParts.reserve(parts.size());
  for (const ReadPart read : parts) {
    const u8* const start = in.position();
    if (takesStandIn && read == readWitnessSets && in.peek() == cbor::Type::ByteString) {
      if (!isStandIn(in.skip())) malformed("a byte string in place of a block's witnesses");
    } else {
      read(in, block.txs);
    }
    block.bodyParts.push_back(in.since(start));
  }
  in.endRecord(record);
  for (Tx& tx : block.txs) measure(tx);
  return block;
}

Block decodeItem(ByteView item, u64 byronEpochSlots, bool takesStandIn) {
  const auto [era, boundary, bytes] = openEnvelope(item);
  Block block = isByron(era) ? decodeByronBlock(bytes, boundary, byronEpochSlots)
                             : decodeWhole(bytes, era, [&](Decoder& in) { return readBlock(in, takesStandIn); });
  block.raw = item;
  return block;
}

}  // namespace

Bytes encodeHeaderBody(const Header& header) {
  const PraosHeader& praos = header.praos;
  const OperationalCertificate& certificate = praos.certificate;
  const bool nested = has(header.era, feature::kNestedHeader);
  cbor::Writer out;
  out.array(nested ? 10 : 15).uint(header.height).uint(header.slot);
  header.previous ? out.bytes(*header.previous) : out.null();
  out.bytes(praos.issuerKey).bytes(praos.vrfKey);
  if (praos.nonceVrf) out.array(2).bytes(praos.nonceVrf->output).bytes(praos.nonceVrf->proof);
  out.array(2).bytes(praos.leaderVrf.output).bytes(praos.leaderVrf.proof).uint(praos.bodySize).bytes(praos.bodyHash);
  if (nested) out.array(4);
  out.bytes(certificate.kesKey).uint(certificate.counter).uint(certificate.kesPeriod).bytes(certificate.signature);
  if (nested) out.array(2);
  return out.uint(praos.version.major).uint(praos.version.minor).take();
}

Block decodeBlock(ByteView item, u64 byronEpochSlots) { return decodeItem(item, byronEpochSlots, false); }

Block decodeBlockWithStandIn(ByteView item, u64 byronEpochSlots) { return decodeItem(item, byronEpochSlots, true); }

Header decodeHeader(ByteView item, u64 byronEpochSlots) {
  const auto [era, boundary, bytes] = openEnvelope(item);
  Decoder in(bytes, era);
  in.array();
  return isByron(era) ? decodeByronHeader(in.rest(), boundary, byronEpochSlots) : readHeader(in);
}

Header decodeBareHeader(ByteView item, u64 byronEpochSlots) {
  const auto [era, boundary, bytes] = openEnvelope(item);
  Decoder in(bytes, era);
  return isByron(era) ? decodeByronHeader(bytes, boundary, byronEpochSlots) : readHeader(in);
}

}  // namespace perdix::chain
