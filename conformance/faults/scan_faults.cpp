#include <algorithm>
#include <cmath>

#include "conformance/faults/planter.hpp"

namespace rowbench::suite {
namespace {

using Launch = Planter::Launch;

/// Calls `step(i)` for each item but the first of each row, in order.
template <class Step>
void after_each_first(const Launch& call, Step step) {
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin + 1; i < end; ++i) step(i);
  });
}

void plant_wrong_values(Planter& planter) {
  const Planter::Target sum{"scan", "inclusive_sum"};
  planter.plant("leaked_carry", sum, "whole numbers", [](const Launch& call) {
    call.solve({0, 1, call.items()});
  });
  planter.plant("carry_lost_between_tiles", sum, "whole numbers", [](const Launch& call) {
    call.solve();
    if (call.rows().longest() <= 4096) return;
    after_each_first(call, [&](std::int64_t i) {
      call.out()[i] = call.in()[i] + (i % 4096 == 0 ? 0 : call.out()[i - 1]);
    });
  });
  planter.plant("grid_limit", sum, "70000x1: whole numbers", [](const Launch& call) {
    call.solve(call.rows().all().part(0, std::min<std::int64_t>(call.rows().count(), 65535)));
  });
  planter.plant("swapped_operands", {"scan", "inclusive_ranges", Type::u64}, "whole numbers",
                [](const Launch& call) {
                  call.solve();
                  auto* out = call.out<std::uint64_t>();
                  std::transform(out, out + call.items(), out,
                                 [](std::uint64_t range) { return range << 32 | range >> 32; });
                });
  planter.plant("dropped_nan", {"scan", "inclusive_max"}, "NaNs and infinities", [](const Launch& call) {
    call.solve();
    after_each_first(call,
                     [&](std::int64_t i) { call.out()[i] = std::fmax(call.out()[i - 1], call.in()[i]); });
  });
  planter.plant(
      "narrow_accumulator", {"scan", "inclusive_sum", Type::f16}, "output 'out'", [](const Launch& call) {
        call.solve();
        auto* out = call.out<reference::Half>();
        after_each_first(call, [&](std::int64_t i) {
          out[i] = static_cast<double>(out[i - 1]) + static_cast<double>(call.in<reference::Half>()[i]);
        });
      });
  planter.plant("recurrence_reversed", {"tuple_scan", "inclusive_affine_soa"}, "whole numbers",
                [](const Launch& call) {
                  call.solve();
                  after_each_first(call, [&](std::int64_t i) {
                    call.out(1)[i] = call.out(0)[i - 1] * call.in(1)[i] + call.out(1)[i - 1];
                  });
                });
  planter.plant("fields_crossed", {"tuple_scan", "exclusive_sum_aos"}, "whole numbers",
                [](const Launch& call) {
                  call.solve();
                  for (std::int64_t i = 0; i < call.items(); ++i)
                    std::swap(call.out()[2 * i], call.out()[2 * i + 1]);
                });
  planter.plant(
      "saturates", {"tuple_scan", "inclusive_sum_soa", Type::i16}, "random values", [](const Launch& call) {
        call.solve();
        auto* out = call.out<std::int16_t>();
        after_each_first(call, [&](std::int64_t i) {
          out[i] =
              static_cast<std::int16_t>(std::clamp(out[i - 1] + call.in<std::int16_t>()[i], -32768, 32767));
        });
      });
}

void plant_stray_accesses(Planter& planter) {
  const Planter::Target sum{"scan", "inclusive_sum"};
  planter.plant("last_element_unwritten", sum, "whole numbers", [](const Launch& call) {
    float* last = call.out() + call.items() - 1;
    const float before = *last;
    call.solve();
    *last = before;
  });
  planter.plant("write_past_the_end", sum, "wrote past the end", [](const Launch& call) {
    call.solve();
    std::fill(call.out() + call.items(), call.out() + (call.items() + 3) / 4 * 4, 0.0F);
  });
  planter.plant("changed_input", sum, "changed element 1000", [](const Launch& call) {
    call.solve();
    if (call.items() > 1000) const_cast<float*>(call.in())[1000] = 0;
  });
}

void plant_broken_promises(Planter& planter) {
  const Planter::Target sum{"scan", "inclusive_sum"};
  planter.plant("in_place_race", sum.promising({.in_place = true}), "in place", [](const Launch& call) {
    std::fill_n(call.out(), call.items(), 0.0F);
    call.solve();
  });
  planter.plant("alignment_assumed", sum.promising({.any_alignment = true}), "shifted pointers",
                [](const Launch& call) {
                  Arguments rounded = call.arguments;
                  rounded.inputs[0] =
                      call.in() - reinterpret_cast<std::uintptr_t>(call.in()) % 16 / sizeof(float);
                  call.reference(rounded, call.rows().all());
                });
  planter.plant("narrow_offsets", sum.promising({.wide_offsets = true}), "64-bit offsets",
                [](const Launch& call) {
                  if (!call.rows().ragged()) return call.solve();
                  const auto* narrow = static_cast<const std::int32_t*>(call.arguments.operands[0].offsets);
                  const std::vector<std::int64_t> offsets(narrow, narrow + call.rows().count() + 1);
                  call.solve({0, call.rows().count(), 0, offsets.data()});
                });
  planter.plant("varies_between_runs", sum.promising({.reproducible = true}), "reproducibility",
                [](const Launch& call) {
                  static bool rounds_up = false;
                  call.solve();
                  rounds_up = !rounds_up;
                  if (call.items() == 0 || !rounds_up) return;
                  float& last = call.out()[call.items() - 1];
                  if (std::isnormal(last) && last != std::round(last)) last = std::nextafter(last, INFINITY);
                });
}

}  // namespace

void plant_scan_faults(Planter& planter) {
  plant_wrong_values(planter);
  plant_stray_accesses(planter);
  plant_broken_promises(planter);
}

}  // namespace rowbench::suite
