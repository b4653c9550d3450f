#pragma once

#include "bench/run/workers/supervisor.hpp"
#include "bench/util/json_codec.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {

/// What `question` returns in a worker process, which may be anything that has a JSON form. If the worker
/// fails, this throws an Error that has the cause between `before` and `after`.
template <class Error = InputError, class Question>
auto ask_worker(Question question, const Supervision& supervision, std::string_view before,
                std::string_view after = "") {
  const Outcome outcome = supervise_one([&] { return encode_text(question()); }, supervision);
  if (outcome.status != Outcome::Status::passed)
    throw Error(fmt::format("{}{}{}", before, outcome.detail, after));
  return decode_text<decltype(question())>(outcome.detail);
}

}  // namespace rowbench::suite
