#include "app/page/level_page.h"

#include <cstdint>
#include <format>
#include <utility>

#include "games/constraint_text.h"
#include "solver/core/abseil.h"
#include "solver/core/text.h"

namespace arcsolve::page {

Animation make_animation(const Position& start, std::span<const Action> actions,
                         std::string title) {
  Animation animation = {.start = start, .title = std::move(title)};
  Position position = start;
  for (const Action action : actions) {
    const std::uint32_t fired_rules = position.apply(action);
    animation.steps.push_back({to_word(action), position, fired_rules, action});
  }
  return animation;
}

Page make_level_page(std::string_view command, const Position& start,
                     std::span<const Action> actions, std::string animation_title,
                     const Highlights& highlights) {
  Page page = {.command = command, .title = start.name()};
  page.summary_fields = {{"Game", std::string(start.game())},
                         {"Rules", std::string(to_string(start.rules()))},
                         {"Budget", start.budget() ? std::to_string(*start.budget()) : "none"}};
  if (start.used() > 0)
    page.summary_fields.push_back({"Starts after", format_count(start.used(), "action")});
  page.animations.push_back(make_animation(start, actions, std::move(animation_title)));
  page.animations[0].highlights = highlights;
  return page;
}

std::string render_level_page(Page page, const Position& start) {
  if (!start.get_constraints().empty()) {
    page.status.text += " under constraints";
    page.summary = std::format("Only plays that satisfy the constraints count: {}. {}",
                               format_constraints(start), page.summary);
  }
  return to_html(page);
}

std::string format_sentence(std::string text) {
  if (text.empty()) return text;
  text.front() = absl::ascii_toupper(text.front());
  return text.back() == '.' ? text : text + '.';
}

void add_time_field(Page& page, const SearchStats& stats) {
  page.summary_fields.push_back({"Time", std::format("{:.2f} s", stats.seconds)});
}

}  // namespace arcsolve::page
