// A non-owning view of consecutive keys of one width: a matrix of words with a row for each key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>

#if __has_include(<mdspan>)
#include <mdspan>
#endif

#include "solver/core/bits.h"

namespace arcsolve {
namespace key_span_detail {

#if __has_include(<mdspan>)
template <class W, std::size_t kWords>
using Matrix = std::mdspan<W, std::extents<std::size_t, std::dynamic_extent, kWords>>;
#else
// The subset of std::mdspan that BasicKeySpan uses. The AArch64 cross compiler, GCC 15, has none.
template <class W, std::size_t kWords>
struct Matrix {
  W* words;
  std::size_t row_count;
  std::size_t column_count;

  [[nodiscard]] W* data_handle() const { return words; }
  [[nodiscard]] std::size_t extent(std::size_t dimension) const {
    if (dimension == 0) return row_count;
    return kWords == std::dynamic_extent ? column_count : kWords;
  }
  W& operator[](std::size_t row, std::size_t column) const {
    return words[row * extent(1) + column];
  }
};
#endif

}  // namespace key_span_detail

// `W` is Word or const Word. Indexing and iteration yield a pointer to a key's first word. There is
// no size(), which could mean either keys or words.
template <class W, std::size_t kWords = std::dynamic_extent>
class BasicKeySpan {
 public:
  struct Iterator {
    W* key;
    std::size_t word_count;

    W* operator*() const { return key; }
    Iterator& operator++() {
      key += kWords == std::dynamic_extent ? word_count : kWords;
      return *this;
    }
    bool operator==(const Iterator& other) const { return key == other.key; }
  };

  BasicKeySpan(W* first_key, std::size_t key_count, int word_count)
      : matrix_(first_key, key_count, static_cast<std::size_t>(word_count)) {}
  BasicKeySpan(std::span<W> words, int word_count)
      : BasicKeySpan(words.data(), words.size() / word_count, word_count) {}
  template <class Other>
    requires std::is_convertible_v<Other*, W*>
  BasicKeySpan(BasicKeySpan<Other, kWords> other)
      : BasicKeySpan(other.data(), other.get_key_count(), other.get_word_count()) {}

  [[nodiscard]] W* data() const { return matrix_.data_handle(); }
  [[nodiscard]] std::size_t get_key_count() const { return matrix_.extent(0); }
  [[nodiscard]] bool empty() const { return get_key_count() == 0; }
  // Returns the width of each key.
  [[nodiscard]] int get_word_count() const { return static_cast<int>(matrix_.extent(1)); }

  [[nodiscard]] std::span<W> get_words() const { return {data(), end().key}; }
  // For the functions that take the width from a Space or a table.
  template <class Other>
    requires std::is_convertible_v<W*, Other*>
  operator std::span<Other>() const {
    return get_words();
  }

  W* operator[](std::size_t index) const { return &matrix_[index, 0UZ]; }
  [[nodiscard]] Iterator begin() const { return make_iterator(0); }
  [[nodiscard]] Iterator end() const { return make_iterator(get_key_count()); }

  // Returns at most `max_count` keys from `first_index`, which is at most get_key_count().
  [[nodiscard]] BasicKeySpan subspan(std::size_t first_index,
                                     std::size_t max_count = std::dynamic_extent) const {
    return {make_iterator(first_index).key, std::min(max_count, get_key_count() - first_index),
            get_word_count()};
  }

  // Removes at most `max_count` keys from the front of this view, and returns them.
  BasicKeySpan take_front(std::size_t max_count) {
    const BasicKeySpan front = subspan(0, max_count);
    *this = subspan(front.get_key_count());
    return front;
  }

 private:
  [[nodiscard]] Iterator make_iterator(std::size_t index) const {
    return {data() + index * matrix_.extent(1), matrix_.extent(1)};
  }

  key_span_detail::Matrix<W, kWords> matrix_;
};

using KeySpan = BasicKeySpan<Word>;
using ConstKeySpan = BasicKeySpan<const Word>;

// Returns a view whose width is a compile-time constant, for a visitor of dispatch_key_width().
template <int kWords, class W>
BasicKeySpan<W, kWords> make_fixed_key_span(std::span<W> words) {
  return {words, kWords};
}

}  // namespace arcsolve
