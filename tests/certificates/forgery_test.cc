// Modifies certificates and recomputes their checksums. None may then pass with a false claim.
#include <doctest/doctest.h>
#include <fcntl.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "app/api/check.h"
#include "app/api/solve.h"
#include "checker/core/certificate.h"
#include "games/action_list.h"
#include "games/generate.h"
#include "games/levels.h"
#include "heuristics/make_domain.h"
#include "solver/core/error.h"
#include "solver/core/random.h"
#include "solver/search/bfs.h"
#include "tests/support/fixtures.h"
#include "tests/support/sample_size.h"
#include "tests/support/verify.h"

namespace arcsolve::testing {
namespace {

struct Forgery {
  struct Block {
    int depth;
    std::vector<Word> keys;
  };
  struct Table {
    std::string tag;
    std::string bytes;
    std::uint32_t id = 0;
  };

  Forgery(const std::string& path, const Position& position) {
    Effort effort;
    const Certificate certificate(path, effort);
    const ChunkReader& file = certificate.get_file();
    header = certificate.get_header();
    key_word_count =
        make_domain(position, "none", effort)
            ->create_space(position, {.relaxed = header.has_relaxed_keys, .sets = header.sets})
            ->get_key_word_count();
    for (const ChunkReader::Chunk& chunk : file.get_chunks()) {
      if (chunk.has_tag(kKeysTag)) {
        blocks.push_back(
            {static_cast<int>(chunk.id), certificate.read_keys(chunk, key_word_count)});
      } else if (!chunk.has_tag(kHeaderTag)) {
        tables.push_back({{chunk.tag.begin(), chunk.tag.end()}, file.read(chunk), chunk.id});
      }
    }
  }

  [[nodiscard]] Validity check(const Position& position, const Limits& limits = {}) const {
    return get_verdict(position, limits).status;
  }

  [[nodiscard]] Verdict get_verdict(const Position& position, const Limits& limits) const {
    const TemporaryDirectory directory;
    ChunkWriter file(directory / "forged", kCertificateFormat);
    for (const Block& block : blocks)
      file.write(encode_keys({block.keys, key_word_count}, block.depth));
    for (const Table& table : tables) file.write(encode_chunk(table.tag, table.id, table.bytes));
    file.write(encode_header(header));
    file.commit();
    Verdict result;
    try {
      result = check_certificate(position, directory / "forged", limits);
    } catch (const InputError& error) {
      result = {.status = Validity::kInvalid, .reason = error.what()};
    }
    // Optionally checks that the Lean checker gives the same verdict, which takes minutes.
    if (std::getenv("ARCSOLVE_VERIFY_FORGERIES") != nullptr && position.used() == 0) {
      const CommandResult lean_result = verify_certificate(position, directory / "forged");
      CHECK_MESSAGE((lean_result.status == 0) == (result.status == Validity::kValid),
                    lean_result.out, lean_result.err);
    }
    return result;
  }

  void drop_state(Random& random) {
    drop_state(blocks[random.draw_bits() % blocks.size()], random);
  }

  void drop_state(Block& block, Random& random) const {
    if (block.keys.empty()) return;
    const auto first = block.keys.begin() +
                       random.draw_bits() % (block.keys.size() / key_word_count) * key_word_count;
    if (header.sets && (*first &= *first - 1) != 0) return;
    block.keys.erase(first, first + key_word_count);
  }

  void mutate_randomly(Random& random) {
    Block& block = blocks[random.draw_bits() % blocks.size()];
    switch (random.draw_int(0, 4)) {
      case 0:
        return drop_state(random);
      case 1:
        block.depth += random.draw_int(1, 3);
        return;
      case 2:
        if (!block.keys.empty())
          block.keys[random.draw_bits() % block.keys.size()] ^= Word{1} << random.draw_int(0, 30);
        return;
      case 3:
        header.pruned_at = std::max(header.cost_bound + random.draw_int(-3, 1), 0);
        return;
      default:
        if (tables.empty()) return;
        std::string& bytes = tables[random.draw_bits() % tables.size()].bytes;
        const int max_increment = random.draw_int(1, 100);
        for (int remaining_changes = 1 << random.draw_int(0, 14); remaining_changes > 0;
             --remaining_changes) {
          char& entry = bytes[random.draw_bits() % bytes.size()];
          entry = static_cast<char>(entry + random.draw_int(1, max_increment));
        }
    }
  }

  CertificateHeader header;
  std::vector<Block> blocks;
  std::vector<Table> tables;
  int key_word_count;
};

SearchOptions make_certificate_options(const std::string& certificate) {
  SearchOptions options;
  options.certificate = certificate;
  return options;
}

Forgery generate_certificate(const Position& position, Algorithm algorithm, SolveStatus status) {
  const TemporaryDirectory directory;
  REQUIRE(solve(position, make_certificate_options(directory / "proof"), algorithm).status ==
          status);
  return {directory / "proof", position};
}

}  // namespace

TEST_CASE("no forgery proves a bound that is too high") {
  int level_count = 0;
  for (int seed = 0; seed < scale_sample_count(60); ++seed) {
    const Position level =
        generate_level(kGames[seed % 2], seed, seed % 2 == 0 ? LevelSize::kTiny : LevelSize::kSmall)
            .with_rules(kRuleSets[seed / 2 % 2]);
    if (solve(level).actions.size() < 3) continue;
    ++level_count;
    const Forgery genuine = generate_certificate(
        level, seed % 3 == 0 ? Algorithm::kBfs : Algorithm::kAstar, SolveStatus::kOptimal);
    REQUIRE(genuine.check(level) == Validity::kValid);
    Random random(seed);
    for (int attempt = 0; attempt < 20; ++attempt) {
      Forgery forged = genuine;
      forged.header.plan.clear();
      forged.header.cost_bound = attempt % 5 == 4 ? kForever : forged.header.cost_bound + 1;
      forged.header.pruned_at = std::max(forged.header.pruned_at, forged.header.cost_bound);
      for (int change = 0; change < attempt / 2; ++change) forged.mutate_randomly(random);
      REQUIRE(forged.check(level) == Validity::kInvalid);
    }
  }
  CHECK_COVERAGE(level_count > 20);
}

TEST_CASE("a dropped state, an increased table entry and a longer plan are each detected") {
  const Position level = load_level("m0r0-4");
  const Forgery unpruned = generate_certificate(level, Algorithm::kBfs, SolveStatus::kOptimal);
  Random random(3);
  for (int attempt = 0; attempt < 20; ++attempt) {
    Forgery forged = unpruned;
    forged.drop_state(random);
    CHECK(forged.check(level) == Validity::kInvalid);
  }
  Forgery longer = unpruned;
  longer.header.plan = "act " + longer.header.plan;
  CHECK(longer.check(level) == Validity::kInvalid);

  const Forgery pruned = generate_certificate(level, Algorithm::kAstar, SolveStatus::kOptimal);
  REQUIRE(pruned.tables.size() == 2);
  for (std::size_t table = 0; table < 2; ++table) {
    Forgery forged = pruned;
    std::string& entries = forged.tables[table].bytes;
    ++entries[entries.find_first_of(table == 0 ? '\3' : '\0', entries.size() / 2)];
    CHECK(forged.check(level) == Validity::kInvalid);
    entries = pruned.tables[table].bytes.substr(1);
    CHECK(contains(forged.get_verdict(level, {}).reason, "does not match the map"));
  }
}

// The sum of the tables' entries is 7 here, and at least 6 in each successor. The shortest win is
// `left left right right right`, whose hazard reset moves the mark out of the corridor.
TEST_CASE("a claim that ignores the wins with a hazard reset is rejected") {
  const Position level = make_level_from_map("m0r0", "######M#### x.A.....B.x");
  const Position position = level.after(parse_actions(level, "click:0,6 down left deselect"));
  Forgery forged = generate_certificate(position, Algorithm::kAstar, SolveStatus::kOptimal);
  REQUIRE(forged.header.cost_bound == 4);
  REQUIRE(forged.check(position) == Validity::kValid);
  forged.header.plan.clear();
  forged.header.cost_bound = forged.header.pruned_at = 5;
  CHECK(forged.check(position) == Validity::kInvalid);
}

TEST_CASE("a certificate is bound to its level, rule set, state and budget") {
  const Position model = make_level_from_map("m0r0", "A..B", "", RuleSet::kModel);
  const Position official = model.with_rules(RuleSet::kOfficial);
  const Position odd = make_level_from_map("m0r0", "A.B.", "", RuleSet::kModel);
  for (const Algorithm algorithm : {Algorithm::kAuto, Algorithm::kBfs}) {
    Forgery unsolvable_proof = generate_certificate(model, algorithm, SolveStatus::kUnwinnable);
    CHECK(unsolvable_proof.check(model) == Validity::kValid);
    const Action right = Action::arrow(kRight);
    CHECK(unsolvable_proof.check(model.after({&right, 1})) == Validity::kInvalid);
    for (const Position& other : {official, odd, load_level("wa30-1")}) {
      Forgery reused = unsolvable_proof;
      CHECK(reused.check(other) == Validity::kInvalid);
      reused.header.subject = make_subject(other);
      CHECK(reused.check(other) == Validity::kInvalid);
    }
  }
  const Position tight = load_level("m0r0-1").with_budget(14);
  const Forgery bounded_proof =
      generate_certificate(tight, Algorithm::kAuto, SolveStatus::kUnwinnable);
  CHECK(bounded_proof.check(tight) == Validity::kValid);
  CHECK(bounded_proof.check(tight.with_budget(15)) == Validity::kInvalid);
}

// Each forgery violates exactly one obligation, which the verdict must name.
TEST_CASE("each obligation is enforced at any memory limit" * doctest::skip(kIsSanitized)) {
  struct Case {
    const char* level;
    int cost_bound;
    std::array<std::size_t, 3> kilobytes;  // one window, several windows, hash partitions
  };
  const std::array cases = {Case{"m0r0-6", 37, {1'000'000, 5000, 600}},
                            Case{"wa30-7", 23, {1'000'000, 8000, 1500}}};
  for (const auto& [name, cost_bound, kilobytes] : cases) {
    const Position level = load_level(name).with_budget(cost_bound);
    const Forgery proof = generate_certificate(level, Algorithm::kBfs, SolveStatus::kUnwinnable);
    Random random(1);
    for (const std::size_t memory : kilobytes) {
      INFO(name, " in ", memory, " KB");
      const Limits limits = {.memory = memory << 10};
      const auto get_violated_obligation = [&](const Forgery& forged, const Position& position) {
        const Verdict verdict = forged.get_verdict(position, limits);
        REQUIRE(verdict.status == Validity::kInvalid);
        REQUIRE_MESSAGE(verdict.counterexample, verdict.reason);
        return verdict.counterexample->obligation;
      };
      CHECK(proof.check(level, limits) == Validity::kValid);

      Forgery deeper_start = proof;
      ++std::ranges::find(deeper_start.blocks, 0, &Forgery::Block::depth)->depth;
      CHECK(get_violated_obligation(deeper_start, level) == "start");

      for (const int depth : {1, cost_bound / 2, cost_bound - 1}) {
        const auto find_block = [&](Forgery& forged) {
          return std::ranges::find(forged.blocks, depth, &Forgery::Block::depth);
        };
        Forgery dropped = proof;
        dropped.drop_state(*find_block(dropped), random);
        CHECK(get_violated_obligation(dropped, level) == "kept");
        Forgery deeper = proof;
        find_block(deeper)->depth += 1 + depth % 4;
        CHECK(get_violated_obligation(deeper, level) == "kept");
      }
    }
  }
}

// A successful search has stored its whole last layer, so incrementing cost_bound violates only the
// no-win obligation.
TEST_CASE("a state with a winning action is detected in the last layer at any memory limit") {
  for (const auto& [name, kilobytes] : {std::pair{"m0r0-6", 600}, {"wa30-7", 6000}}) {
    const Position level = load_level(name);
    Forgery forged =
        generate_certificate(level.with_budget(1), Algorithm::kBfs, SolveStatus::kUnwinnable);
    Effort effort;
    const auto domain = make_domain(level, "none", effort);
    const auto space = domain->create_space(level, {});
    Bfs search(*space, kForever, effort);
    REQUIRE(search.run() == Search::Status::kWon);
    forged.blocks.clear();
    for (const Layer& layer : search.layers()) {
      for (std::uint64_t first = 0; first < layer.size(); first += kMaxBlockKeys) {
        search.copy_layer_keys(layer, first, std::min(kMaxBlockKeys, layer.size() - first),
                               forged.blocks.emplace_back(Forgery::Block{layer.depth}).keys);
      }
    }
    forged.header.covers_budget = false;
    forged.header.cost_bound = forged.header.pruned_at = search.lower_bound() - 1;
    CHECK(forged.check(level) == Validity::kValid);
    forged.header.cost_bound = ++forged.header.pruned_at;
    for (const std::size_t memory : {1'000'000, 8 * kilobytes, kilobytes}) {
      const Verdict verdict = forged.get_verdict(level, {.memory = memory << 10});
      REQUIRE(verdict.counterexample);
      CHECK(verdict.counterexample->obligation == "no-win");
      CHECK(verdict.counterexample->position.after({&verdict.counterexample->action.value(), 1})
                .outcome() == Outcome::kWon);
    }
  }
}

TEST_CASE("a block that changes between two reads is rejected") {
  const TemporaryDirectory directory;
  const auto write_key_file = [&](const char* name, Word key) {
    ChunkWriter file(directory / name, kCertificateFormat);
    file.write(encode_keys({&key, 1, 1}, 0));
    file.write(encode_header({}));
    file.commit();
    return directory / name;
  };
  Effort effort;
  const Certificate certificate(write_key_file("read", 1), effort);
  const Certificate::Chunk chunk = certificate.get_key_chunks()[0];
  CHECK(certificate.read_keys(chunk, 1) == std::vector<Word>{1});
  OpenFile(directory / "read", O_WRONLY).write_at(0, read_file(write_key_file("other", 2), 1000));
  CHECK_THROWS_WITH(static_cast<void>(certificate.read_keys(chunk, 1)),
                    doctest::Contains("changed while"));
}

TEST_CASE("a certificate is replaced by a stronger one, but not by a weaker one") {
  const TemporaryDirectory directory;
  const Position level = load_level("m0r0-1");
  const auto solve_and_read_claim = [&](const Position& position, bool expect_kept) {
    const Solution solution = solve(position, make_certificate_options(directory / "proof"));
    CHECK(solution.kept_certificate == expect_kept);
    Effort effort;
    const CertificateHeader header = Certificate(directory / "proof", effort).get_header();
    CHECK(solution.certified_bound == header.cost_bound + 1);
    return std::pair(header.cost_bound, !header.plan.empty());
  };
  CHECK(solve_and_read_claim(level.with_budget(8), false) == std::pair(8, false));
  CHECK(solve_and_read_claim(level.with_budget(5), true) == std::pair(8, false));
  CHECK(solve_and_read_claim(level, false) == std::pair(14, true));
  CHECK(solve_and_read_claim(level.with_budget(14), true) == std::pair(14, true));
  CHECK(solve_and_read_claim(level.after(parse_actions(level, "up")).with_budget(5), false) ==
        std::pair(4, false));
}

TEST_CASE("a file that is truncated or modified at any offset is rejected") {
  const TemporaryDirectory directory;
  const Position level = make_level_from_map("m0r0", "A.M.B .....");
  solve(level, make_certificate_options(directory / "proof"), Algorithm::kAstar);
  const std::string bytes = read_file(directory / "proof", 1 << 20);
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    CAPTURE(offset);
    CHECK_THROWS_AS(check_certificate(level, directory.write("cut", bytes.substr(0, offset))),
                    InputError);
    std::string changed = bytes;
    changed[offset] = static_cast<char>(changed[offset] ^ (1 << offset % 8));
    CHECK_THROWS_AS(check_certificate(level, directory.write("changed", changed)), InputError);
  }
}

}  // namespace arcsolve::testing
