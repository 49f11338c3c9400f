#include "app/oracle/bounds.h"
#include "solver/core/json.h"

namespace arcsolve {

nlohmann::ordered_json to_json(Bounds bounds) {
  const auto bound_to_json = [](int bound) {
    return to_finite_bound(bound) ? OrderedJson(bound) : OrderedJson();
  };
  return {{"lower", bound_to_json(bounds.lower)},
          {"upper", bound_to_json(bounds.upper)},
          {"exact", bounds.is_exact()}};
}

}  // namespace arcsolve
