#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

#include "conformance/faults/planter.hpp"

namespace rowbench::suite {
namespace {

using Launch = Planter::Launch;

/// Calls `visit(row, items)` for each row.
template <class Visit>
void for_each_row(const Launch& call, Visit visit) {
  call.for_each_row([&](std::int64_t row, std::int64_t begin, std::int64_t end) {
    visit(row, std::span(call.in() + begin, call.in() + end));
  });
}

}  // namespace

void plant_reduce_faults(Planter& planter) {
  const Planter::Target sum{"transform_reduce", "sum"};
  planter.plant("item_lost_in_a_million", {"transform_reduce", "sum_squares"}, "1x1000000: whole numbers",
                [](const Launch& call) {
                  call.solve();
                  for_each_row(call, [&](std::int64_t row, std::span<const float> items) {
                    if (items.size() >= 1'000'000) call.out()[row] -= items[777'777] * items[777'777];
                  });
                });
  planter.plant("dropped_empty_row", sum, "whole numbers", [](const Launch& call) {
    for_each_row(call, [&](std::int64_t row, std::span<const float> items) {
      if (!items.empty()) call.solve(call.rows().all().part(row, row + 1));
    });
  });
  planter.plant("relies_on_zeroed_output", sum, "output 'out'", [](const Launch& call) {
    for_each_row(call, [&](std::int64_t row, std::span<const float> items) {
      for (const float item : items) call.out()[row] += item;
    });
  });
  planter.plant("relies_on_zeroed_scratch", sum, "whole numbers", [](const Launch& call) {
    if (*call.arguments.scratch<int>(1) == 0) call.solve();
  });
  planter.plant("finite_identity", {"transform_reduce", "min"}, "NaNs and infinities",
                [](const Launch& call) {
                  call.solve();
                  for_each_row(call, [&](std::int64_t row, std::span<const float> items) {
                    if (!items.empty())
                      call.out()[row] = std::min(call.out()[row], std::numeric_limits<float>::max());
                  });
                });
  planter.plant("last_maximum", {"transform_reduce", "argmax"}, "whole numbers", [](const Launch& call) {
    call.solve();
    for_each_row(call, [&](std::int64_t row, std::span<const float> items) {
      std::int64_t& best = call.out<std::int64_t>()[row];
      for (std::int64_t i = best + 1; i < std::ssize(items); ++i) best = items[i] == items[best] ? i : best;
    });
  });
  planter
      .plant("exp_overflows", {"transform_reduce", "logsumexp"}, "whole numbers",
             [](const Launch& call) {
               for_each_row(call, [&](std::int64_t row, std::span<const float> items) {
                 double total = 0;
                 for (const float item : items) total += std::exp(item);
                 call.out()[row] = static_cast<float>(std::log(total));
               });
             })
      .on("211x63");
  planter.plant("hidden_shared_state", sum.promising({.reentrant = true}), "three threads",
                [](const Launch& call) {
                  static std::atomic<const void*> current_input;
                  current_input = call.in();
                  std::this_thread::sleep_for(std::chrono::milliseconds(2));
                  Arguments shared = call.arguments;
                  shared.inputs[0] = current_input;
                  call.reference(shared, call.rows().all());
                });
}

}  // namespace rowbench::suite
