#pragma once

#include <functional>
#include <string>
#include <vector>

namespace rowbench::suite {

/// Where a command declares its flags. It keeps CLI11, which is slow to compile, to one source file.
/// A name without dashes is a positional argument.
class Flags {
 public:
  enum class Count {
    one,
    many,            ///< Repeated, or several words after one flag.
    comma_separated  ///< As `many`, and split at commas.
  };
  struct Option {
    std::string name, value_name, help;
    bool required = false;
  };
  /// Takes one value; throws InputError if it is not a valid one.
  using Store = std::function<void(const std::string&)>;

  virtual ~Flags() = default;
  virtual void add(const Option& option, Count count, Store store) = 0;
  virtual void toggle(const std::string& name, const std::string& help, bool& target) = 0;

  void text(const Option& option, std::string& target) {
    add(option, Count::one, [&](const std::string& value) { target = value; });
  }
  void texts(const Option& option, std::vector<std::string>& target, Count count = Count::many) {
    add(option, count, [&](const std::string& value) { target.push_back(value); });
  }
  void choice(const Option& option, const std::vector<std::string>& choices, Store store);
  /// A finite number, not negative, for a target that is a `Number` or an optional one.
  template <class Number, class Target>
  void number(const Option& option, Target& target) {
    add(option, Count::one,
        [&, name = option.name](const std::string& value) { target = parse_number<Number>(name, value); });
  }

  /// For int, std::uint64_t and double.
  template <class Number>
  static Number parse_number(const std::string& flag, const std::string& text);
};

}  // namespace rowbench::suite
