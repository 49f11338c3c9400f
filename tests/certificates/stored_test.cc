// Files that users keep must open in every later release. Never regenerate these.
#include <doctest/doctest.h>

#include "app/api/check.h"
#include "games/action_list.h"
#include "games/levels.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

TEST_CASE("certificates of format 1 are still accepted") {
  const std::filesystem::path root = ARCSOLVE_SOURCE_DIR;
  for (const auto& [level, claim] : std::initializer_list<std::pair<std::string, const char*>>{
           {"wa30-6", "a shortest win takes 46 actions"},
           {"m0r0-3", "a shortest win takes 53 actions"},
           {root / "examples/wrong-side.toml", "it can never be won"}}) {
    const std::filesystem::path name = std::filesystem::path(level).stem().concat(".cert");
    const Verdict verdict =
        check_certificate(load_level(level), root / "tests/certificates/format-1" / name);
    CHECK(verdict.status == Validity::kValid);
    CHECK(contains(verdict.claim, claim));
  }
}

TEST_CASE("certificates of format 2, with prices for skips, and 3, with sets, are still accepted") {
  const auto directory = std::filesystem::path(ARCSOLVE_SOURCE_DIR) / "tests/certificates";
  for (const char* format : {"format-2", "format-3"}) {
    const Verdict verdict = check_certificate(load_level(directory / "format-2/two-thieves.toml"),
                                              directory / format / "two-thieves.cert");
    CHECK(verdict.status == Validity::kValid);
    CHECK(contains(verdict.claim, "no win takes 22 actions or fewer"));
  }
}

// Its SHOV table is consistent on hazard resets, and it prunes states by a sum of entries that
// exceeds the bound for wins with a reset.
TEST_CASE("a certificate whose push table includes hazard resets is still accepted") {
  const auto directory = std::filesystem::path(ARCSOLVE_SOURCE_DIR) / "tests/certificates/format-3";
  const Position level = load_level(directory / "mark-under-hazard.toml");
  const Verdict verdict =
      check_certificate(level.after(parse_actions(level, "click:0,5 down left left deselect")),
                        directory / "mark-under-hazard.cert");
  CHECK(verdict.status == Validity::kValid);
  CHECK(contains(verdict.claim, "a shortest win takes 6 actions"));
}

}  // namespace arcsolve::testing
