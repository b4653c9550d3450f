#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace rowbench::suite {

/// Runs a command, with no shell, and writes all that it prints to `log`. It is stopped if this process dies.
/// Returns what a shell would: the exit code, 127 if it cannot start, or 128 and the signal.
int run_child(std::vector<std::string> command, const std::filesystem::path& log);

/// A command that reads lines on its standard input, and answers with lines on the same socket. It ends when
/// this process does.
class Conversation {
 public:
  explicit Conversation(std::vector<std::string> command);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  void say(std::string line) const;
  /// Nothing if the command has ended.
  std::optional<std::string> hear() const;

 private:
  int socket_;
};

}  // namespace rowbench::suite
