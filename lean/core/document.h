// A self-contained Lean file: the modules of theory/ that it needs, a position, theorems about the
// position, and the axioms that they depend on.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "games/position.h"

namespace arcsolve::lean {

struct Theorem {
  std::string name;
  std::string statement;
};

// Returns the source of `modules` and their transitive imports, each once.
std::string format_theory(const std::vector<std::string>& modules);

class Document {
 public:
  // `module` is the game's, and `definitions` define `board`, `game` and `start`.
  Document(Position position, std::string module, std::string definitions);

  [[nodiscard]] const Position& get_position() const { return position_; }
  [[nodiscard]] const std::string& get_game_module() const { return modules_.front(); }
  [[nodiscard]] const std::vector<Theorem>& get_theorems() const { return theorems_; }

  void import_module(std::string module) { modules_.push_back(std::move(module)); }
  void add(std::string_view lines) { body_ += lines; }
  // A result, as opposed to a lemma: the file's heading lists it, and its end prints its axioms.
  void add_theorem(std::string name, std::string statement, std::string_view proof);
  // `unsolvable`, and under a budget `unwinnable`.
  void add_unsolvable_theorem(std::string_view proof);
  // `unwinnable`: no plan has at most `cost_bound` actions.
  void add_unwinnable_theorem(int cost_bound, std::string_view proof);

  [[nodiscard]] std::string format_source() const;

 private:
  Position position_;
  std::vector<std::string> modules_;
  std::string body_;
  std::vector<Theorem> theorems_;
};

}  // namespace arcsolve::lean
