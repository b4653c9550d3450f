// std::regex backtracks and recurses with no limit, so this file sets limits from outside it.
#include "conformance/select/name_filter.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <regex>

#include "conformance/files/messages.hpp"

namespace rowbench::suite {
namespace {

/// What one search may use. A pattern that does not nest repeats takes a few thousand steps on a case's name.
class Budget {
 public:
  explicit Budget(const std::string& pattern) : pattern_(pattern) {}

  void spend() {
    constexpr std::intptr_t most_steps = 5'000'000, most_stack_bytes = 4 << 20;
    if (++steps_ <= most_steps && stack_base_ - stack_top() <= most_stack_bytes) return;
    throw InputError(
        fmt::format("--filter {} backtracks too much; simplify it, above all any repeat within a repeat",
                    excerpt(pattern_)));
  }

 private:
  static std::intptr_t stack_top() { return reinterpret_cast<std::intptr_t>(__builtin_frame_address(0)); }

  const std::string& pattern_;
  std::intptr_t steps_ = 0, stack_base_ = stack_top();
};

/// An iterator over a name that spends a step whenever the matcher compares or saves its position.
class MeteredIterator {
 public:
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  MeteredIterator() = default;
  MeteredIterator(const char* place, Budget& budget) : place_(place), budget_(&budget) {}
  MeteredIterator(const MeteredIterator&) = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it owns nothing.
  MeteredIterator& operator=(const MeteredIterator& other) {
    place_ = other.place_;
    budget_ = other.budget_;
    spend();
    return *this;
  }

  reference operator*() const { return *place_; }
  MeteredIterator& operator++() { return ++place_, *this; }
  MeteredIterator& operator--() { return --place_, *this; }
  MeteredIterator operator++(int) { return {place_++, *budget_}; }
  MeteredIterator operator--(int) { return {place_--, *budget_}; }
  bool operator==(const MeteredIterator& other) const {
    spend();
    return place_ == other.place_;
  }

 private:
  void spend() const {
    if (budget_ != nullptr) budget_->spend();
  }

  const char* place_ = nullptr;
  Budget* budget_ = nullptr;
};

/// The parser recurses once for each term of an alternative, and several times for each open group.
void require_shallow(const std::string& pattern) {
  constexpr std::size_t deepest = 4096, per_group = 16;
  std::vector<std::size_t> group_starts{0};
  std::size_t depth = 0;
  bool is_escaped = false, in_class = false;
  for (const char letter : pattern) {
    if (is_escaped || letter == '\\') {
      is_escaped = !is_escaped;
      depth += is_escaped ? 0 : 1;
    } else if (in_class || letter == '[') {
      in_class = letter != ']';
      depth += in_class ? 0 : 1;
    } else if (letter == '(') {
      group_starts.push_back(depth += per_group);
    } else if (letter == '|') {
      depth = group_starts.back();
    } else if (letter == ')' && group_starts.size() > 1) {
      depth = group_starts.back() - per_group + 1;
      group_starts.pop_back();
    } else {
      ++depth;
    }
    if (depth > deepest)
      throw InputError(fmt::format("--filter {} is too long or nests too deeply", excerpt(pattern)));
  }
}

}  // namespace

std::function<bool(const std::string&)> name_filter(const std::string& pattern) {
  if (pattern.empty()) return [](const std::string&) { return true; };
  require_shallow(pattern);
  try {
    return [pattern, compiled = std::regex(pattern)](const std::string& name) {
      Budget budget(pattern);
      return std::regex_search(MeteredIterator(name.data(), budget),
                               MeteredIterator(name.data() + name.size(), budget), compiled);
    };
  } catch (const std::regex_error& error) {
    throw InputError(
        fmt::format("--filter {} is not a regular expression: {}", excerpt(pattern), error.what()));
  }
}

}  // namespace rowbench::suite
