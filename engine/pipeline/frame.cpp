#include "pipeline/frame.hpp"

#include "base/zstd.hpp"
#include "cbor/reader.hpp"
#include "chain/padding.hpp"
#include "chain/stand_in.hpp"
#include "chainstate/chunk.hpp"

namespace perdix::pipeline {
namespace {

chainstate::Stop malformed(ByteView item, const FormatError& error, const Genesis& genesis,
                           const std::vector<Block>& before) {
  const RuleViolation violation("MalformedBlock", error.what());
  if (const auto header = chainstate::readableHeader(item, genesis.calendar.byronEpochSlots))
    return {chainstate::refusalOf(violation, *header)};
  return {chainstate::Refusal{
      {}, before.empty() ? Slot{0} : before.back().header.slot + 1, violation.rule(), violation.what()}};
}

/// Keeps only the frame's blocks, without their padding.
void removePadding(Frame& frame, const Genesis& genesis) {
  Bytes raw;
  for (const Block& block : frame.blocks) append(raw, withoutPadding(block));
  frame.blocks.clear();
  frame.raw = std::move(raw);
  for (cbor::Reader reader(frame.raw); !reader.atEnd();)
    frame.blocks.push_back(decodeBlockWithStandIn(reader.skip(), genesis.calendar.byronEpochSlots));
}

}  // namespace

Error damagedChunk(std::string_view name, std::string_view how) {
  return {Fault::Source, format("{} is damaged: {}.", name, how)};
}

std::optional<Bytes> unpackIfZstd(ByteView stream, std::string_view name, size_t limit) {
  if (!zstd::startsWithFrame(stream)) return std::nullopt;
  try {
    return zstd::decompress(stream, limit);
  } catch (const FormatError& error) {
    throw damagedChunk(name, format("it holds {}", error.what()));
  }
}

std::optional<chainstate::Stop> parseBlocks(ByteView stream, std::string_view name, const Genesis& genesis,
                                            std::vector<Block>& blocks, bool takesStandIns) {
  const auto decode = takesStandIns ? decodeBlockWithStandIn : decodeBlock;
  for (cbor::Reader reader(stream); !reader.atEnd();) {
    const ByteView rest = reader.rest();
    ByteView item;
    try {
      item = reader.skip();
    } catch (const FormatError& error) {
      return chainstate::Stop{std::nullopt,
                              std::make_exception_ptr(damagedChunk(name, format("it holds {}", error.what())))};
    }

    Block block;
    try {
      if (item.size() > chainstate::kMaxFrameSize)
        throw FormatError(format("a block larger than the limit of {} bytes", chainstate::kMaxFrameSize));
      block = decode(item, genesis.calendar.byronEpochSlots);
      // Decoded, a transaction takes hundreds of bytes, so empty ones could fill the memory before any is checked.
      if (block.txs.size() > item.size() / sizeof(TxId))
        throw FormatError("more transactions than can each have an input");
      if (!isByron(block.header.era)) consensus::checkBody(block);
    } catch (const RuleViolation& violation) {
      return chainstate::Stop{chainstate::refusalOf(violation, block.header)};
    } catch (const FormatError& error) {
      return malformed(rest, error, genesis, blocks);
    } catch (const Error&) {
      return chainstate::Stop{std::nullopt, std::current_exception()};
    }
    blocks.push_back(std::move(block));
  }
  return std::nullopt;
}

std::shared_ptr<Frame> parseFrame(const FrameSource& source, const store::Archive& archive, const Genesis& genesis) {
  auto frame = std::make_shared<Frame>();
  if (source.compressed) {
    const Bytes stored = source.owner ? Bytes() : archive.read(source.piece.value().frame);
    try {
      frame->raw = zstd::decompress(source.owner ? source.bytes : stored, chainstate::kMaxFrameSize);
    } catch (const FormatError& error) {
      frame->stop = chainstate::Stop{
          std::nullopt, std::make_exception_ptr(damagedChunk(source.name, format("it holds {}", error.what())))};
      return frame;
    }
  } else {
    frame->raw = copyOf(source.bytes);
  }
  ByteView blocks = frame->raw;
  if (source.piece) blocks = blocks.subspan(source.piece->start, source.piece->size);
  frame->stop = parseBlocks(blocks, source.name, genesis, frame->blocks, !source.isNew || source.withoutWitnesses);
  frame->hints = source.hints;

  const bool padded = source.isNew && std::ranges::any_of(frame->blocks, isPadded);
  if (source.piece) {
    frame->stored = source.piece->frame;
    frame->storedWithPadding = padded;
    return frame;
  }
  if (padded) removePadding(*frame, genesis);
  frame->packed =
      source.compressed && !padded ? copyOf(source.bytes) : zstd::compress(frame->raw, chainstate::kQuickLevel);
  return frame;
}

}  // namespace perdix::pipeline
