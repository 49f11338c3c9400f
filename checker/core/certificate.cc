#include "checker/core/certificate.h"

#include <algorithm>
#include <format>
#include <utility>

#include "checker/core/state_index.h"
#include "solver/core/json.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 20;
constexpr int kMaxHeaderDepth = 4;
// Follows the rule set's name in a subject with constraints. Versions of arcsolve that ignore the
// constraints' fields then reject the file, because it is for an unknown rule set.
constexpr std::string_view kConstrainedRulesSuffix = " with constraints";

Json cost_to_json(int cost) { return cost == kForever ? Json("ever") : Json(cost); }

int read_cost_field(const ChunkReader& file, const Json& header, const char* key) {
  const Json& json = header.at(key);
  if (json == "ever") return kForever;
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() >= kForever) {
    file.fail(std::format(
        "the certificate is damaged: its header's {} is {}, expected 0 to {} or \"ever\"", key,
        quote_truncated(json.dump()), kForever - 1));
  }
  return json;
}

CertificateHeader read_header(const ChunkReader& file) {
  const auto chunks = file.get_chunks(kHeaderTag);
  if (chunks.size() != 1) {
    file.fail(std::format("the certificate is damaged: it has {} headers, expected exactly one",
                          chunks.size()));
  }
  if (chunks[0].size > kMaxHeaderBytes) {
    file.fail(chunks[0], std::format("is too large for a header: {} bytes, limit {}",
                                     chunks[0].size, kMaxHeaderBytes));
  }
  try {
    const Json json = Json::parse(file.read(chunks[0]), [&](int depth, Json::parse_event_t, Json&) {
      if (depth > kMaxHeaderDepth) {
        file.fail(chunks[0], std::format("is nested too deeply: the limit is {}", kMaxHeaderDepth));
      }
      return true;
    });
    return {json.get<CertificateHeader::Subject>(),
            read_cost_field(file, json, "within"),
            json.at("plan"),
            json.at("covers_budget"),
            json.at("argument"),
            read_cost_field(file, json, "pruned_at"),
            json.at("unnumbered"),
            json.value("sets", false)};
  } catch (const Json::exception& error) {
    file.fail(chunks[0],
              std::format("is not a header: {}", escape_control_characters(error.what())));
  }
}

}  // namespace

CertificateHeader::Subject make_subject(const Position& position) {
  return {std::string(position.game()),           std::string(to_string(position.rules())),
          join_items(position.level().map, "\n"), position.restarted().to_state_json().dump(),
          position.to_state_json().dump(),        get_constraint_options(position)};
}

void to_json(Json& json, const CertificateHeader::Subject& subject) {
  json = {{"game", subject.game},
          {"rules", subject.rules},
          {"map", subject.map},
          {"level_start", subject.level_start},
          {"state", subject.state}};
  if (subject.constraints.empty()) return;
  json["rules"] = subject.rules + std::string(kConstrainedRulesSuffix);
  json["forbid"] = subject.constraints.forbid;
  json["constraint"] = subject.constraints.constraint.value_or("");
}

void from_json(const Json& json, CertificateHeader::Subject& subject) {
  subject = {json.at("game"), json.at("rules"), json.at("map"), json.at("level_start"),
             json.at("state")};
  if (!subject.rules.ends_with(kConstrainedRulesSuffix)) return;
  subject.rules.resize(subject.rules.size() - kConstrainedRulesSuffix.size());
  json.at("forbid").get_to(subject.constraints.forbid);
  if (auto expression = json.at("constraint").get<std::string>(); !expression.empty())
    subject.constraints.constraint = std::move(expression);
}

std::optional<std::string> find_subject_mismatch(const CertificateHeader::Subject& subject,
                                                 const Position& position) {
  if (auto mismatch = find_position_mismatch(subject, position)) return mismatch;
  if (normalize_constraints(subject.constraints) ==
      normalize_constraints(get_constraint_options(position)))
    return std::nullopt;
  if (subject.constraints.empty())
    return "plays with no constraints: omit --forbid and --constraint";
  return std::format("plays {}: give {}{}", format_constraints(subject.constraints),
                     format_constraint_arguments(subject.constraints),
                     position.get_constraints().empty() ? "" : " instead");
}

std::optional<std::string> find_position_mismatch(const CertificateHeader::Subject& subject,
                                                  const Position& position) {
  const CertificateHeader::Subject expected = make_subject(position);
  if (subject.game != expected.game) return "another game";
  if (subject.map != expected.map) return "a level with another map";
  if (subject.rules != expected.rules) return "the rule set " + quote_truncated(subject.rules);
  if (subject.level_start != expected.level_start) return "a level with another initial state";
  if (subject.state != expected.state) return "another state of this level";
  return std::nullopt;
}

std::string encode_header(const CertificateHeader& header) {
  Json json = {{"within", cost_to_json(header.cost_bound)},
               {"plan", header.plan},
               {"covers_budget", header.covers_budget},
               {"argument", header.witness_kind},
               {"pruned_at", cost_to_json(header.pruned_at)},
               {"unnumbered", header.has_relaxed_keys},
               {"sets", header.sets}};
  json.update(Json(header.subject));
  return encode_chunk(kHeaderTag, 0, json.dump());
}

Certificate::Certificate(const std::filesystem::path& path, Effort& effort)
    : file_(path, kCertificateFormat, effort), header_(read_header(file_)) {
  for (const Chunk& chunk : file_.get_chunks(kChoiceTag)) choice_chunks_[chunk.id] = chunk;
}

Certificate::Certificate(const std::filesystem::path& path, const Position& position,
                         Effort& effort)
    : Certificate(path, effort) {
  if (!has_witness() && header_.cost_bound != kForever &&
      header_.cost_bound >= position.remaining()) {
    header_.covers_budget = true;
    header_.plan.clear();
  }
}

void Certificate::verify_checksums() const {
  for (const Chunk& chunk : file_.get_chunks()) file_.verify(chunk);
}

void Certificate::verify_checksums_except_keys(Effort& effort) const {
  for (const Chunk& chunk : file_.get_chunks()) {
    effort.check();
    if (!chunk.has_tag(kKeysTag) || has_witness()) file_.verify(chunk);
  }
}

Witness Certificate::read_witness() const {
  return {header_.witness_kind, file_.read_single(kWitnessTag)};
}

AlwaysData Certificate::read_always_data() const { return AlwaysData::read(read_witness().data); }

Certificate::KeyLayers Certificate::list_key_layers(KeyLayout layout, Depths depths) const {
  if (layout.has_set != header_.sets) {
    file_.fail(std::format("invalid header: sets ({}) does not match this level's key layout",
                           header_.sets));
  }
  KeyLayers layers;
  for (const Chunk& chunk : get_key_chunks()) {
    if (chunk.id >= StateIndex::kMaxDepth) {
      file_.fail(chunk, std::format("has depth {}, expected less than {}", chunk.id,
                                    StateIndex::kMaxDepth));
    }
    KeyLayer& layer = layers[depths == Depths::kIgnored ? 0 : static_cast<int>(chunk.id)];
    layer.chunks.push_back(chunk);
    layer.key_count += chunk.size / sizeof(Word) / layout.word_count;
  }
  return layers;
}

std::vector<Word> Certificate::read_keys(const Chunk& chunk, int word_count) const {
  const std::size_t key_count = chunk.size / sizeof(Word) / word_count;
  if (key_count * word_count * sizeof(Word) != chunk.size || key_count > kMaxBlockKeys) {
    file_.fail(chunk, std::format("has {} bytes, expected at most {} keys of {} bytes each",
                                  chunk.size, kMaxBlockKeys, word_count * sizeof(Word)));
  }
  std::vector<Word> keys;
  from_byte_planes(file_.read(chunk), word_count, keys);
  return keys;
}

void Certificate::select_tables(int depth,
                                absl::FunctionRef<bool(const TableChoice&)> use_tables) const {
  TableChoice choice;
  if (const auto entry = choice_chunks_.find(depth); entry != choice_chunks_.end()) {
    const std::string bytes = file_.read(entry->second);
    choice.resize(bytes.size() / sizeof(choice[0]));
    bytes.copy(reinterpret_cast<char*>(choice.data()), std::span(choice).size_bytes());
  }
  if (!use_tables(choice)) file_.fail(choice_chunks_.at(depth), "has a table index out of range");
}

int Certificate::find_largest_choice_depth() const {
  const auto largest =
      std::ranges::max_element(choice_chunks_, {}, [](auto& entry) { return entry.second.size; });
  return largest == choice_chunks_.end() ? 0
                                         : static_cast<int>(largest->first % StateIndex::kMaxDepth);
}

}  // namespace arcsolve
