// The outer layers of the state file: the eras so far, Conway's ledger, and the state of consensus.
#include "snapshot/node/sections.hpp"

namespace perdix::snapshot::node {
namespace {

/// The node lists every era that the chain has reached, and `Era` counts them from 1.
constexpr auto kConwayNumber = static_cast<u64>(Era::Conway);

void expectVersion(Decoder& in, u64 known, const char* of) {
  const u64 version = in.uint();
  if (version == known) return;
  throw Error(Fault::Unsupported, format("The snapshot has version {} of the node's {}, and this app knows version {}. "
                                         "Update the app, or start from genesis.",
                                         version, of, known));
}

void expectConway(u64 eras) {
  if (eras == 0) malformed("a ledger without an era");
  if (eras > kConwayNumber) {
    throw Error(Fault::Unsupported,
                "The snapshot is of an era after Conway, which this version does not know. Update the app, or start "
                "from genesis.");
  }
  if (eras < kConwayNumber) {
    throw Error(Fault::Input, format("The snapshot is of the {} era, and only those of Conway can be read. Let the "
                                     "node catch up with its network, or start from genesis.",
                                     static_cast<Era>(eras)));
  }
}

/// The file does not name its network, but the start of each era must fit that network's calendar.
void readEraStart(Decoder& in, Era era, Reading& reading) {
  openArray(in, 3, 4);
  in.skip();  // The time.
  const Slot slot = in.slot();
  const Epoch epoch = in.epoch();
  Calendar& calendar = reading.ledger.calendar;
  if (era == successor(Era::Byron)) calendar.shelleyStart = epoch;
  const auto& forced = reading.genesis.forcedForks;
  const bool possible = forced.contains(era) ? forced.at(era) == epoch : epoch != 0;
  if (!possible || calendar.firstSlot(epoch) != slot)
    throwOtherNetwork(reading.genesis, format("its {} era starts in epoch {}, at slot {}", era, epoch, slot));
}

/// Leaves Conway's state to be read next.
void readEras(Reading& reading) {
  ItemStream& stream = reading.stream;
  stream.place("eras");
  stream.array(expectConway);
  for (u64 number = 1; number < kConwayNumber; ++number) {
    stream.record(2);
    stream.skipItem();
    stream.item([&reading, number](Decoder& in) { readEraStart(in, static_cast<Era>(number + 1), reading); });
  }
  stream.record(2);
  stream.skipItem();
}

/// Node 10.6 converts an LMDB snapshot in the order of the keys' bytes. With a little-endian index, that puts a
/// transaction's output 256 before its output 1. So each transaction's outputs are gathered, and put in order.
class OutputsOfTx {
 public:
  explicit OutputsOfTx(LedgerSink& sink) : sink_(sink) {}

  void add(const OutRef& ref, ByteView packed) {
    if (ref.tx != tx_) flush();
    tx_ = ref.tx;
    if (packed_.size() > ItemStream::kMaxItemSize || outputs_.size() > std::numeric_limits<u16>::max())
      malformed("transaction {} has more outputs than any can", tx_);
    outputs_.push_back({ref.index, packed_.size(), packed.size()});
    append(packed_, packed);
  }

  void flush() {
    std::ranges::sort(outputs_, {}, &Place::index);
    for (const auto& [index, offset, size] : outputs_) {
      unpacked_.clear();
      unpackOutput(ByteView(packed_).subspan(offset, size), unpacked_);
      putOutput(sink_, {tx_, index}, unpacked_.view());
    }
    outputs_.clear();
    packed_.clear();
  }

 private:
  struct Place {
    u16 index;
    size_t offset;
    size_t size;
  };

  LedgerSink& sink_;
  TxId tx_{};
  std::vector<Place> outputs_;
  Bytes packed_;
  cbor::Writer unpacked_;
};

void readOutputs(Reading& reading, IndexOrder order) {
  const auto gathered = std::make_shared<OutputsOfTx>(reading.sink);
  reading.stream.place("outputs");
  reading.stream.entries(kByOutput, [&reading, order, gathered](Decoder& in) {
    reading.hasOutputs = true;
    if (in.peek() == cbor::Type::ByteString) {
      const OutRef ref = unpackOutRef(in.bytes(), order);
      gathered->add(ref, in.bytes());
    } else {
      const OutRef ref = readOutRef(in);
      putOutput(reading.sink, ref, in.rest());
    }
  });
  reading.stream.then([gathered] { gathered->flush(); });
}

void readAmount(ItemStream& stream, Lovelace& amount) {
  stream.item([&amount](Decoder& in) { amount = in.lovelace(); });
}

void readInstantStake(Reading& reading) {
  reading.stream.place("stake");
  reading.stream.peek([&reading](cbor::Type type) {
    // Older nodes also keep the stake of pointers, which counts for nothing in Conway.
    const bool hasPointers = type == cbor::Type::Array;
    if (hasPointers) reading.stream.record(2);
    reading.stream.entries(kByAccount, [&reading](Decoder& in) {
      const Credential credential = readCredential(in);
      putStake(reading.sink, credential, in.lovelace());
    });
    if (hasPointers) reading.stream.entries(kByAccount);
  });
}

void readEpochState(Reading& reading) {
  ItemStream& stream = reading.stream;
  ledger::Pots& pots = reading.ledger.pots;
  stream.place("pots");
  stream.record(4);
  stream.record(2);
  readAmount(stream, pots.treasury);
  readAmount(stream, pots.reserves);

  stream.record(2);
  readCertificateState(reading);
  stream.record(6);
  readOutputs(reading, IndexOrder::LittleEndian);
  stream.then([&reading] {
    if (reading.isWhole && !reading.hasOutputs) putGenesisFunds(reading);
  });
  stream.place("pots");
  readAmount(stream, pots.deposits);
  readAmount(stream, pots.fees);
  readGovernanceState(reading);
  readInstantStake(reading);
  readAmount(stream, pots.donations);

  readStakeSnapshots(reading);
  stream.place("pool rankings");
  stream.skipItem();
}

void readBlocksMade(ItemStream& stream, ledger::BlocksMade& made) {
  stream.place("counts of blocks");
  stream.entries(kByPool, [&made](Decoder& in) {
    const PoolId pool = readHash28(in);
    made[pool] = in.uint();
  });
}

void readLeaders(Reading& reading) {
  const auto leaders = std::make_shared<ledger::PoolDistribution>();
  reading.ledger.leaders = leaders;
  reading.stream.place("leaders");
  reading.stream.record(2);
  reading.stream.entries(kByPool, [leaders](Decoder& in) {
    const PoolId pool = readHash28(in);
    openRecord(in, 3);
    in.skip();  // Its share of the total.
    leaders->pools[pool] = {in.lovelace(), readHash32(in)};
  });
  readAmount(reading.stream, leaders->totalStake);
}

void readNewEpochState(Reading& reading) {
  ItemStream& stream = reading.stream;
  stream.record(7);
  stream.item([&reading](Decoder& in) {
    const Epoch epoch = reading.ledger.epoch = in.epoch();
    const Slot slot = slotOrZero(reading.consensus.tip);
    if (reading.ledger.calendar.epochOf(slot) != epoch)
      throwOtherNetwork(reading.genesis, format("it puts slot {} in epoch {}", slot, epoch));
  });
  readBlocksMade(stream, reading.ledger.previousBlocksMade);
  readBlocksMade(stream, reading.ledger.blocksMade);
  readEpochState(reading);
  readRewardUpdate(reading);
  readLeaders(reading);
  stream.skipItem();  // Only Shelley has something here.
}

consensus::Tip readLedgerTip(Decoder& in) {
  if (openArray(in, 0, 1) == 0) throw Error(Fault::Input, "The snapshot was taken before the first block.");
  openRecord(in, 3);
  return {in.slot(), in.uint(), readHash32(in)};
}

void readConwayLedger(Reading& reading) {
  ItemStream& stream = reading.stream;
  stream.place("tip");
  stream.record(2);
  stream.item([](Decoder& in) { expectVersion(in, 2, "ledger"); });
  stream.array([&reading, &stream](u64 size) {
    if (size != 3 && size != 4) malformed("a ledger of {} items", size);
    stream.item([&reading](Decoder& in) { reading.consensus.tip = readLedgerTip(in); });
    readNewEpochState(reading);
    // A count of blocks for hard forks by vote, and in some versions the last round of Peras. Conway needs neither.
    for (u64 item = 2; item < size; ++item) stream.skipItem();
  });
}

void readHeaderState(Decoder& in, consensus::State& consensus) {
  openRecord(in, 2);
  openRecord(in, 1);
  openRecord(in, 2);
  in.skip();  // The tip's era.
  openRecord(in, 3);
  const Slot slot = in.slot();
  const Hash32 hash = readHash32(in);
  const consensus::Tip tip{slot, in.uint(), hash};

  openRecord(in, kConwayNumber);
  for (u64 number = 1; number < kConwayNumber; ++number) in.skip();
  openRecord(in, 2);
  in.skip();
  if (readPraosState(in, consensus) != slot || codec::encode(std::optional(tip)) != codec::encode(consensus.tip))
    throwContradiction("its ledger and its nonces are not of the same block");
}

}  // namespace

void throwOtherNetwork(const Genesis& genesis, std::string_view evidence) {
  throw Error(Fault::Input, format("The snapshot is of another network than this one ({}, magic {}): {}.", genesis.name,
                                   genesis.networkMagic, evidence));
}

void throwStateAlone() {
  throw Error(
      Fault::Input,
      "The snapshot is incomplete: this is only its state file, which has no outputs. Give the folder that also "
      "holds its meta file and its tables.");
}

void putGenesisFunds(Reading& reading) {
  const Genesis& genesis = reading.genesis;
  const auto conway = genesis.forcedForks.find(Era::Conway);
  const bool beganInConway = conway != genesis.forcedForks.end() && conway->second == 0;
  if (!beganInConway || genesis.shelleyParams.minFeeB == 0) throwStateAlone();
  std::map<OutRef, ByteView> funds;
  for (const auto* outputs : {&genesis.byronFunds, &genesis.initialFunds}) {
    for (const auto& [ref, output] : *outputs) funds[ref] = output;
  }
  for (const auto& [ref, output] : funds) putOutput(reading.sink, ref, output);
}

void throwContradiction(std::string_view how) {
  throw Error(Fault::Input, format("The snapshot contradicts itself: {}.", how));
}

Slot readPraosState(Decoder& in, consensus::State& consensus) {
  openRecord(in, 2);
  expectVersion(in, 0, "state of Praos");
  const bool hasPreviousNonce = openArray(in, 7, 8) == 8;
  openRecord(in, 2);
  in.skip();
  const Slot last = in.slot();
  in.each(in.map(), [&] {
    const KeyHash issuer = readHash28(in);
    consensus.counters[issuer] = in.uint();
  });
  consensus::Nonces& nonces = consensus.nonces;
  nonces.evolving = readNonce(in);
  nonces.candidate = readNonce(in);
  nonces.active = readNonce(in);
  if (hasPreviousNonce) readNonce(in);
  nonces.lastParent = readNonce(in);
  nonces.lastEpochParent = readNonce(in);
  return last;
}

void readStateFile(Reading& reading) {
  ItemStream& stream = reading.stream;
  reading.ledger.era = Era::Conway;
  reading.ledger.calendar = reading.genesis.calendar;
  stream.record(2);
  stream.item([](Decoder& in) { expectVersion(in, 1, "snapshots"); });
  stream.record(2);
  readEras(reading);
  readConwayLedger(reading);
  stream.place("nonces");
  stream.item([&reading](Decoder& in) { readHeaderState(in, reading.consensus); });
  stream.then([&reading] { putSmallParts(reading.sink, reading.genesis, reading.ledger, reading.consensus); });
}

void readTablesFile(Reading& reading, IndexOrder order) {
  reading.stream.record(1);
  readOutputs(reading, order);
}

}  // namespace perdix::snapshot::node
