#include "lean/core/document.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "solver/core/text.h"

namespace arcsolve::lean {
namespace {

void append_module(std::string_view name, std::set<std::string_view>& appended_modules,
                   std::string& out) {
  static const std::map<std::string_view, std::string_view> kModules = {
#include "embedded/lean_theory.inc"
  };
  constexpr std::string_view kImport = "import ";
  if (!appended_modules.insert(name).second) return;
  std::string_view text = kModules.at(name);
  while (text.starts_with(kImport)) {
    const std::size_t end = text.find('\n');
    append_module(text.substr(kImport.size(), end - kImport.size()), appended_modules, out);
    text.remove_prefix(end + 1);
  }
  out += text.starts_with('\n') ? "" : "\n";
  out += text;
}

}  // namespace

std::string format_theory(const std::vector<std::string>& modules) {
  std::set<std::string_view> appended_modules;
  std::string text;
  for (const std::string& name : modules) append_module(name, appended_modules, text);
  return text;
}

Document::Document(Position position, std::string module, std::string definitions)
    : position_(std::move(position)), modules_{std::move(module)}, body_(std::move(definitions)) {}

void Document::add_theorem(std::string name, std::string statement, std::string_view proof) {
  body_ += std::format("\ntheorem {} : {} :=\n  {}\n", name, statement, proof);
  theorems_.push_back({std::move(name), std::move(statement)});
}

void Document::add_unsolvable_theorem(std::string_view proof) {
  add_theorem("unsolvable", "game.Unsolvable start", proof);
  if (position_.budget()) add_unwinnable_theorem(position_.remaining(), "unsolvable.within _");
}

void Document::add_unwinnable_theorem(int cost_bound, std::string_view proof) {
  add_theorem("unwinnable", std::format("¬ game.WinnableWithin start {}", cost_bound), proof);
}

std::string Document::format_source() const {
  // User text appears only in line comments and has no line breaks, so it cannot escape them.
  std::string heading = std::format(
      "-- Written by arcsolve {} for the level {}, under the {} rules{}.\n"
      "-- Run `lean` on this file. It needs no packages. It proves:\n",
      ARCSOLVE_VERSION, quote_truncated(position_.name()), to_string(position_.rules()),
      position_.used() == 0 ? "" : ", after " + format_count(position_.used(), "action"));
  std::string axioms;
  for (const auto& [name, statement] : theorems_) {
    heading += std::format("--   {} : {}\n", name, statement);
    axioms += std::format("#print axioms Level.{}\n", name);
  }
  return std::format(
      "{}\nset_option autoImplicit false\n"
      "set_option Elab.async false  -- one lemma at a time, which bounds the memory\n"
      "{}\n/-! ## The level -/\n\n"
      "namespace Level\nopen {}\nnoncomputable section\n\n{}\nend\nend Level\n\n{}",
      heading, format_theory(modules_), get_game_module(), body_, axioms);
}

}  // namespace arcsolve::lean
