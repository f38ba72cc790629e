#include "snapshot/node/item_stream.hpp"

namespace perdix::snapshot::node {
namespace {

constexpr u64 kSetTag = 258;
constexpr u8 kBreak = 0xff;

}  // namespace

void ItemStream::place(const char* name) {
  then([this, name] { place_ = name; });
}

void ItemStream::array(std::function<void(u64)> opened) {
  added_.emplace_back([this, opened = std::move(opened)] {
    const std::optional<Head> head = takeHead();
    if (!head) return false;
    if (head->type != cbor::Type::Array || !head->argument) malformed("expected an array of definite length");
    opened(*head->argument);
    return true;
  });
}

void ItemStream::record(u64 size) {
  array([size](u64 found) {
    if (found != size) malformed("expected an array of {} items, found {}", size, found);
  });
}

void ItemStream::peek(std::function<void(cbor::Type)> seen) {
  added_.emplace_back([this, seen = std::move(seen)] {
    if (rest_.empty()) return false;
    seen(cbor::Reader(rest_).peek());
    return true;
  });
}

void ItemStream::item(Read read) {
  added_.emplace_back([this, read = std::move(read)] { return takeItems(1, read); });
}

void ItemStream::then(std::function<void()> action) {
  added_.emplace_back([action = std::move(action)] {
    action();
    return true;
  });
}

void ItemStream::collection(cbor::Type type, Limit limit, Read read) {
  added_.emplace_back([this, type, limit, read = std::move(read), mayBeSet = type == cbor::Type::Array]() mutable {
    std::optional<Head> head = takeHead();
    if (head && std::exchange(mayBeSet, false) && head->type == cbor::Type::Tag && head->argument == kSetTag)
      head = takeHead();
    if (!head) return false;
    if (head->type != type) malformed("expected {}", type == cbor::Type::Map ? "a map" : "a list");
    contents(*head, limit, std::move(read));
    return true;
  });
}

void ItemStream::contents(const Head& head, Limit limit, Read read) {
  added_.emplace_back([this, head, limit, read = std::move(read), start = offset_, count = u64{0}]() mutable {
    for (;; ++count) {
      if (head.argument.value_or(count) > limit.entries || offset_ - start > limit.bytes) {
        throw Error(Fault::Input, format("The snapshot is too large: its {} pass the limit of {} entries or {} MiB.",
                                         place_, limit.entries, limit.bytes >> 20));
      }
      if (head.argument == count) return true;
      if (!head.argument && !rest_.empty() && rest_.front() == kBreak) {
        consume(1);
        return true;
      }
      if (!takeItems(head.type == cbor::Type::Map ? 2 : 1, read)) return false;
    }
  });
}

// `cbor::Reader` cannot do this, because it believes no length that is greater than the bytes in hand.
std::optional<ItemStream::Head> ItemStream::takeHead() {
  if (rest_.empty()) return std::nullopt;
  const u8 info = rest_.front() & 31;
  if (info >= 28 && info < 31) malformed("CBOR with a reserved length");
  const size_t width = info < 24 || info == 31 ? 0 : size_t{1} << (info - 24);
  if (rest_.size() <= width) return std::nullopt;
  Head head{cbor::Reader(rest_).peek()};
  if (info != 31) head.argument = width == 0 ? info : readBigEndian(rest_.subspan(1, width));
  consume(1 + width);
  return head;
}

bool ItemStream::takeItems(size_t count, const Read& read) {
  cbor::Reader ahead(rest_.first(std::min(rest_.size(), kMaxItemSize)));
  try {
    for (size_t i = 0; i < count; ++i) ahead.skip();
  } catch (const cbor::Truncated&) {
    if (rest_.size() < kMaxItemSize) return false;
    throw Error(Fault::Input,
                format("The snapshot is too large: an entry in its {} has over {} MiB.", place_, kMaxItemSize >> 20));
  }
  const ByteView items = ahead.since(rest_.data());
  if (read) {
    Decoder in(items, Era::Conway);
    read(in);
  }
  consume(items.size());
  return true;
}

void ItemStream::consume(size_t size) {
  rest_ = rest_.subspan(size);
  offset_ += size;
}

void ItemStream::run() {
  rest_ = held_;
  try {
    while (true) {
      for (; !added_.empty(); added_.pop_back()) waiting_.push_back(std::move(added_.back()));
      if (waiting_.empty() || !waiting_.back()()) break;
      waiting_.pop_back();
    }
  } catch (const FormatError& error) {
    throw FormatError(
        format("The snapshot is damaged, or has a layout that this version does not know. At byte {} of "
               "its {} file, in the {}: {}. Use another snapshot, or start from genesis.",
               offset_, file_, place_, error.what()));
  }
  if (waiting_.empty() && !rest_.empty()) {
    throw FormatError(format("The snapshot's {} file is too long: it should end after {} bytes.", file_, offset_));
  }
  held_.erase(held_.begin(), held_.end() - static_cast<std::ptrdiff_t>(rest_.size()));
  rest_ = {};
  retryAt_ = std::min(2 * held_.size(), kMaxItemSize);
}

void ItemStream::feed(ByteView bytes) {
  // Slices of this size stay in the cache, and a caller's large piece is never copied whole.
  constexpr size_t kSlice = size_t{256} << 10;
  for (size_t start = 0; start < bytes.size(); start += kSlice) {
    append(held_, bytes.subspan(start, std::min(kSlice, bytes.size() - start)));
    if (held_.size() >= retryAt_) run();
  }
}

void ItemStream::finish() {
  run();
  if (waiting_.empty()) return;
  throw FormatError(format("The snapshot's {} file is truncated: it ends after {} bytes, in the {}.", file_,
                           offset_ + held_.size(), place_));
}

}  // namespace perdix::snapshot::node
