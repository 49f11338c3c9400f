#include "portfolio/manifest.h"

#include <algorithm>
#include <format>

#include "solver/core/json.h"
#include "solver/core/text.h"
#include "solver/disk/iteration_json.h"
#include "solver/disk/json_fields.h"

namespace arcsolve {

// Before format 3, keys had no sets and every layer used all tables.
void visit_space_fields(SpaceOptions& space, std::vector<TableChoice>& choices, auto visit) {
  visit("bounded", space.bounded);
  visit("relaxed", space.relaxed);
  visit(OptionalKey{"sets", false}, space.sets);
  visit(OptionalKey{"choices"}, choices);
}

void to_json(nlohmann::json& json, SavedIteration iteration) {
  json = iteration.record;
  visit_space_fields(iteration.space, iteration.choices, JsonFieldWriter(json));
}

void from_json(const nlohmann::json& json, SavedIteration& iteration) {
  json.get_to(iteration.record);
  visit_space_fields(iteration.space, iteration.choices, JsonFieldReader(json));
}

void visit_json_fields(SavedProof& proof, auto visit) {
  visit("number", proof.iteration_id);
  visit("within", proof.cost_bound);
  visit("pruned_at", proof.pruned_at);
  visit("files", proof.files);
  visit_space_fields(proof.space, proof.choices, visit);
}

void visit_json_fields(Schedule& schedule, auto visit) {
  visit("proven", schedule.proven_bound);
  visit("stride", schedule.bound_increment);
  visit("relaxed", schedule.relaxed);
  visit("planned", schedule.skips_bounds_by_choice);
  visit(OptionalKey{"chooses_stride"}, schedule.adaptive_increment);
  visit(OptionalKey{"compared_spaces"}, schedule.compared_spaces);
  visit(OptionalKey{"growth"}, schedule.growth_factor);
  visit(OptionalKey{"too_many_actions"}, schedule.aborted_cost_bound);
  visit(OptionalKey{"too_many_states"}, schedule.aborted_state_count);
  visit("last_states", schedule.last_state_count);
  visit(OptionalKey{"last_seconds"}, schedule.last_seconds);
  visit("layer_sizes", schedule.layer_sizes);
}

void visit_json_fields(Manifest& manifest, auto visit) {
  visit("subject", manifest.subject);
  visit("heuristic", manifest.heuristic);
  visit(OptionalKey{"bound_revision", 0}, manifest.bound_revision);
  visit("question", manifest.task_description);
  visit("plan", manifest.plan);
  visit("lower_bound", manifest.lower_bound);
  visit("tried_all_arguments", manifest.witness_search_finished);
  visit("schedule", manifest.schedule);
  visit("tables", manifest.tables);
  visit("rounds_numbered", manifest.last_iteration_id);
  visit("folders", manifest.owned_directory_ids);
  visit("proof", manifest.proof);
  visit("round", manifest.iteration);
}

void visit_json_fields(WorkRequest::Search& search, auto visit) {
  visit("level", search.level);
  visit("rules", search.rules);
  visit("forbid", search.constraints.forbid);
  visit("constraint", search.constraints.constraint);
  visit("heuristic", search.heuristic);
  visit("bound_revision", search.bound_revision);
  visit("directory", search.directory);
  visit("seconds", search.seconds);
}

void visit_json_fields(WorkRequest& request, auto visit) {
  visit("search", request.search);
  visit("new_tables", request.new_table_count);
  visit("round", request.iteration);
}

namespace {

constexpr std::string_view kManifestTag = "MANI";

// CBOR, because a path need not be UTF-8.
std::string encode_cbor(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

}  // namespace

void write_manifest(const std::filesystem::path& path, const Manifest& manifest) {
  ChunkWriter file(path, kCheckpointFormat);
  file.write(encode_chunk(kManifestTag, 0, Json(manifest).dump()));
  file.commit();
}

Manifest read_manifest(const std::filesystem::path& path) {
  Effort unlimited({.threads = 1, .seconds = 0});  // the manifest must load under any time limit
  const ChunkReader file(path, kCheckpointFormat, unlimited);
  const auto chunks = file.get_chunks(kManifestTag);
  if (chunks.size() != 1) {
    file.fail(std::format("the checkpoint is damaged: it has {} manifests, expected exactly one",
                          chunks.size()));
  }
  try {
    Json json = Json::parse(file.read(chunks[0]));
    if (!json.contains("folders")) {  // before format 3
      json["folders"] = Json::array();
      for (const char* record : {"proof", "round"}) {
        if (!json.at(record).is_null()) json["folders"].push_back(json[record].at("number"));
      }
    }
    Manifest manifest = json;
    if (manifest.iteration && !is_valid_record(manifest.iteration->record)) {
      file.fail(chunks[0], "lists an invalid search iteration");
    }
    return manifest;
  } catch (const Json::exception& error) {
    file.fail(chunks[0],
              std::format("is not a manifest: {}", escape_control_characters(error.what())));
  }
}

std::string encode_work_request(const WorkRequest& request) { return encode_cbor(request); }

WorkRequest parse_work_request(std::string_view message) { return Json::from_cbor(message); }

}  // namespace arcsolve
