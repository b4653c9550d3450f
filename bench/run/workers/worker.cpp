#include "bench/run/workers/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

namespace rowbench::suite {
namespace {

/// Precedes an outcome's detail in the pipe.
struct Header {
  Outcome::Status status;
  std::uint16_t spoils_process, ends_run;
  double seconds;
  std::size_t length;
};

[[noreturn]] void leave() {
  std::fflush(nullptr);
  _exit(0);  // The destructors of static objects are the parent's to run.
}

void send(int pipe, const Outcome& outcome) {
  const Header header{outcome.status, outcome.spoils_process, outcome.ends_run, outcome.seconds,
                      outcome.detail.size()};
  const std::string message =
      std::string(reinterpret_cast<const char*>(&header), sizeof header) + outcome.detail;
  for (std::size_t sent = 0; sent < message.size();) {
    const ssize_t count = write(pipe, message.data() + sent, message.size() - sent);
    if (count < 0 && errno != EINTR) leave();
    sent += std::max<ssize_t>(count, 0);
  }
  if (outcome.spoils_process) leave();
}

[[noreturn]] void serve(int pipe, const std::function<void(const OutcomeSink&)>& work) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_IGN);  // Ctrl-C reaches the whole process group, and is the parent's to handle.
  std::signal(SIGTERM, SIG_DFL);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // Whatever an implementation prints is not a result.
  work([pipe](const Outcome& outcome) { send(pipe, outcome); });
  leave();
}

}  // namespace

Worker::Worker(const std::function<void(const OutcomeSink&)>& work) {
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  if (pipe2(ends.data(), O_CLOEXEC) != 0 || (process_ = fork()) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker process");
  }
  if (process_ == 0) {
    close(ends[0]);
    serve(ends[1], work);
  }
  close(ends[1]);
  fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);  // So that a worker seldom waits while another's outcomes are read.
  pipe_ = ends[0];
}

Worker::~Worker() {
  close(pipe_);
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  reap();
}

std::optional<Outcome> Worker::receive(std::chrono::milliseconds patience) {
  for (;;) {
    if (std::optional<Outcome> outcome = take_buffered()) return outcome;
    pollfd request{pipe_, POLLIN, 0};
    // A child of its own may keep the pipe open. What it sent before it ended must still be read.
    siginfo_t ending{};
    const bool has_ended =
        waitid(P_PID, process_, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && ending.si_pid != 0;
    const int ready = poll(&request, 1, has_ended ? 0 : static_cast<int>(patience.count()));
    if (ready == 0 && has_ended) return Outcome{Outcome::Status::failed, reap(), true};
    if (ready <= 0) return std::nullopt;
    std::array<char, 4096> piece;
    const ssize_t count = read(pipe_, piece.data(), piece.size());
    if (count < 0) return std::nullopt;
    if (count == 0) return Outcome{Outcome::Status::failed, reap(), true};
    buffer_.append(piece.data(), count);
  }
}

std::optional<Outcome> Worker::take_buffered() {
  Header header;
  if (buffer_.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, buffer_.data(), sizeof header);
  if (buffer_.size() < sizeof header + header.length) return std::nullopt;
  Outcome outcome{header.status, buffer_.substr(sizeof header, header.length), header.spoils_process != 0,
                  header.seconds, header.ends_run != 0};
  buffer_.erase(0, sizeof header + header.length);
  return outcome;
}

std::string Worker::reap() {
  const auto deadline = Clock::now() + std::chrono::seconds(20);
  int status = 0;
  while (waitpid(process_, &status, WNOHANG) == 0) {
    if (Clock::now() > deadline) return "the worker process stopped answering";
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  process_ = 0;
  if (!WIFSIGNALED(status))
    return fmt::format("the worker process exited with status {}", WEXITSTATUS(status));
  return fmt::format("the worker process crashed: {} (signal {})", strsignal(WTERMSIG(status)),
                     WTERMSIG(status));
}

}  // namespace rowbench::suite
