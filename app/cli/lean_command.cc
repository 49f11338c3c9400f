#include <nlohmann/json.hpp>
#include <print>

#include "app/api/lean.h"
#include "app/cli/common_options.h"
#include "app/cli/output.h"
#include "app/cli/output_options.h"
#include "solver/core/error.h"
#include "solver/core/files.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

class LeanCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_argument(parser, "LEVEL", input_);
    output_.add_to(parser)->required();
    CLI::Option* const certificate = add_path_option(parser, "--certificate", certificate_, "FILE",
                                                     "Prove its claim. From solve or prove");
    CLI::Option* const invariant = add_text_option(parser, "--invariant", invariant_, "EXPR",
                                                   "Prove that it holds and rules out a win");
    invariant->excludes(certificate);
    actions_.add_to(parser, "--actions", "Prove that this plan wins, with no search")
        ->excludes(certificate, invariant);
    level_.add_to(parser);
    add_json_flag(parser, json_);
    search_.add_to(parser);
  }

  ExitStatus run() override {
    const Position position = level_.load_position(input_);
    PathGuard guard = level_.make_guard({input_, certificate_.value_or("")});
    actions_.register_input(guard);
    output_.resolve_paths({&input_, 1}, guard);

    const LeanFile file = make_lean_file(position);
    const std::string path = output_.get_display_path();
    const bool written = file.status == Validity::kValid;
    if (written) write_file(output_.get_path().value(), file.text);
    if (json_) {
      nlohmann::ordered_json json = to_json(position, file);
      json["output"] = written ? nlohmann::ordered_json(path) : nullptr;
      print_json(json);
    } else if (written) {
      std::println("{}: wrote {} ({} rules): {}", escape_control_characters(position.name()),
                   escape_control_characters(path), to_string(position.rules()), file.reason);
      for (const auto& [name, statement] : file.theorems)
        std::println("  {} : {}", name, statement);
      std::println("Run `lean` on the file to confirm them.");
    } else {
      std::println("{}: {}, so no file was written: {}", escape_control_characters(position.name()),
                   to_string(file.status), file.reason);
    }
    if (written) return kYes;
    return file.status == Validity::kInvalid ? kNo : kUndecided;
  }

 private:
  [[nodiscard]] LeanFile make_lean_file(const Position& position) const {
    const SearchOptions options = search_.make_options(position.name());
    if (certificate_)
      return make_lean_file_from_certificate(position, *certificate_, options.limits);
    if (invariant_) return make_lean_file_from_invariant(position, *invariant_, options.limits);
    if (actions_.is_set()) return make_lean_file_from_plan(position, actions_.parse(position));
    return make_lean_file_from_search(position, options);
  }

  std::string input_;
  OutputOption output_{"--output", ".lean", "The self-contained Lean file to write"};
  std::optional<std::string> certificate_;
  std::optional<std::string> invariant_;
  ActionsOption actions_;
  LevelOptions level_;
  bool json_ = false;
  SearchOptionGroup search_;
};

const bool kLeanRegistered = register_command(
    {80, "lean", "Write a result as a Lean 4 proof", std::make_unique<LeanCommand>()});

}  // namespace
}  // namespace arcsolve::cli
