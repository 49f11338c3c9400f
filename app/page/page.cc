#include "app/page/page.h"

#include <algorithm>
#include <array>
#include <format>
#include <span>
#include <utility>

#include "app/page/pixels.h"
#include "games/common/capabilities.h"
#include "games/common/legend.h"
#include "generated/games.h"
#include "solver/core/abseil.h"
#include "solver/core/json.h"

namespace arcsolve::page {
namespace {

using EmbeddedFile = std::pair<std::string_view, std::string_view>;

constexpr EmbeddedFile kMarkup[] = {
#include "embedded/page_markup.inc"
};
constexpr EmbeddedFile kStyles[] = {
#include "embedded/page_styles.inc"
};
constexpr EmbeddedFile kScripts[] = {
#include "embedded/page_scripts.inc"
};

std::string concatenate_embedded_files(std::span<const EmbeddedFile> files) {
  std::string text;
  for (const EmbeddedFile& file : files) text += file.second;
  return text;
}

// Without a `<`, no text in the data can end its script element.
std::string format_script_json(const Json& json) {
  return absl::StrReplaceAll(json.dump(-1, ' ', false, Json::error_handler_t::replace),
                             {{"<", "\\u003c"}});
}

// Appends `object` with one more member: the array `key`, whose elements `append_elements` appends.
// Long arrays are written as text, because a JSON tree takes ten times the memory.
void append_with_array(const Json& object, std::string_view key, std::string& text,
                       absl::FunctionRef<void()> append_elements) {
  text += format_script_json(object);
  text.back() = ',';
  text += std::format(R"("{}":[)", key);
  append_elements();
  text += "]}";
}

template <class Items, class Convert>
Json map_to_json_array(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

// The script reads null as "no win".
Json action_count_to_json(int actions) { return actions < kForever ? Json(actions) : Json(); }

Json annotation_to_json(const Annotation& annotation) {
  constexpr std::array<std::string_view, 4> kSeverityNames = {"plain", "good", "bad", "unsure"};
  return {{"text", annotation.text},
          {"tone", kSeverityNames[static_cast<int>(annotation.severity)]}};
}

Json summary_field_to_json(const SummaryField& field) {
  return {{"label", field.label}, {"value", field.value}};
}

Json cell_to_json_pair(Cell cell) { return Json::array({cell.row, cell.col}); }

Json frame_to_json(const Position& position, const Frame& previous, const Frame& frame) {
  Json json = {{"patch", encode_frame_patch(previous, frame)}, {"used", position.used()}};
  if (position.outcome() != Outcome::kPlaying) json["outcome"] = to_string(position.outcome());
  return json;
}

// Appends the initial frame, and then the frame after each step.
void append_animation_frames(const Animation& animation, std::string& text) {
  const Position* before = &animation.start;
  Frame previous = before->frame();
  Json start = frame_to_json(*before, Frame{}, previous);
  if (!animation.start_annotation.text.empty())
    start["remarks"] = Json::array({annotation_to_json(animation.start_annotation)});
  text += format_script_json(start);
  for (const Step& step : animation.steps) {
    const Frame frame = step.after.frame();
    Json json = frame_to_json(step.after, previous, frame);
    json["action"] = step.action_label;
    json["fired"] = step.fired_rules;
    const std::vector<std::string> rows = step.after.rows();
    json["changed"] = map_to_json_array(find_changed_cells(*before, step.after), [&](Cell cell) {
      return Json::array({cell.row, cell.col, std::string(1, rows[cell.row][cell.col])});
    });
    if (step.action.kind == Action::Kind::kClick)
      json["click"] = cell_to_json_pair(step.action.cell);
    if (!step.annotations.empty())
      json["remarks"] = map_to_json_array(step.annotations, annotation_to_json);
    if (step.best) json["best"] = to_word(*step.best);
    before = &step.after;
    previous = frame;
    text.append(",").append(format_script_json(json));
  }
}

Json grid_to_json(Viewport viewport, int rows, int cols) {
  return {{"x", viewport.origin.x},
          {"y", viewport.origin.y},
          {"scale", viewport.scale},
          {"rows", rows},
          {"cols", cols}};
}

// The actions between resets, in the syntax of `replay`.
Json attempts_to_json(const Animation& animation) {
  Json attempts = Json::array();
  std::vector<Action> actions;
  for (std::size_t step_number = 1; step_number <= animation.steps.size(); ++step_number) {
    const Step& step = animation.steps[step_number - 1];
    if (step.kind == StepKind::kAction) actions.push_back(step.action);
    if (!actions.empty() &&
        (step.kind == StepKind::kReset || step_number == animation.steps.size())) {
      attempts.push_back({{"last", step_number}, {"words", to_words(actions)}});
      actions.clear();
    }
  }
  return attempts;
}

Legend get_position_legend(const Position& position) {
  return position.visit([]<class Level>(const Level& level, const auto& /*state*/) {
    if constexpr (HasLegend<Level>) {
      return legend(level);
    } else {
      return Legend{};
    }
  });
}

Json legend_to_json(const Legend& legend) {
  const auto terms_to_json = [](const std::vector<LegendTerm>& terms) {
    Json json = Json::object();
    for (const auto& [name, description] : terms) json[name] = description;
    return json;
  };
  const auto entry_to_json = [](const Legend::Entry& entry) {
    return Json{{"glyph", std::string(1, entry.glyph)},
                {"name", entry.term.name},
                {"meaning", entry.term.description},
                {"colours", entry.swatch.colours},
                {"pattern", entry.swatch.pattern}};
  };
  return {{"goal", legend.goal},
          {"entries", map_to_json_array(legend.entries, entry_to_json)},
          {"bar", entry_to_json(legend.budget_bar)},
          {"actions", terms_to_json(legend.actions)},
          {"rules", terms_to_json(legend.rules)}};
}

Json mistake_to_json(const Mistake& mistake) {
  return {{"first", mistake.first},
          {"last", mistake.last},
          {"cost", action_count_to_json(mistake.cost)},
          {"verdict", mistake.verdict}};
}

Json reachable_cell_to_json(const ReachableCell& reachable) {
  return Json::array(
      {reachable.cell.row, reachable.cell.col, std::string(1, reachable.glyph), reachable.actions});
}

Json section_to_json(const Section& section) {
  return {{"title", section.title},
          {"paragraphs", section.paragraphs},
          {"table", section.table},
          {"folded", section.collapsed}};
}

Json animation_to_json(const Animation& animation) {
  const Position& start = animation.start;
  const auto bounds_to_json_pair = [](Bounds bounds) {
    return Json::array({action_count_to_json(bounds.lower), action_count_to_json(bounds.upper)});
  };
  return {{"title", animation.title},
          {"caption", animation.caption},
          {"startWord", animation.start_label},
          {"result", annotation_to_json(animation.result)},
          {"facts", map_to_json_array(animation.summary_fields, summary_field_to_json)},
          {"grid", grid_to_json(start.get_viewport(), start.level().rows, start.level().cols)},
          {"budget", action_count_to_json(start.budget().value_or(kForever))},
          {"ground", start.level().map},
          {"rows", start.rows()},
          {"rules", start.get_rule_names()},
          {"legend", legend_to_json(get_position_legend(start))},
          {"reach", map_to_json_array(animation.reachability.cells, reachable_cell_to_json)},
          {"mistakes", map_to_json_array(animation.mistakes, mistake_to_json)},
          {"attempts", attempts_to_json(animation)},
          {"region", map_to_json_array(animation.highlights.region, cell_to_json_pair)},
          {"culprits", map_to_json_array(animation.highlights.witness_cells, cell_to_json_pair)},
          {"distances", map_to_json_array(animation.distances, bounds_to_json_pair)}};
}

Json frame_mismatch_to_json(const Frame& recorded, const Frame& expected) {
  Json pixels = Json::array();
  for (int y = 0; y < kScreenSide; ++y) {
    for (int x = 0; x < kScreenSide; ++x) {
      if (recorded[y][x] != expected[y][x]) pixels.push_back(cell_to_json_pair({y, x}));
    }
  }
  return {{"grid", grid_to_json({}, kScreenSide, kScreenSide)},
          {"recorded", encode_frame_patch({}, recorded)},
          {"expected", encode_frame_patch({}, expected)},
          {"changed", std::move(pixels)}};
}

Json page_to_json(const Page& page) {
  Json json = {{"command", page.command},
               {"version", ARCSOLVE_VERSION},
               {"title", page.title},
               {"status", annotation_to_json(page.status)},
               {"summary", page.summary},
               {"facts", map_to_json_array(page.summary_fields, summary_field_to_json)},
               {"notes", map_to_json_array(page.notes, annotation_to_json)},
               {"palette", kPaletteRgb},
               {"sections", map_to_json_array(page.sections, section_to_json)},
               {"ruleTotals",
                map_to_json_array(page.rule_counts, [](RuleCount rule) { return rule.count; })},
               {"layers", page.layers}};
  if (page.mismatch && page.mismatch->recorded) {
    json["mismatch"] = frame_mismatch_to_json(*page.mismatch->recorded, page.mismatch->expected);
  }
  return json;
}

std::string format_page_data(const Page& page) {
  std::string text;
  append_with_array(page_to_json(page), "reels", text, [&] {
    for (const Animation& animation : page.animations) {
      if (&animation != &page.animations.front()) text += ',';
      append_with_array(animation_to_json(animation), "moments", text,
                        [&] { append_animation_frames(animation, text); });
    }
  });
  return text;
}

}  // namespace

std::string to_html(const Page& page) {
  // One pass, so a placeholder inside the page's data stays text.
  return absl::StrReplaceAll(concatenate_embedded_files(kMarkup),
                             {{"{styles}", concatenate_embedded_files(kStyles)},
                              {"{data}", format_page_data(page)},
                              {"{scripts}", concatenate_embedded_files(kScripts)}});
}

}  // namespace arcsolve::page
