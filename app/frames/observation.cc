#include "app/frames/observation.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <format>

#include "games/game_list.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

// The on-demand parser skips unrequested fields, so `reasoning` may hold anything, even NaN.
using simdjson::ondemand::json_type;
using Array = simdjson::ondemand::array;
using Object = simdjson::ondemand::object;
using Value = simdjson::ondemand::value;

// Accepts 20.0 as 20, because frames are often stored in float arrays.
std::optional<int> read_json_integer(Value value) {
  double number = 0;
  if (value.get(number) != simdjson::SUCCESS) return std::nullopt;
  const auto integer = static_cast<int>(std::clamp<double>(number, -kForever, kForever));
  return integer == number ? std::optional(integer) : std::nullopt;
}

std::string_view read_json_string(Value value) {
  return value.type() == json_type::string ? std::string_view(value) : std::string_view();
}

// Returns `text` in lower case, without the class prefix that Python prints for an enum member.
std::string normalize_enum_name(std::string_view text) {
  const bool is_qualified = text.starts_with("GameAction.") || text.starts_with("GameState.");
  return to_lower_case(is_qualified ? text.substr(text.find('.') + 1) : text);
}

// Reads a frame or a list of frames. The nesting depth of the first number distinguishes them.
class FrameReader {
 public:
  explicit FrameReader(Observation& observation) : observation_(observation) {}

  // Returns the nesting depth of `list`: 1 for a row, 2 for a frame, 0 if it is empty.
  int read(Array list, int depth = 1) {
    int nesting = 0;
    int count = 0;
    for (Value item : list) {
      const bool is_list = item.type() == json_type::array;
      if (is_list && depth == 3) throw_shape_error();
      if (item.type() == json_type::object) {
        throw InputError("expected a frame or one observation, not a list of objects");
      }
      const int item_nesting = is_list ? read(item.get_array(), depth + 1) : 0;
      if ((is_list && item_nesting == 0) || (count > 0 && item_nesting + 1 != nesting))
        throw_shape_error();
      nesting = item_nesting + 1;
      if (nesting < 3 && count == kScreenSide) throw_shape_error();
      if (nesting == 1) row_[count] = read_colour(item, count);
      if (nesting == 2) frame_[count] = row_;
      ++count;
    }
    if ((nesting == 1 && depth == 1) || (nesting > 0 && nesting < 3 && count != kScreenSide))
      throw_shape_error();
    if (nesting == 2) {
      if (observation_.frame_count == 1) observation_.first_frame = observation_.frame;
      observation_.frame = frame_;
      ++observation_.frame_count;
    }
    return nesting;
  }

 private:
  [[noreturn]] static void throw_shape_error() {
    throw InputError("a frame must be 64 rows of 64 numbers");
  }

  static Colour read_colour(Value item, int x) {
    std::int64_t number = 0;
    if (item.get(number) != simdjson::SUCCESS) number = read_json_integer(item).value_or(-1);
    if (number < 0 || number >= std::ssize(kPaletteRgb)) {
      throw InputError(std::format("a frame's pixel at x={} is not a colour from 0 to 15", x));
    }
    return static_cast<Colour>(number);
  }

  Observation& observation_;
  Frame::value_type row_{};
  Frame frame_{};
};

void read_frames(std::string_view key, Value value, Observation& observation) {
  if (value.type() != json_type::array) throw InputError(std::format("`{}` is not a list", key));
  FrameReader(observation).read(value.get_array());
}

// The official engine accepts any number and rounds it down.
std::optional<int> read_pixel_coordinate(Value value) {
  double number = 0;
  if (value.get(number) != simdjson::SUCCESS) return std::nullopt;
  return static_cast<int>(std::floor(std::clamp<double>(number, -1, kScreenSide)));
}

// Reads the observation format of the toolkit's recordings and server.
class ToolkitAdapter {
 public:
  explicit ToolkitAdapter(Observation& observation) : observation_(observation) {}

  // Returns whether `key` belongs to this format.
  bool read(std::string_view key, Value value) {
    if (key == "action_input") {
      if (value.type() != json_type::object) throw InputError("`action_input` is not an object");
      read_action(value.get_object());
    } else if (key == "frame") {
      read_frames(key, value, observation_);
    } else if (key == "game_id") {
      if (const std::string_view id = read_json_string(value); !id.empty())
        observation_.game_id = id;
    } else if (key == "state") {
      read_state(normalize_enum_name(read_json_string(value)));
    } else if (key == "levels_completed" || (key == "score" && !observation_.levels_completed)) {
      observation_.levels_completed = read_json_integer(value);
    } else if (key == "win_levels" || (key == "win_score" && !observation_.level_count)) {
      observation_.level_count = read_json_integer(value);
    } else if (key == "guid") {
      observation_.guid = read_json_string(value);
    } else if (key == "full_reset" && value.type() == json_type::boolean) {
      observation_.full_reset = static_cast<bool>(value);
    } else if (key == "cards" || key == "environments") {
      is_scorecard_ = true;
    } else {
      return false;
    }
    return true;
  }

  void finish() const {
    observation_.is_annotation |=
        (is_scorecard_ && observation_.empty()) || (not_played_ && !observation_.frame);
  }

 private:
  void read_state(std::string_view name) {
    if (name == "not_finished") observation_.outcome = Outcome::kPlaying;
    if (name == "win") observation_.outcome = Outcome::kWon;
    if (name == "game_over") observation_.outcome = Outcome::kLost;
    not_played_ = name == "not_played";
  }

  void read_action(Object input) {
    std::optional<int> id;
    std::optional<int> x;
    std::optional<int> y;
    for (simdjson::ondemand::field field : input) {
      Value value = field.value();
      if (field.key() == "id") {
        id = value.type() == json_type::string ? parse_action_id(read_json_string(value))
                                               : read_json_integer(value);
      } else if (field.key() == "data" && value.type() == json_type::object) {
        for (simdjson::ondemand::field data_field : value.get_object()) {
          if (data_field.key() == "x") x = read_pixel_coordinate(data_field.value());
          if (data_field.key() == "y") y = read_pixel_coordinate(data_field.value());
          if (data_field.key() == "game_id" && observation_.game_id.empty()) {
            observation_.game_id = read_json_string(data_field.value());
          }
        }
      }
    }
    if (!id || *id < kResetId || *id > kLastActionId) {
      throw InputError("`action_input.id` is not RESET, ACTION1 to ACTION7, or 0 to 7");
    }
    observation_.action = {*id,
                           x && y && id == kClickId ? std::optional(Pixel{*x, *y}) : std::nullopt};
  }

  Observation& observation_;
  bool is_scorecard_ = false;
  bool not_played_ = false;
};

// Reads a log event of Tufa Labs' agent harness. `score` and `state` are as in the toolkit.
class EventAdapter {
 public:
  explicit EventAdapter(Observation& observation) : observation_(observation) {}

  void read(std::string_view key, Value value) {
    is_event_ |= key == "board" || key == "action_name" || key == "action_display";
    if (key == "board") read_frames(key, value, observation_);
    if (key == "type") type_ = to_lower_case(read_json_string(value));
    if (key == "action_name") name_ = read_json_string(value);
    if (key == "action_display") display_ = to_lower_case(read_json_string(value));
  }

  void finish() const {
    if ((!is_event_ && type_ != "analysis") || observation_.action) return;
    if (type_ == "analysis") {
      observation_.is_annotation = true;
    } else if (type_ == "initial") {
      observation_.is_first_event = true;
      observation_.action = ArcAction{kResetId};
    } else if (!type_.empty() && type_ != "action") {
      throw InputError(std::format("the event's `type` is {}, not initial, action or analysis",
                                   quote_truncated(type_)));
    } else if (!name_.empty() || !display_.empty()) {
      observation_.action = parse_action();
    }
  }

 private:
  [[nodiscard]] ArcAction parse_action() const {
    constexpr std::array<std::string_view, 7> kActionDisplayNames = {
        "reset", "up", "down", "left", "right", "space", "mouse"};
    const std::string name = name_.empty() ? display_ : to_lower_case(name_);
    const auto* const match =
        std::ranges::find(kActionDisplayNames, name.substr(0, name.find('(')));
    const std::optional<int> id = match == kActionDisplayNames.end()
                                      ? parse_action_id(name_.empty() ? display_ : name_)
                                      : static_cast<int>(match - kActionDisplayNames.begin());
    if (!id) {
      throw InputError(std::format("the event's action is {}, not RESET or ACTION1 to ACTION7",
                                   quote_truncated(name)));
    }
    const std::optional<int> x = parse_labelled_integer("col=");
    const std::optional<int> y = parse_labelled_integer("row=");
    return {*id, x && y && id == kClickId ? std::optional(Pixel{*x, *y}) : std::nullopt};
  }

  // A click is displayed as "MOUSE(row=5, col=7)".
  [[nodiscard]] std::optional<int> parse_labelled_integer(std::string_view label) const {
    const std::size_t offset = display_.find(label);
    if (offset == std::string::npos) return std::nullopt;
    int number = 0;
    const auto parsed = std::from_chars(&display_[offset + label.size()],
                                        display_.data() + display_.size(), number);
    return parsed.ec == std::errc() ? std::optional(number) : std::nullopt;
  }

  Observation& observation_;
  bool is_event_ = false;
  std::string type_;
  std::string name_;
  std::string display_;
};

void read_fields(Object fields, ToolkitAdapter& toolkit, EventAdapter& event, bool is_root) {
  for (simdjson::ondemand::field field : fields) {
    const std::string_view key = field.unescaped_key();
    Value value = field.value();
    // Python's json module emits these non-standard tokens.
    const std::string_view token = value.raw_json_token();
    if (token.starts_with("NaN") || token.starts_with("Infinity")) continue;
    if (value.type() == json_type::null) continue;
    if (key == "data" && is_root && value.type() == json_type::object) {
      read_fields(value.get_object(), toolkit, event, false);
    } else if (!toolkit.read(key, value)) {
      event.read(key, value);
    }
  }
}

}  // namespace

Observation parse_observation(std::string& json) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (json.starts_with(kByteOrderMark)) json.erase(0, kByteOrderMark.size());
  if (json.starts_with("\xFF\xFE") || json.starts_with("\xFE\xFF") || json.find('\0') == 1) {
    throw InputError("the text is UTF-16; save it as UTF-8");
  }
  const std::size_t start_offset = json.find_first_not_of(" \t\r\n");
  if (start_offset == std::string::npos ||
      (json[start_offset] != '{' && json[start_offset] != '[')) {
    throw InputError(std::format("{} is not a JSON object or list", quote_truncated(json)));
  }
  json.reserve(json.size() + simdjson::SIMDJSON_PADDING);
  thread_local simdjson::ondemand::parser parser;
  Observation observation;
  try {
    simdjson::ondemand::document document =
        parser.iterate(json.data(), json.size(), json.capacity());
    if (json[start_offset] == '[') {
      FrameReader(observation).read(document.get_array());
    } else {
      ToolkitAdapter toolkit(observation);
      EventAdapter event(observation);
      read_fields(document.get_object(), toolkit, event, true);
      event.finish();
      toolkit.finish();
    }
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
      throw InputError("more text follows the JSON value");
    }
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::UTF8_ERROR) throw InputError("the text is not UTF-8");
    throw InputError(json.compare(start_offset, 2, "{'") == 0
                         ? "it has Python's quotes, not JSON's; write it with json.dumps"
                         : "the JSON is corrupt or cut off");
  }
  return observation;
}

std::optional<int> parse_action_id(std::string_view name) {
  const std::string word = normalize_enum_name(name);
  if (word == "reset") return kResetId;
  for (int id = kResetId; id <= kLastActionId; ++id) {
    if (word == std::to_string(id) || (id > 0 && word == std::format("action{}", id))) return id;
  }
  return std::nullopt;
}

std::string parse_game_name(std::string_view game_id) {
  const GameTraits* const game = find_game(game_id.substr(0, game_id.find('-')));
  if (game == nullptr) {
    throw InputError(std::format("the game is {}, not {}; other games require level files",
                                 quote_truncated(game_id), format_game_names("or")));
  }
  return std::string(game->name);
}

}  // namespace arcsolve
