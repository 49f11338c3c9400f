// The Abseil headers that arcsolve uses. Include them only through this file: Debian 12's Abseil
// includes <ciso646>, for which GCC 16's library issues a #warning.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcpp"
#include <absl/functional/function_ref.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#pragma GCC diagnostic pop
