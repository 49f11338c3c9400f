#include "app/api/generate.h"

#include <algorithm>
#include <array>
#include <format>
#include <string>
#include <utility>

#include "portfolio/search_task.h"
#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/random.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr int kMaxGeneratedLength = 150;
constexpr int kMaxGeneratedCandidates = 20'000;

// Returns the optimal plan length of `level`, or nullopt if it is outside `range`.
std::optional<int> find_optimal_length_in_range(const Position& level, LengthRange range,
                                                Effort& effort) {
  bool is_too_short = false;
  const auto on_progress = [&](const Progress& progress) {
    is_too_short = progress.length.value_or(kForever) < range.min_length;
  };
  SearchResult result;
  for ([[maybe_unused]] const auto step :
       search_within(level, range.max_length, {}, {.on_progress = on_progress}, effort, result)) {
    if (is_too_short) return std::nullopt;
  }
  if (!result.is_gap_closed) throw LimitReached(result.stopped_by.value());
  const auto length = static_cast<int>(result.actions.size());
  if (length < range.min_length) return std::nullopt;
  return length;
}

}  // namespace

LevelSize parse_level_size(std::string_view name) {
  constexpr std::array<std::string_view, 4> kSizes = {"tiny", "small", "medium", "large"};
  const auto* const match = std::ranges::find(kSizes, to_lower_case(name));
  if (match == kSizes.end()) {
    throw InputError(
        std::format("the size {} is not tiny, small, medium or large", quote_truncated(name)));
  }
  return static_cast<LevelSize>(match - kSizes.begin());
}

LengthRange parse_length_range(std::string_view text) {
  const std::size_t separator_index = text.find("..");
  const std::string max_text(
      separator_index == std::string_view::npos ? text : text.substr(separator_index + 2));
  LengthRange range = {};
  if (!absl::SimpleAtoi(std::string(text.substr(0, separator_index)), &range.min_length) ||
      !absl::SimpleAtoi(max_text, &range.max_length)) {
    throw InputError(
        std::format("{} is not a range of lengths such as 30..50", quote_truncated(text)));
  }
  return range;
}

Position generate(std::string_view game, const GenerateOptions& options) {
  if (!options.shortest) {
    return generate_level(game, options.seed, options.size.value_or(LevelSize::kSmall));
  }
  const auto [min_length, max_length] = *options.shortest;
  if (min_length < 1 || min_length > max_length || max_length > kMaxGeneratedLength) {
    throw InputError(std::format("the lengths {}..{} are not a range within 1..{}", min_length,
                                 max_length, kMaxGeneratedLength));
  }
  Effort effort(options.limits);
  Random random(options.seed);
  for (int attempt = 0; attempt < kMaxGeneratedCandidates; ++attempt) {
    effort.check();
    const std::uint64_t seed = random.draw_bits();
    const Position candidate =
        options.size ? generate_level(game, seed, *options.size)
                     : generate_styled_level(game, seed, random.draw_int(min_length, max_length));
    const std::optional<int> length =
        find_optimal_length_in_range(candidate, *options.shortest, effort);
    if (!length) continue;
    return candidate.visit([&](auto level, const auto& /*state*/) {
      level.name = std::format("{}-seed-{}-shortest-{}", candidate.game(), options.seed, *length);
      level.budget = std::max(level.budget.value_or(0), (*length + 4) / 5 * 10);
      return Position(std::move(level));
    });
  }
  throw InputError(std::format("none of {} has a shortest win of {} to {} actions",
                               format_count(kMaxGeneratedCandidates, "random level"), min_length,
                               max_length));
}

}  // namespace arcsolve
