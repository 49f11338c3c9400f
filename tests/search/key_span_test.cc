#include "solver/core/key_span.h"

#include <doctest/doctest.h>

#include <vector>

namespace arcsolve::testing {
namespace {

TEST_CASE("a key span indexes and iterates by key and converts to its words") {
  std::vector<Word> words = {10, 11, 20, 21, 30, 31};
  const KeySpan keys(words, 2);
  CHECK(keys.get_key_count() == 3);
  CHECK(keys[2][1] == 31);
  CHECK(make_fixed_key_span<3>(std::span(words))[1][0] == 21);
  for (Word* const key : keys.subspan(1)) key[1] = 0;
  CHECK(words == std::vector<Word>{10, 11, 20, 0, 30, 0});
  const std::span<const Word> middle_words = keys.subspan(1, 1);
  CHECK(middle_words.data() == &words[2]);
  CHECK(middle_words.size() == 2);
}

TEST_CASE("take_front splits a key span into batches of at most max_count keys") {
  const std::vector<Word> words(15);
  ConstKeySpan keys(words, 3);
  CHECK(keys.take_front(3).get_key_count() == 3);
  CHECK(keys.data() == &words[9]);
  CHECK(keys.take_front(3).get_key_count() == 2);
  CHECK(keys.empty());
  CHECK(keys.take_front(3).get_words().empty());
}

}  // namespace
}  // namespace arcsolve::testing
