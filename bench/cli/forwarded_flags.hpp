#pragma once

#include <utility>

#include "bench/util/flags.hpp"

namespace rowbench::suite {

/// Declares flags on a command, and notes how they were given, so as to pass them on to another program.
class ForwardedFlags final : public Flags {
 public:
  /// Where the declarations that follow go.
  ForwardedFlags& onto(Flags& flags) {
    flags_ = &flags;
    return *this;
  }

  void add(const Option& option, Count count, Store store) override {
    flags_->add(option, count, [this, name = option.name, store](const std::string& value) {
      store(value);
      values_.emplace_back(name, value);
    });
  }

  void toggle(const std::string& name, const std::string& help, bool& target) override {
    flags_->toggle(name, help, target);
    toggles_.emplace_back(name, &target);
  }

  std::vector<std::string> arguments_except(std::string_view left_out) const {
    std::vector<std::string> arguments;
    for (const auto& [name, value] : values_) {
      if (name != left_out) arguments.insert(arguments.end(), {name, value});
    }
    for (const auto& [name, is_on] : toggles_) {
      if (*is_on) arguments.push_back(name);
    }
    return arguments;
  }

 private:
  Flags* flags_ = nullptr;
  std::vector<std::pair<std::string, std::string>> values_;
  std::vector<std::pair<std::string, const bool*>> toggles_;
};

}  // namespace rowbench::suite
