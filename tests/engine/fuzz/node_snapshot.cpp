// The files of the Haskell node's ledger snapshot. Each input is tried as each kind of file.
#include "chain/properties.hpp"
#include "snapshot/checks.hpp"
#include "snapshot/node/ancillary_manifest.hpp"
#include "snapshot/node/reader.hpp"

namespace {

using namespace perdix;
using namespace perdix::snapshot;

/// The calendar and the genesis key of the devnet whose snapshots are the seeds.
chain::Genesis devnet() {
  chain::Genesis genesis{.calendar = {.epochSlots = 86'400}, .activeSlotCoefficient = {1, 20}};
  genesis.maxSupply = chain::Lovelace{45'000'000'000'000'000};
  for (auto era = chain::Era::Shelley; era <= chain::Era::Conway; era = successor(era)) genesis.forcedForks[era] = {};
  genesis.delegates[Hash28::fromHex("59ba30be5b9bd6ca603a68c8c0e151af74a69a4157de583b646738e9")] = {};
  return genesis;
}

/// One file is never a whole folder, so nearly every input ends with a message.
std::string outcome(node::File file, ByteView bytes, size_t cut) {
  static const chain::Genesis genesis = devnet();
  static Scheduler scheduler(1);
  Checks checks(genesis);
  node::Reader reader(genesis, scheduler, checks);
  try {
    reader.begin(file);
    reader.feed(bytes.first(cut));
    reader.feed(bytes.subspan(cut));
    reader.finish();
    return "accepted";
  } catch (const Error& error) {
    test::insist(error.fault() == Fault::Input || error.fault() == Fault::Unsupported, "only the file is to blame");
    return error.what();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const ByteView input(data, size);
  for (const node::File file :
       {node::File::Meta, node::File::State, node::File::Whole, node::File::Tvar, node::File::Checksum}) {
    test::insist(outcome(file, input, 0) == outcome(file, input, size / 3), "it does not matter how bytes arrive");
  }
  test::accepts([input] { node::AncillaryManifest(asText(input), node::ancillaryKey("preview").value()).files(); });
  return 0;
}
