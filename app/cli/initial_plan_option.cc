#include "app/cli/initial_plan_option.h"

#include <format>
#include <print>
#include <utility>

#include "app/cli/common_options.h"
#include "games/action_list.h"
#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/json.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

constexpr const char* kInitialPlanOptionName = "--initial-plan";

// A line of `solve --json`.
struct ResultLine {
  int line_number = 0;
  std::string level_name;
  std::string text;
  bool has_plan = false;
};

// Returns no lines unless every non-blank line of `text` is an object with `level` and `actions`.
std::vector<ResultLine> parse_result_lines(const std::string& text) {
  std::vector<ResultLine> lines;
  int line_number = 0;
  for (const std::string& line : std::vector<std::string>(absl::StrSplit(text, '\n'))) {
    ++line_number;
    if (absl::StripAsciiWhitespace(line).empty()) continue;
    const Json json = Json::parse(line, nullptr, false);
    if (!json.contains("actions") || !json.contains("level") || !json["level"].is_string())
      return {};
    lines.push_back({line_number, json["level"], line, !json["actions"].empty()});
  }
  return lines;
}

class PlanReader {
 public:
  PlanReader(std::span<const Position> positions, std::span<const std::string> arguments)
      : positions_(positions), arguments_(arguments), plans_(positions.size()) {}

  void read_value(const std::string& value, PathGuard& guard) {
    // Both LEVEL and ACTIONS may contain `=`.
    std::size_t separator = value.find('=');
    while (separator < value.size() && find_level_indices(value.substr(0, separator)).empty())
      separator = value.find('=', separator + 1);
    const bool has_level = separator < value.size();
    const ActionsOption actions(kInitialPlanOptionName,
                                has_level ? value.substr(separator + 1) : value);
    actions.register_input(guard);
    const std::string source = actions.get_source_name();
    if (has_level)
      return add_plan(find_level_indices(value.substr(0, separator)), actions.read_text(), source);
    const std::vector<ResultLine> lines = parse_result_lines(actions.read_text());
    if (positions_.size() == 1 && lines.size() <= 1)
      return add_plan({0}, actions.read_text(), source);
    if (lines.empty()) {
      throw InputError(std::format(
          "{}: {} names none of the {} levels; give LEVEL=ACTIONS, or the output of `solve --json`",
          kInitialPlanOptionName, quote_truncated(value), positions_.size()));
    }
    add_result_lines(lines, source);
  }

  [[nodiscard]] const std::vector<std::vector<Action>>& get_plans() const { return plans_; }

 private:
  [[nodiscard]] std::vector<std::size_t> find_level_indices(std::string_view name) const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < positions_.size(); ++index) {
      if (positions_[index].name() == name ||
          (index < arguments_.size() && arguments_[index] == name)) {
        indices.push_back(index);
      }
    }
    return indices;
  }

  void add_result_lines(const std::vector<ResultLine>& lines, const std::string& source) {
    bool has_match = false;
    for (const ResultLine& line : lines) {
      const std::string location = std::format("{}:{}", source, line.line_number);
      if (const auto indices = find_level_indices(line.level_name); indices.empty()) {
        std::println(stderr, "{}: skipped, as no input is named {}", location,
                     quote_truncated(line.level_name));
      } else {
        has_match = true;
        if (line.has_plan) add_plan(indices, line.text, location);
      }
    }
    if (!has_match) throw InputError(source + ": no line's `level` is the name of an input");
  }

  // Levels may share a name, so the plan must win only one of those at `indices`.
  void add_plan(const std::vector<std::size_t>& indices, std::string_view text,
                const std::string& source) {
    std::vector<std::string> errors;
    for (const std::size_t index : indices) {
      const Position& position = positions_[index];
      const std::string location =
          positions_.size() == 1
              ? source
              : std::format("{}, for {}", source, escape_control_characters(position.name()));
      try {
        std::vector<Action> plan = parse_actions(position, text, location);
        validate_plan(position, plan, location);
        if (plans_[index].empty() || plan.size() < plans_[index].size())
          plans_[index] = std::move(plan);
      } catch (const InputError& error) {
        errors.emplace_back(error.what());
      }
    }
    if (errors.size() == indices.size()) throw InputError(errors.front());
  }

  std::span<const Position> positions_;
  std::span<const std::string> arguments_;
  std::vector<std::vector<Action>> plans_;
};

}  // namespace

void InitialPlanOption::add_to(CLI::App& parser, const std::string& help) {
  add_repeatable_option(parser, kInitialPlanOptionName, values_, "[LEVEL=]ACTIONS",
                        help + ". Also takes the output of solve --json. Repeatable");
}

std::vector<std::vector<Action>> InitialPlanOption::read_plans(
    std::span<const Position> positions, std::span<const std::string> arguments,
    PathGuard& guard) const {
  PlanReader reader(positions, arguments);
  for (const std::string& value : values_) reader.read_value(value, guard);
  return reader.get_plans();
}

}  // namespace arcsolve::cli
