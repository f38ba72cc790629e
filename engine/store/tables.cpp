#include "store/tables.hpp"

#include <numeric>

namespace perdix::store {

bool Cursor::Source::turnPage() {
  do {
    if (nextPage == pageCount) {
      exhausted = true;
      prefix = ~u64{0};
      return false;
    }
    // Read ahead as far again as the walk has come, so that a short one stays cheap.
    std::array<size_t, 64> ahead;
    std::iota(ahead.begin(), ahead.end(), nextPage);
    page = loader.open(std::span(ahead).first(std::min({++pagesRead, ahead.size(), pageCount - nextPage})));
    ++nextPage;
  } while (!page.next());
  return true;
}

Cursor::Cursor(std::span<const std::shared_ptr<const Segment>> segments, const Table& table, ByteView from,
               size_t lastPartition)
    : table_(table) {
  sources_.reserve(segments.size());
  for (const auto& segment : segments) {
    const Run& run = segment->run(table);
    if (run.pages.empty()) continue;
    const size_t earlier = from.empty() ? 0 : run.pagesBefore(table, partitionOf(from));
    const size_t firstPage = std::max(run.pagesUpTo(table, from), earlier + 1) - 1;
    sources_.push_back({PageLoader(*segment, table), &run, firstPage, run.pagesBefore(table, lastPartition + 1)});
    Source& source = sources_.back();
    do {
      source.advance();
    } while (!source.exhausted && compareKeys(source.page.key(), from) < 0);
  }
}

void Cursor::seek(ByteView from) {
  current_.clear();
  for (Source& source : sources_) {
    const auto behind = [&] { return !source.exhausted && compareKeys(source.page.key(), from) < 0; };
    if (!behind()) continue;
    // Where many keys are sought, most lie in the page at hand.
    if (source.nextPage < source.pageCount &&
        compare(ByteView(source.run->firstKeys).subspan(source.nextPage * table_.keySize, table_.keySize), from) <= 0) {
      const size_t page = std::min(source.run->pagesUpTo(table_, from), source.pageCount) - 1;
      if (page > source.nextPage) source.pagesRead = 0;
      source.nextPage = page;
      source.page = {};
    }
    do {
      source.advance();
    } while (behind());
  }
}

bool Cursor::next() {
  for (const size_t source : current_) sources_[source].advance();
  current_.clear();

  // Which source comes next cannot be predicted, so this loop is written to need no branch.
  u64 least = ~u64{0};
  size_t first = 0;
  bool tied = true;
  for (size_t i = 0; i < sources_.size(); ++i) {
    const u64 prefix = sources_[i].prefix;
    tied = (prefix == least) | (tied & (prefix > least));
    first = prefix < least ? i : first;
    least = std::min(prefix, least);
  }
  tied ? settleTie(least) : current_.push_back(first);
  return !current_.empty();
}

void Cursor::settleTie(u64 prefix) {
  for (size_t i = 0; i < sources_.size(); ++i) {
    if (sources_[i].prefix != prefix || sources_[i].exhausted) continue;
    const auto order = current_.empty() ? std::strong_ordering::equal
                                        : compareKeys(sources_[i].page.key(), sources_[current_.front()].page.key());
    if (order < 0) current_.clear();
    if (order <= 0) current_.push_back(i);
  }
}

std::optional<Bytes> Tables::find(const Table& table, ByteView key) const {
  return std::move(findAll(table, {&key, 1}).front());
}

Bytes Tables::require(const Table& table, ByteView key) const {
  std::optional<Bytes> value = find(table, key);
  if (!value) throw damaged(format("entry {} of table {} is missing", key, table.id));
  return std::move(*value);
}

std::vector<std::optional<Bytes>> Tables::findAll(const Table& table, std::span<const ByteView> keys) const {
  std::vector<std::optional<Bytes>> values(keys.size());
  findEach(table, keys, [&values](size_t key, ByteView value) { values[key] = copyOf(value); });
  return values;
}

void Tables::findEach(const Table& table, std::span<const ByteView> keys,
                      const std::function<void(size_t, ByteView)>& visit) const {
  std::vector<bool> settled(keys.size());
  std::vector<u64> hashes(keys.size());
  std::ranges::transform(keys, hashes.begin(), checksum);

  std::vector<size_t> candidates;
  std::vector<size_t> pages;
  for (auto segment = segments.rbegin(); segment != segments.rend(); ++segment) {
    const Run& run = (*segment)->run(table);
    candidates.clear();
    pages.clear();
    for (size_t key = 0; key < keys.size(); ++key) {
      const size_t upTo = settled[key] ? 0 : run.pagesUpTo(table, keys[key]);
      if (upTo == 0 || !run.mayHold(upTo - 1, hashes[key])) continue;
      candidates.push_back(key);
      pages.push_back(upTo - 1);
    }
    if (candidates.empty()) continue;

    PageLoader loader(**segment, table);
    PageReader page;
    bool inPage = false;
    for (size_t i = 0; i < candidates.size(); ++i) {
      if (i == 0 || pages[i] != pages[i - 1]) {
        page = loader.open(std::span(pages).subspan(i));
        inPage = page.next();
      }
      const size_t key = candidates[i];
      while (inPage && compareKeys(page.key(), keys[key]) < 0) inPage = page.next();
      if (!inPage || !equal(page.key(), keys[key])) continue;
      settled[key] = true;
      if (page.entry().kind != Entry::Kind::Delete) visit(key, page.entry().value);
    }
  }
}

void Tables::scan(const Table& table, ByteView from, const std::function<bool(const Entry&)>& visit) const {
  for (Cursor cursor(segments, table, from); cursor.next();) {
    if (cursor.entry().kind != Entry::Kind::Delete && !visit(cursor.entry())) return;
  }
}

void Tables::scanEach(const Table& table, std::span<const ByteView> starts,
                      const std::function<bool(size_t, const Entry&)>& visit) const {
  if (starts.empty()) return;
  Cursor cursor(segments, table, starts.front(), partitionOf(starts.back()));
  for (size_t i = 0; i < starts.size(); ++i) {
    cursor.seek(starts[i]);
    while (cursor.next() && (cursor.entry().kind == Entry::Kind::Delete || visit(i, cursor.entry()))) {
    }
  }
}

void Tables::scanPrefix(const Table& table, ByteView prefix, const std::function<void(const Entry&)>& visit) const {
  Cursor cursor(segments, table, prefix, prefix.empty() ? kPartitions - 1 : partitionOf(prefix));
  while (cursor.next() && equal(cursor.entry().key.first(prefix.size()), prefix)) {
    if (cursor.entry().kind != Entry::Kind::Delete) visit(cursor.entry());
  }
}

void Tables::scanPartition(const Table& table, size_t partition, const std::function<void(const Entry&)>& visit) const {
  for (Cursor cursor(segments, table, startOfPartition(partition), partition); cursor.next();) {
    if (cursor.entry().kind != Entry::Kind::Delete) visit(cursor.entry());
  }
}

}  // namespace perdix::store
