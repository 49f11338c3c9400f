// The parts that the pages about one level have in common.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "app/page/page.h"
#include "portfolio/search_options.h"

namespace arcsolve::page {

Animation make_animation(const Position& start, std::span<const Action> actions, std::string title);

// Returns a page with the level's name, its summary fields and one animation. The caller sets
// `status` and `summary`.
Page make_level_page(std::string_view command, const Position& start,
                     std::span<const Action> actions, std::string animation_title,
                     const Highlights& highlights = {});

// As to_html(), but adds the constraints of `start`, if any, to the status and the summary.
std::string render_level_page(Page page, const Position& start);

// Capitalizes `text` and ends it with a period. Reasons have neither, since they follow a colon.
std::string format_sentence(std::string text);

void add_time_field(Page& page, const SearchStats& stats);

}  // namespace arcsolve::page
