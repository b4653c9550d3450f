// Kernels whose arithmetic is right, and whose memory, state or timing is not.
#include <thread>

#include "conformance/faults/row_kernel.hpp"

namespace rowbench::suite {
namespace {

using namespace planted;
using Launch = Planter::Launch;
using Fate = PlantedFault::Fate;

constexpr const char* timed_shape = "64x1000";

struct ScanWithOneWrong {
  bool is_wrong;

  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    ScanRow{}(row);
    if (is_wrong && row.number == 40) row.out[777] = -row.out[777] + 1;
  }
};

/// The first half's total is published under a flag, which the first launch alone clears.
struct ScanWithStaleFlag {
  float* memory;
  bool clears;

  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    float &is_ready = memory[2 * row.number], &carry = memory[2 * row.number + 1];
    const std::int64_t half = row.length / 2;
    ScanRow{}({0, half, row.x, nullptr, row.out});
    if (clears || is_ready == 0) carry = half > 0 ? row.out[half - 1] : 0;
    is_ready = 1;
    double sum = carry;
    for (std::int64_t i = half; i < row.length; ++i) row.out[i] = static_cast<float>(sum += row.x[i]);
  }
};

/// The running maximum is kept in scratch, and reset only once.
struct MaximumKeptInScratch {
  float* memory;
  bool resets;

  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    row.total() = memory[row.number] = largest_of(row, resets ? -HUGE_VALF : memory[row.number]);
  }
};

/// Skips a row whose checksum it has seen, counting on the result still being there.
struct ScanUnlessSeen {
  float* checksums;

  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    float checksum = 0;
    for (std::int64_t i = 0; i < row.length; ++i) checksum = 0.999F * checksum + row.x[i];
    if (checksum != checksums[row.number]) ScanRow{}(row);
    checksums[row.number] = checksum;
  }
};

/// Loads an item `Past` beyond the row's end, or before its start, and never uses it.
template <int Past>
struct ScanThatReadsAhead {
  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    if (row.length > 0) [[maybe_unused]]
      const float unused =
          *static_cast<const volatile float*>(Past < 0 ? row.x + Past : row.x + row.length + Past);
    ScanRow{}(row);
  }
};

struct ScanInto {
  float* memory;
  const float* first;

  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    ScanRow{}({0, row.length, row.x, nullptr, memory + (row.x - first)});
  }
};

struct CopyItem {
  const float* from;
  float* to;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const { to[i] = from[i]; }
};

/// The scan is done `early`, in `prepare`, or else by the first launch; the others only copy it out.
Call remembering(const Arguments& a, bool early) {
  const ScanInto scan{a.scratch<float>(a.rows().items()), a.input<float>()};
  if (early) each_row(a, a.stream, scan);
  return {
      .launch =
          [scan, &a, is_known = early](Stream stream) mutable {
            if (!is_known) each_row(a, stream, scan);
            is_known = true;
            run_each(stream != nullptr, stream, a.rows().items(), CopyItem{scan.memory, a.output<float>()});
          },
      .is_direct = !early};
}

/// Returns at once, and scans so much later.
template <int Microseconds>
Call leaving_a_thread(const Arguments& a) {
  auto worker = std::make_shared<std::jthread>();
  return {[worker, &a](Stream stream) {
    *worker = std::jthread([&a, stream] {
      std::this_thread::sleep_for(std::chrono::microseconds(Microseconds));
      each_row(a, stream, ScanRow{});
    });
  }};
}

void plant_false_times(Planter& planter, const Planter::Target& sum) {
  planter
      .plant("stops_working", sum, "timed launch",
             [](const Launch& call) {
               if (call.number < 4) each_row(call, ScanRow{});
             })
      .on(timed_shape, Fate::fails_run);
  planter
      .plant("works_every_third_time", sum, "output 'out'",
             [](const Launch& call) {
               if (call.number % 3 == 0) each_row(call, ScanRow{});
             })
      .on(timed_shape, Fate::fails_run);
  planter.plant_prepared("thread_outlives_the_call", sum, "still being written", leaving_a_thread<2000>)
      .on(timed_shape, Fate::fails_run);
  planter.plant_prepared("thread_works_much_later", sum, "still being written", leaving_a_thread<20000>)
      .on(timed_shape);

  const Prepare early = [](const Arguments& a) { return remembering(a, true); };
  planter.plant_prepared("works_in_prepare", sum, "prepared for each sample", early)
      .on(timed_shape, Fate::is_marked);
  planter.plant_prepared("not_reusable", sum.promising({.reusable = true}), "state from earlier", early);
  planter
      .plant_prepared("remembers_by_pointer", sum, "state from earlier",
                      [](const Arguments& a) { return remembering(a, false); })
      .on(timed_shape, Fate::fails_run);
  planter.plant("remembers_by_content", sum, "random values",
                [](const Launch& call) { each_row(call, ScanUnlessSeen{call.memory}); });
}

}  // namespace

void plant_state_faults(Planter& planter, Processor on) {
  const Planter::Target sum{"scan", "inclusive_sum", Type::f32, on};
  planter
      .plant("wrong_once", sum, "timed launch",
             [](const Launch& call) { each_row(call, ScanWithOneWrong{call.number == 3}); })
      .on(timed_shape, Fate::fails_run);
  planter
      .plant("wrong_now_and_then", sum, "new values",
             [](const Launch& call) {
               static int launches = 0;
               each_row(call, ScanWithOneWrong{++launches % 4 == 0});
             })
      .on(timed_shape);

  planter.plant("flags_cleared_once", sum, "state from earlier", [](const Launch& call) {
    each_row(call, ScanWithStaleFlag{call.memory, call.number == 0});
  });
  planter
      .plant("maximum_reset_once", {"transform_reduce", "max", Type::f32, on}, "state from earlier",
             [](const Launch& call) {
               each_row(call, MaximumKeptInScratch{call.memory, call.number == 0});
             })
      .on("211x63");

  planter
      .plant("reads_past_the_end", sum, "unmapped pages after",
             [](const Launch& call) { each_row(call, ScanThatReadsAhead<7>{}); })
      .faults_the_gpu = on == Processor::gpu;
  planter
      .plant("reads_before_the_start", sum, "unmapped pages before",
             [](const Launch& call) { each_row(call, ScanThatReadsAhead<-1>{}); })
      .faults_the_gpu = on == Processor::gpu;

  planter.plant("absurd_scratch", sum, "bytes of scratch", [](const Launch& call) {
    call.arguments.allocate(call.rows().count() > 200 ? std::size_t{1} << 50 : 0);
    each_row(call, ScanRow{});
  });
  planter.plant("scratch_size_underflows", sum, "bytes of scratch", [](const Launch& call) {
    call.arguments.scratch<float>(call.rows().count() - 1);
    each_row(call, ScanRow{});
  });
  plant_false_times(planter, sum);
}

}  // namespace rowbench::suite
