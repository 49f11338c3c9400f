#include <unistd.h>

#include <cstdio>
#include <vector>

#include "app/cli/common_options.h"
#include "lean/unpack.h"
#include "solver/core/error.h"

namespace arcsolve::cli {
namespace {

class UnpackCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_argument(parser, "LEVEL", input_);
    add_path_option(parser, "--certificate", certificate_, "FILE", "From solve or prove");
    add_text_option(parser, "--invariant", invariant_, "EXPR",
                    "Find the evidence for this instead");
    level_.add_to(parser);
  }

  ExitStatus run() override {
    if (certificate_.has_value() == invariant_.has_value()) {
      throw InputError("unpack needs either --certificate or --invariant");
    }
    if (isatty(STDOUT_FILENO) != 0) {
      throw InputError("unpack writes binary data for scripts/verify; redirect standard output");
    }
    const Position start = level_.load_start(input_);
    const std::vector<Action> after = level_.after.parse(start);
    Effort effort({.seconds = 0});
    if (certificate_) {
      lean::unpack(start, after, *certificate_, effort, stdout);
    } else {
      lean::unpack_invariant(start, after, *invariant_, effort, stdout);
    }
    return kYes;
  }

 private:
  std::string input_;
  std::optional<std::string> certificate_;
  std::optional<std::string> invariant_;
  LevelOptions level_;
};

const bool kUnpackRegistered = register_command(
    {95, "unpack", "Write a proof as Lean's checker reads it; scripts/verify runs this",
     std::make_unique<UnpackCommand>()});

}  // namespace
}  // namespace arcsolve::cli
