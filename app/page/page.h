// The data model of a page. All of it is computed in C++: the page's script implements no game
// rule.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/grade/report.h"
#include "app/oracle/bounds.h"
#include "app/page/reachability_map.h"
#include "checker/core/verdict.h"
#include "games/position.h"

namespace arcsolve::page {

enum class Severity : std::uint8_t { kInfo, kSuccess, kError, kWarning };

struct Annotation {
  std::string text;
  Severity severity = Severity::kInfo;
};

struct SummaryField {
  std::string label;
  std::string value;
};

// A block of explanatory text. In all text, `backticks` mark code.
struct Section {
  std::string title;
  std::vector<std::string> paragraphs;
  std::vector<std::vector<std::string>> table;  // follows the paragraphs; row 0 is the header
  bool collapsed = false;                       // to one line above the board, until it is opened
};

struct Step {
  std::string action_label;
  Position after;
  std::uint32_t fired_rules = 0;
  Action action;  // for a click, gives the cell to highlight

  // Of a graded run.
  StepKind kind = StepKind::kAction;
  std::vector<Annotation> annotations;
  std::optional<Action> best;
};

// At least one of the steps `first` to `last` (1-based) increased the optimal solution length.
struct Mistake {
  int first = 0;
  int last = 0;
  int cost = 0;         // a lower bound on the increase; kForever if no win remained
  std::string verdict;  // "cost 3 actions"
};

// A board, and the steps that are played on it.
struct Animation {
  Position start;
  std::string title;
  std::string caption;
  std::string start_label = "start";  // the action label before the first step
  Annotation start_annotation;        // shown with start_label
  std::vector<Step> steps;
  Highlights highlights;
  ReachabilityMap reachability;
  std::vector<Bounds> distances;  // to the goal: at the start, then after each step; may be empty
  std::vector<Mistake> mistakes;  // sorted by `last`

  // Shown on the animation's tab.
  Annotation result;
  std::vector<SummaryField> summary_fields;
};

struct Page {
  std::string_view command;
  std::string title;
  Annotation status;
  std::string summary;
  std::vector<SummaryField> summary_fields;
  std::vector<Annotation> notes;
  std::vector<Section> sections;
  std::vector<Animation> animations;   // all of one game
  std::vector<RuleCount> rule_counts;  // over a whole recording, or empty
  std::vector<std::uint64_t> layers;   // state counts by depth, of a proof by search
  std::optional<Mismatch> mismatch;
};

std::string to_html(const Page& page);

}  // namespace arcsolve::page
