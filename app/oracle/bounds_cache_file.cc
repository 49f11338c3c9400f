// A bounds cache file has one chunk that identifies the level, followed by chunks of records.

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <format>
#include <string>

#include "app/oracle/bounds_cache.h"
#include "games/constraint_text.h"
#include "solver/core/machine.h"

namespace arcsolve {
namespace {

constexpr std::string_view kLevelTag = "LEVL";
constexpr std::string_view kRecordsTag = "DIST";
constexpr std::size_t kRecordsPerChunk = 1 << 16;

struct Record {
  AnyKey key;  // as in certificates
  Bounds bounds;
};

// Serializes everything that the distances depend on.
std::string make_level_identity(const Position& level) {
  const std::string toml = level.visit([](auto normalized, const auto& /*state*/) {
    normalized.name = "level";
    normalized.budget = kMaxBudget;
    return Position(std::move(normalized)).to_level_toml();
  });
  return std::format("{}\n{}{}", to_string(level.rules()), toml,
                     format_constraints(normalize_constraints(get_constraint_options(level))));
}

}  // namespace

std::filesystem::path BoundsCache::make_file_path(const std::filesystem::path& directory,
                                                  const Position& level) {
  create_directory_tree(directory);
  const std::string identity = make_level_identity(level);
  return directory / std::format("{}-{:016x}.oracle", level.game(),
                                 XXH3_64bits(identity.data(), identity.size()));
}

void BoundsCache::load(const std::filesystem::path& file, const Position& level) {
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return;
  Effort effort({.threads = 1, .seconds = 0});
  const ChunkReader reader(file, kFormat, effort);
  const std::vector<ChunkReader::Chunk> identity_chunks = reader.get_chunks(kLevelTag);
  if (identity_chunks.size() != 1 || reader.read(identity_chunks[0]) != make_level_identity(level))
    reader.fail("it is for another level");
  // All records are validated before any is merged.
  std::vector<Record> records;
  for (const ChunkReader::Chunk& chunk : reader.get_chunks(kRecordsTag)) {
    const std::string bytes = reader.read(chunk);
    if (bytes.empty() || bytes.size() % sizeof(Record) != 0) {
      reader.fail(chunk,
                  std::format("has {} bytes, not a positive multiple of the record size ({})",
                              bytes.size(), sizeof(Record)));
    }
    const std::size_t first_index = records.size();
    records.resize(first_index + bytes.size() / sizeof(Record));
    std::memcpy(&records[first_index], bytes.data(), bytes.size());
    const auto is_valid = [](const Record& record) {
      const auto [lower, upper] = record.bounds;
      return 1 <= lower && lower <= upper && upper <= kForever;
    };
    if (!std::ranges::all_of(std::span(records).subspan(first_index), is_valid))
      reader.fail(chunk, "has a record with invalid bounds");
  }
  for (const auto& [key, bounds] : records) {
    Bounds& cached = bounds_.try_emplace(key, bounds).first->second;
    cached = {std::max(cached.lower, bounds.lower), std::min(cached.upper, bounds.upper)};
  }
}

void BoundsCache::save(const std::filesystem::path& file, const Position& level) {
  // Not a lock on `file` itself, which is replaced.
  const OpenFile lock(file.parent_path() / "oracle.lock", O_RDWR | O_CREAT);
  if (wait_for_file_lock(lock.get_descriptor()) != 0) throw_errno_error(lock.get_path(), "lock");
  load(file, level);
  ChunkWriter writer(file, kFormat);
  writer.write(encode_chunk(kLevelTag, 0, make_level_identity(level)));
  std::uint32_t chunk_index = 0;
  for (auto entry = bounds_.begin(); entry != bounds_.end();) {
    std::vector<Record> records;
    for (; entry != bounds_.end() && records.size() < kRecordsPerChunk; ++entry)
      records.push_back({entry->first, entry->second});
    writer.write(encode_chunk(
        kRecordsTag, chunk_index++,
        {reinterpret_cast<const char*>(records.data()), std::span(records).size_bytes()}));
  }
  writer.commit();
}

}  // namespace arcsolve
