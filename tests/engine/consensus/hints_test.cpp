#include "cbor/reader.hpp"
#include "consensus/header_batch.hpp"
#include "consensus/hint_maker.hpp"
#include "crypto/hash.hpp"
#include "support/node_folder.hpp"

namespace perdix::consensus {
namespace {

/// The blocks of a shared chain's first chunks.
struct RealChain {
  RealChain(const std::string& name, size_t chunks) : genesis(parseGenesis(test::sharedNetwork(name))) {
    const std::string folder = "chains/" + name + "/immutable/";
    for (const std::string& file : test::sharedFolder(folder)) {
      if (file.ends_with(".chunk") && chunks-- > 0) append(stream, test::sharedFile(folder + file));
      if (chunks == 0) break;
    }
    for (cbor::Reader reader(stream); !reader.atEnd();)
      blocks.push_back(decodeBlock(reader.skip(), genesis.calendar.byronEpochSlots));
  }

  Genesis genesis;
  Bytes stream;
  std::vector<Block> blocks;
};

/// Each `run` of blocks goes to a new maker, which starts from what the last one saved.
std::vector<Bytes> hintsOf(std::span<const Block> blocks, const Genesis& genesis, size_t run) {
  Scheduler scheduler(2);
  std::vector<Bytes> hints;
  Bytes saved;
  for (size_t first = 0; first < blocks.size(); first += run) {
    std::vector<const Block*> next;
    for (const Block& block : blocks.subspan(first, std::min(run, blocks.size() - first))) next.push_back(&block);
    HintMaker maker(genesis, saved);
    for (Bytes& hint : maker.hintsFor(next, scheduler)) hints.push_back(std::move(hint));
    saved = maker.save();
  }
  return hints;
}

}  // namespace

TEST_CASE("every block of a real chain gets a hint, through its changes of epoch and era") {
  NEEDS_SHARED_DATA();
  // Preview's epoch 3 is its first in Babbage, and epoch 4 has the first nonce that Babbage's blocks made.
  for (const auto& [name, chunks, lastEra] : {std::tuple("preview", 81, Era::Babbage),
                                              {"preprod-byron-to-shelley", 1, Era::Shelley},
                                              {"conway-tiny", 99, Era::Conway}}) {
    CAPTURE(name);
    const RealChain chain(name, chunks);
    REQUIRE(chain.blocks.back().header.era == lastEra);
    const std::vector<Bytes> hints = hintsOf(chain.blocks, chain.genesis, chain.blocks.size() / 7);
    size_t rightSize = 0;
    for (size_t i = 0; i < hints.size(); ++i) {
      const Era era = chain.blocks[i].header.era;
      rightSize += hints[i].size() == (era == Era::Byron ? 0 : era < Era::Babbage ? 128 : 64) ? 1 : 0;
    }
    CHECK(rightSize == chain.blocks.size());
  }
}

TEST_CASE("a header's hint may be missing, short, long, swapped or damaged, and only the wrong ones are named") {
  NEEDS_SHARED_DATA();
  RealChain chain("preview", 1);
  chain.blocks.resize(6);
  const std::vector<Bytes> right = hintsOf(chain.blocks, chain.genesis, 6);
  using Found = std::pair<std::optional<size_t>, std::optional<size_t>>;
  const auto failedAndWrong = [&](const std::function<void(std::vector<Bytes>&)>& change) {
    std::vector<Bytes> hints = right;
    change(hints);
    HeaderBatch batch(chain.genesis, crypto::SignatureBatch::Mode::Cofactored);
    for (size_t i = 0; i < hints.size(); ++i)
      batch.add(chain.blocks[i].header, {.epochNonce = Nonce(chain.genesis.shelleyHash)}, hints[i]);
    const auto failure = batch.verify();
    CHECK(batch.proofCount() == 12);
    return Found{failure ? std::optional(failure->header) : std::nullopt, batch.wrongHint()};
  };
  constexpr auto kNone = std::nullopt;
  CHECK(failedAndWrong([](auto&) {}) == Found{kNone, kNone});
  CHECK(failedAndWrong([](auto& hints) { hints[2].clear(); }) == Found{kNone, kNone});
  CHECK(failedAndWrong([](auto& hints) { hints[2].resize(64); }) == Found{kNone, 2});
  CHECK(failedAndWrong([](auto& hints) { hints[3].push_back(0); }) == Found{kNone, 3});
  CHECK(failedAndWrong([](auto& hints) { std::swap(hints[1], hints[4]); }) == Found{kNone, 1});
  CHECK(failedAndWrong([](auto& hints) { hints[5][100] ^= 1; }) == Found{kNone, 5});
  CHECK(failedAndWrong([](auto& hints) { std::rotate(hints[0].begin(), hints[0].begin() + 64, hints[0].end()); }) ==
        Found{kNone, 0});

  chain.blocks[3].header.praos.leaderVrf.proof[40] ^= 1;
  CHECK(hintsOf(chain.blocks, chain.genesis, 6)[3].empty());
  CHECK(failedAndWrong([](auto&) {}) == Found{3, kNone});
  CHECK(failedAndWrong([](auto& hints) { hints[3].clear(); }) == Found{3, kNone});
  CHECK(failedAndWrong([](auto& hints) { hints[3].resize(1); }) == Found{3, kNone});
  CHECK(failedAndWrong([](auto& hints) { hints[1][0] ^= 1; }) == Found{3, 1});
}

TEST_CASE("hints go on through an epoch with extra entropy, and through one that a proposal failed to give it") {
  const Genesis genesis{.shelleyHash = Hash32{{1}},
                        .calendar = {.epochSlots = 100},
                        .securityParam = 1,
                        .activeSlotCoefficient = {1, 10}};
  const auto key = crypto::VrfSigningKey::fromSeed(Hash32{{2}});
  const Nonce adopted = Hash32{{3}}, failed = Hash32{{4}};
  // By epoch: what is in force, and what is proposed. Mainnet's entropy was likewise set, and then taken back.
  const std::vector<std::pair<Nonce, std::vector<Nonce>>> epochs{
      {{}, {failed}}, {{}, {adopted}}, {adopted, {}}, {adopted, {Nonce()}}, {{}, {}}};
  std::vector<Block> blocks;
  Nonces nonces = Nonces::initial(genesis);
  for (u64 epoch = 0; epoch < epochs.size(); ++epoch) {
    if (epoch > 0) nonces.enterEpoch(Epoch{epoch}, Era::Mary, epochs[epoch].first);
    Block& block = blocks.emplace_back();
    Header& header = block.header;
    header = {.era = Era::Mary, .previous = Hash32{{static_cast<u8>(epoch)}}, .slot = Slot{100 * epoch + 5}};
    const VrfInputs inputs = vrfInputs(header.era, header.slot, nonces.active);
    header.praos.vrfKey = key.publicKey();
    header.praos.leaderVrf = {key.output(inputs.leader), key.prove(inputs.leader)};
    header.praos.nonceVrf = {key.output(inputs.nonce.value()), key.prove(inputs.nonce.value())};
    nonces.absorb(header, genesis, Slot{100 * epoch + 100});
    for (const Nonce& entropy : epochs[epoch].second) {
      ParamUpdate& update = block.txs.emplace_back().update.emplace().updates[KeyHash{}];
      update.mark(ParamKey::ExtraEntropy);
      update.values.extraEntropy = entropy;
    }
  }
  for (const Bytes& hint : hintsOf(blocks, genesis, 1)) CHECK(hint.size() == 128);

  blocks[1].txs.clear();
  const std::vector<Bytes> unaware = hintsOf(blocks, genesis, 1);
  CHECK(unaware[1].size() == 128);
  CHECK(unaware[2].empty());
}

}  // namespace perdix::consensus
