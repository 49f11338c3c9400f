#pragma once

#include <stdexcept>

namespace arcsolve {

// Invalid input or usage. The message names the file, the location and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace arcsolve
