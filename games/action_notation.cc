#include "games/action_notation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "games/literal_text.h"
#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

using nlohmann::json;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kSeparators = " \t\r\n,;|'\"`";
constexpr std::string_view kWordDelimiters = " \t\r\n,;|'\"`[](){}<>@:=";
constexpr std::size_t kMaxParsedActionCount = 200'000;
constexpr int kMaxActionNestingDepth = 16;

// Accepts "12", but not "+12" or "1.5".
std::optional<int> parse_integer_token(std::string_view word) {
  int number = 0;
  const bool is_valid =
      !word.starts_with('+') && absl::SimpleAtoi({word.data(), word.size()}, &number);
  return is_valid ? std::optional(number) : std::nullopt;
}

// Converts "12.0" to "12", because float arrays print integers that way.
std::string strip_zero_fraction(std::string word) {
  if (word.ends_with(".0")) word.resize(word.size() - 2);
  return word;
}

// Returns whether the lower-case `word` is the missing value of JSON, Python or NumPy.
bool is_null_word(std::string_view word) {
  return word == "null" || word == "none" || word == "nan";
}

// Parses a lower-case arcsolve keyword or abbreviation, or an ARC action name or id.
ParsedAction::Kind parse_action_kind(std::string_view word) {
  static const std::map<std::string_view, ParsedAction::Kind> kinds = {
      {"up", ParsedAction::Kind::kUp},       {"u", ParsedAction::Kind::kUp},
      {"down", ParsedAction::Kind::kDown},   {"d", ParsedAction::Kind::kDown},
      {"left", ParsedAction::Kind::kLeft},   {"l", ParsedAction::Kind::kLeft},
      {"right", ParsedAction::Kind::kRight}, {"r", ParsedAction::Kind::kRight},
      {"act", ParsedAction::Kind::kAct},     {"a", ParsedAction::Kind::kAct},
      {"space", ParsedAction::Kind::kAct},   {"deselect", ParsedAction::Kind::kDeselect},
      {"x", ParsedAction::Kind::kDeselect},  {"click", ParsedAction::Kind::kCell},
      {"@", ParsedAction::Kind::kCell},      {"pixel", ParsedAction::Kind::kPixel},
      {"mouse", ParsedAction::Kind::kPixel}, {"reset", ParsedAction::Kind::kReset}};
  if (const auto found = kinds.find(word); found != kinds.end()) return found->second;
  if (word.starts_with("action")) word.remove_prefix(6);
  const bool is_id = word.size() == 1 && word[0] >= '0' && word[0] <= '7';
  return is_id ? static_cast<ParsedAction::Kind>(word[0] - '0') : ParsedAction::Kind::kUnknown;
}

class ActionListParser {
 public:
  ActionListParser(std::string_view text, std::vector<ParsedAction>& actions, int depth = 0)
      : remaining_(text),
        actions_(actions),
        first_action_index_(actions.size()),
        depth_(depth),
        outer_group_count_(require_closed_delimiters(text)) {}

  void parse() {
    for (skip_characters(kSeparators); !remaining_.empty(); skip_characters(kSeparators)) {
      token_start_ = remaining_;
      if (consume_one_of("[(")) {
        groups_.push_back({actions_.size(), numbers_.size(), token_start_[0]});
      } else if (consume_one_of("])")) {
        close_group();
      } else if (remaining_.starts_with('{')) {
        read_object(consume_object());
      } else {
        read_word();
      }
    }
    if (!number_group_.empty() && group_size_ < actions_.size() - first_action_index_) {
      throw_syntax_error(std::format(
          "{} mixes a group of numbers into the list, and may be coordinates or a count. "
          "Write one flat list, with a click as pixel:X,Y",
          quote_truncated(number_group_)));
    }
    if (has_numbered_lines())
      throw_syntax_error("each line begins with its own number; remove the line numbers");
  }

 private:
  struct BracketGroup {
    std::size_t action_count;  // both counts are taken at the opening bracket
    std::size_t number_count;
    char bracket;
  };
  struct NumberToken {
    int value;
    bool ends_line;
  };

  [[noreturn]] static void throw_syntax_error(std::string_view cause) {
    throw InputError(std::string(cause));
  }

  [[noreturn]] void throw_at_token(std::string_view cause) const {
    throw_syntax_error(std::format("action {}, {}: {}", actions_.size() + 1,
                                   quote_truncated(get_token_text()), cause));
  }

  [[nodiscard]] std::string_view get_token_text() const {
    return token_start_.substr(0, token_start_.size() - remaining_.size());
  }

  std::string_view consume_prefix(std::size_t count) {
    const std::string_view prefix = remaining_.substr(0, count);
    remaining_.remove_prefix(prefix.size());
    return prefix;
  }

  std::string_view skip_characters(std::string_view characters) {
    return consume_prefix(remaining_.find_first_not_of(characters));
  }

  bool consume_one_of(std::string_view characters) {
    return !remaining_.empty() && characters.find(remaining_[0]) < characters.size() &&
           !consume_prefix(1).empty();
  }

  std::string consume_word() {
    return strip_zero_fraction(to_lower_case(
        consume_prefix(std::max<std::size_t>(remaining_.find_first_of(kWordDelimiters), 1))));
  }

  // Whether the innermost open group is an item of the list, rather than the whole list.
  [[nodiscard]] bool is_in_tuple() const {
    return groups_.size() > 1 || (!groups_.empty() && outer_group_count_ > 1);
  }

  [[nodiscard]] bool is_at_group_end() const {
    const std::size_t next = remaining_.find_first_not_of(kSeparators);
    return next < remaining_.size() && (remaining_[next] == ']' || remaining_[next] == ')');
  }

  // Called after the first null of (1, null) or (1, null, null), where nulls denote an absent
  // pixel. Any other null may be a missing action, and is rejected.
  void skip_null_pixel() {
    const bool follows_action = !groups_.empty() &&
                                actions_.size() == groups_.back().action_count + 1 &&
                                (is_in_tuple() || groups_.back().bracket == '(');
    if (follows_action && is_at_group_end()) return;
    if (follows_action) {
      skip_characters(kSeparators);
      if (is_null_word(consume_word()) && is_at_group_end()) return;
    }
    throw_at_token(
        "a null is not an action; it can only replace the pixel in a tuple, as in [[1,null]]");
  }

  void append_action(ParsedAction action, std::size_t count = 1) {
    if (actions_.size() + count > kMaxParsedActionCount) {
      throw_syntax_error(std::format("the list is over the limit of {}",
                                     format_count(kMaxParsedActionCount, "action")));
    }
    constexpr std::size_t kMaxQuotedLength = 48;
    action.text = get_token_text().substr(0, kMaxQuotedLength);
    actions_.insert(actions_.end(), count, action);
  }

  void close_group() {
    if (groups_.empty()) {
      // As in "1) up". Parsing the next word first may give a more specific error.
      skip_characters(kSeparators);
      token_start_ = remaining_;
      if (!remaining_.empty()) read_word();
      throw_syntax_error("unmatched closing bracket; remove any numbering");
    }
    const BracketGroup group = groups_.back();
    groups_.pop_back();
    if (numbers_.size() - group.number_count < 2 || !number_group_.empty()) return;
    group_size_ = actions_.size() - group.action_count;
    number_group_ =
        std::format("[{},{}{}]", numbers_[group.number_count].value,
                    numbers_[group.number_count + 1].value, group_size_ > 2 ? ",..." : "");
  }

  // Detects a leading column of line numbers, as in "1,3\n2,3\n3,4".
  [[nodiscard]] bool has_numbered_lines() const {
    if (numbers_.size() < 4 || numbers_.size() % 2 != 0 || numbers_[0].value > 1) return false;
    for (std::size_t index = 0; index < numbers_.size(); index += 2) {
      const bool is_consecutive =
          std::cmp_equal(numbers_[index].value - numbers_[0].value, index / 2);
      if (!is_consecutive || numbers_[index].ends_line || !numbers_[index + 1].ends_line)
        return false;
    }
    return true;
  }

  void read_word() {
    const bool opens_tuple = is_in_tuple() && groups_.back().action_count == actions_.size();
    const bool is_enum = consume_one_of("<");  // Python's repr: <GameAction.ACTION1: 1>
    std::string word = consume_word();
    if (word.starts_with("gameaction.")) word.erase(0, word.find('.') + 1);
    if (is_enum) consume_prefix(remaining_.find('>') + 1);
    if (is_null_word(word)) return skip_null_pixel();

    const std::optional<int> number = parse_integer_token(word.substr(0, word.find('.')));
    // X takes no repeat count, because "up x3" does not mean `deselect` three times.
    const std::optional<int> repeat_count =
        word.find_first_of("udlra") == 0 ? parse_integer_token(word.substr(1)) : std::nullopt;
    ParsedAction action = {parse_action_kind(repeat_count > 0 ? word.substr(0, 1) : word)};
    // A2 is ambiguous: `act` twice in arcsolve, but ACTION2 in other tools.
    const bool is_repeated_act = repeat_count && action.kind == ParsedAction::Kind::kAct;
    if (is_repeated_act && (follows_repeated_act_ || repeat_count == 1)) {
      throw_at_token("A with a number repeats `act`; write ARC's actions as ACTION1 or 1");
    }
    follows_repeated_act_ = is_repeated_act;
    if (action.kind == ParsedAction::Kind::kPixel || action.kind == ParsedAction::Kind::kCell) {
      read_coordinates(word, opens_tuple, action);
    } else {
      consume_action_data();
    }
    if (number && action.kind != ParsedAction::Kind::kPixel) {
      const std::size_t next = remaining_.find_first_not_of(" \t,;");
      numbers_.push_back({*number, next > remaining_.size() || remaining_[next] == '\n' ||
                                       remaining_[next] == '\r'});
      if (first_numeric_action_.empty()) first_numeric_action_ = word;
    } else if (action.kind <= ParsedAction::Kind::kAct ||
               action.kind == ParsedAction::Kind::kAction7 || word == "action6") {
      if (first_named_action_.empty()) first_named_action_ = get_token_text();
    }
    if (!first_numeric_action_.empty() && !first_named_action_.empty()) {
      throw_at_token(std::format(
          "the list mixes numbers and words ({} and {}), so a number may be a count or a line's "
          "number. Write all as words or all as numbers, and a repeat as U2",
          quote_truncated(first_numeric_action_), quote_truncated(first_named_action_)));
    }
    append_action(action, repeat_count > 0 ? *repeat_count : 1);
  }

  // Consumes the data object after an action, if any, as in (6, {"x": 20, "y": 48}).
  std::optional<json> consume_action_data() {
    const std::string_view saved_remaining = remaining_;
    skip_characters(kSeparators);
    if (remaining_.starts_with('{')) {
      json data = consume_object();
      if (data.count("x") + data.count("y") + data.count("game_id") == data.size()) return data;
    }
    remaining_ = saved_remaining;
    return std::nullopt;
  }

  void read_coordinates(const std::string& word, bool opens_tuple, ParsedAction& click) {
    if (const std::optional<json> data = consume_action_data()) return read_pixel(*data, click);
    const std::string_view saved_remaining = remaining_;
    // Only within a tuple can the coordinates be on other lines.
    const std::string whitespace = opens_tuple ? " \t\r\n" : " \t";
    const std::string_view separator = skip_characters(whitespace + ",;:@[('\"");
    const bool is_native_keyword = word == "click" || word == "pixel" || word == "@";
    const bool is_call =
        is_native_keyword && word != "@" && (separator == "(" || separator == " (");
    const bool has_coordinate_prefix =
        word == "@" || is_call ||
        separator.find_first_of(is_native_keyword ? ":" : ":@[(") < separator.size();
    if (is_call) click.kind = ParsedAction::Kind::kPixel;
    std::array<std::string, 2> labels;
    std::array<std::optional<int>, 2> coordinates;
    bool has_comma = false;
    for (int index = 0; index < 2; ++index) {
      if (index == 1) has_comma = skip_characters(whitespace + ",;'\"").contains(',');
      std::string digits = consume_word();
      if (consume_one_of("=")) labels[index] = std::exchange(digits, consume_word());
      coordinates[index] = parse_integer_token(digits);
    }
    const std::string label_order = labels[0] + labels[1];
    // After a bare 6, two numbers are actions unless the three form a tuple.
    const bool is_delimited = !parse_integer_token(word) || (opens_tuple && is_at_group_end());
    // In other tools, "mouse" and click(row=, col=) may take either a cell or a pixel.
    const bool has_pixel_labels = is_call && (label_order == "xy" || label_order == "yx");
    const bool is_unambiguous =
        is_native_keyword
            ? has_coordinate_prefix && has_comma && (label_order.empty() || has_pixel_labels)
        : word == "mouse" ? !label_order.empty()
                          : has_coordinate_prefix || is_delimited || !label_order.empty();
    const bool row_first =
        click.kind == ParsedAction::Kind::kCell || label_order == "yx" || label_order == "rowcol";
    if (coordinates[0] && coordinates[1] && is_unambiguous &&
        (row_first || label_order.empty() || label_order == "xy" || label_order == "colrow")) {
      click.x = *coordinates[row_first ? 1 : 0];
      click.y = *coordinates[row_first ? 0 : 1];
      if (separator.find_first_of("[(") < separator.size() &&
          (skip_characters(whitespace), !consume_one_of("])"))) {
        throw_at_token("a click's coordinates must be two numbers");
      }
    } else if (is_native_keyword && has_coordinate_prefix) {
      throw_at_token(word == "pixel" ? "write it as pixel:X,Y"
                     : is_call       ? "write a pixel as click(X,Y), and a cell as click:ROW,COL"
                                     : "write it as click:ROW,COL");
    } else {
      remaining_ = saved_remaining;
      click.kind = ParsedAction::Kind::kClickWithoutCoordinates;
    }
  }

  // Consumes a JSON object or the repr of a Python dict.
  json consume_object() {
    const ObjectLiteral literal = scan_object_literal(remaining_);
    if (depth_ + literal.max_depth > kMaxActionNestingDepth)
      throw_at_token(
          std::format("it is nested too deeply: the limit is {} levels", kMaxActionNestingDepth));
    consume_prefix(literal.length);
    json object = json::parse(literal.json, nullptr, false);
    if (!object.is_object()) throw_at_token("it is not a valid JSON object");
    return object;
  }

  static const json* find_action_field(const json& object) {
    for (const char* name : {"action", "action_id", "id"}) {
      if (object.contains(name)) return &object[name];
    }
    return nullptr;
  }

  static void read_pixel(const json& data, ParsedAction& click) {
    const auto has_integer_field = [&](const char* name) {
      return data.contains(name) && data[name].is_number() &&
             std::fmod(data[name].get<double>(), 1) == 0;
    };
    if (has_integer_field("x") && has_integer_field("y")) {
      constexpr double kMaxAbsoluteCoordinate = 1000;
      click.kind = ParsedAction::Kind::kPixel;
      click.x = static_cast<int>(
          std::clamp(data["x"].get<double>(), -kMaxAbsoluteCoordinate, kMaxAbsoluteCoordinate));
      click.y = static_cast<int>(
          std::clamp(data["y"].get<double>(), -kMaxAbsoluteCoordinate, kMaxAbsoluteCoordinate));
    } else {
      click.kind = ParsedAction::Kind::kClickWithoutCoordinates;
    }
  }

  void read_object(const json& object) {
    const auto read_nested = [&](const json& value) {
      ActionListParser(value.is_string() ? value.get<std::string>() : value.dump(), actions_,
                       depth_ + 1)
          .parse();
    };
    if (object.contains("actions")) return read_nested(object["actions"]);  // a command's output
    const json* const action = find_action_field(object);
    if (action == nullptr) throw_at_token("it needs a field action, id or actions");
    for (const auto& field : object.items()) {
      constexpr auto kKnownActionFields = std::to_array<std::string_view>(
          {"action", "action_id", "id", "data", "x", "y", "step", "game_id", "guid", "reasoning"});
      if (std::ranges::count(kKnownActionFields, field.key()) > 0) continue;
      throw_at_token(
          std::format("unknown field {}; an action has action or id, and x and y or data",
                      quote_truncated(field.key())));
    }
    const std::size_t previous_count = actions_.size();
    read_nested(*action);
    if (actions_.size() == previous_count) throw_at_token("its action is empty");
    if (actions_.size() == previous_count + 1 &&
        actions_.back().kind == ParsedAction::Kind::kClickWithoutCoordinates) {
      read_pixel(object.contains("x") ? object : object.value("data", json()), actions_.back());
    }
  }

  std::string_view remaining_;
  std::string_view token_start_;  // the input from the start of the current action
  std::vector<ParsedAction>& actions_;
  std::size_t first_action_index_;
  int depth_;
  int outer_group_count_;
  std::vector<BracketGroup> groups_;
  std::vector<NumberToken> numbers_;
  std::string number_group_;  // the first bracket group with several numbers
  std::size_t group_size_ = 0;
  std::string first_numeric_action_;
  std::string first_named_action_;
  bool follows_repeated_act_ = false;
};

}  // namespace

std::vector<ParsedAction> parse_action_notation(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') < text.size()) {
    throw InputError("the text has zero bytes, as UTF-16 does; save it as UTF-8");
  }
  std::vector<ParsedAction> actions;
  ActionListParser(text, actions).parse();
  return actions;
}

}  // namespace arcsolve
