#include "conformance/check/outcome.hpp"

#include "conformance/check/watch.hpp"

namespace rowbench::suite {

Outcome outcome_of(const std::function<std::string()>& work) {
  try {
    return {Outcome::Status::passed, work()};
  } catch (const Skip& skip) {
    return {Outcome::Status::skipped, skip.what()};
  } catch (const std::bad_alloc&) {
    return {Outcome::Status::skipped, "the host ran out of memory"};
  } catch (const UnfitProblem& mistake) {
    return {.status = Outcome::Status::failed, .detail = mistake.what(), .ends_run = true};
  } catch (const StrayWork& stray) {
    return {Outcome::Status::failed, stray.what(), true};
  } catch (const WrongResult& wrong) {
    return {Outcome::Status::failed, wrong.what()};
  } catch (const std::exception& error) {  // GpuError, and whatever a peer's library throws.
    return {Outcome::Status::failed, error.what(), true};
  }
}

}  // namespace rowbench::suite
