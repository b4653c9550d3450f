#include "scheduler.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "../test_seed.hpp"
#include "fiber.hpp"

namespace rowbench::emulator {
namespace {

constexpr unsigned warp_size = 32, all_votes = warp_size;

void serve_kernels();

struct Copy {
  void* to;
  const void* from;
  std::size_t bytes;
};

struct Block;

struct Thread {
  Block* block = nullptr;
  unsigned index = 0;
  unsigned lanes = 0, offer = 0, source = 0, result = 0;  ///< Of an exchange; `source` may be `all_votes`.
  std::vector<Copy> copies;
  std::size_t committed_copies = 0;
  Fiber fiber{serve_kernels};

  unsigned warp() const { return index / warp_size; }
  unsigned lane_bit() const { return 1U << index % warp_size; }
};

/// Each member has a bit for each lane.
struct Warp {
  unsigned live = 0, ready = 0, exchanging = 0;
};

struct Block {
  unsigned index = 0;
  unsigned live = 0, at_barrier = 0;  ///< Counts of threads.
  unsigned ready_warps = 0, latest_warp = 0;
  bool has_vote = false, had_vote = false;
  std::array<Warp, warp_size> warps;
  std::vector<std::unique_ptr<Thread>> threads;
  std::map<const void*, std::shared_ptr<void>> shared;

  Thread& thread(unsigned warp, unsigned lane) { return *threads[warp * warp_size + lane]; }
  void make_ready(unsigned warp, unsigned lanes) {
    warps[warp].ready |= lanes;
    if (lanes != 0) ready_warps |= 1U << warp;
  }
};

/// What is drawn for a whole launch. Chances are out of 1,024.
struct Habits {
  unsigned chance_to_leave_block, chance_to_leave_warp, chance_to_copy_at_once;
  int garbage;
};

struct State {
  std::mt19937_64 random{test::seed()};
  std::deque<Block> slots;  ///< They keep their fibers from launch to launch.
  const Launch* launch = nullptr;
  Habits habits{};
  Thread* current = nullptr;
  bool has_yielded = false;
  std::multimap<const void*, Thread*> sleepers;
  int fruitless_wakings = 0;
  unsigned grid_arrivals = 0;

  bool happens(unsigned chance) { return random() % 1024 < chance; }
  template <class T>
  T any_of(std::initializer_list<T> choices) {
    return std::data(choices)[random() % choices.size()];
  }
  unsigned any_bit(unsigned mask) {
    const int turn = static_cast<int>(random() % warp_size);
    return (std::countr_zero(std::rotr(mask, turn)) + turn) % warp_size;
  }
} state;

void wake(const Thread& thread) { thread.block->make_ready(thread.warp(), thread.lane_bit()); }

void open_barrier_if_all_have_come(Block& block) {
  if (block.at_barrier < block.live) return;
  block.at_barrier = 0;
  block.had_vote = std::exchange(block.has_vote, false);
  for (unsigned warp = 0; warp < warp_size; ++warp) block.make_ready(warp, block.warps[warp].live);
}

void exchange_if_all_have_come(Block& block, unsigned warp, unsigned lanes) {
  const unsigned present = lanes & block.warps[warp].live;
  if ((present & ~block.warps[warp].exchanging) != 0) return;
  unsigned votes = 0;
  for (unsigned rest = present; rest != 0; rest &= rest - 1) {
    const Thread& member = block.thread(warp, std::countr_zero(rest));
    if (member.lanes != lanes) return;  // It is in another exchange.
    if (member.offer != 0) votes |= member.lane_bit();
  }
  for (unsigned rest = present; rest != 0; rest &= rest - 1) {
    Thread& member = block.thread(warp, std::countr_zero(rest));
    member.result = member.source == all_votes            ? votes
                    : (present >> member.source & 1) != 0 ? block.thread(warp, member.source).offer
                                                          : static_cast<unsigned>(state.random());
  }
  block.warps[warp].exchanging &= ~present;
  block.make_ready(warp, present);
}

unsigned exchange(unsigned lanes, unsigned offer, unsigned source) {
  Thread& thread = *state.current;
  if ((lanes & thread.lane_bit()) == 0) abort_with("a lane is missing from its own mask");
  thread.lanes = lanes, thread.offer = offer, thread.source = source;
  thread.block->warps[thread.warp()].exchanging |= thread.lane_bit();
  exchange_if_all_have_come(*thread.block, thread.warp(), lanes);
  thread.fiber.leave();
  return thread.result;
}

void serve_kernels() {
  Thread& thread = *state.current;
  for (Block& block = *thread.block;; thread.fiber.leave()) {
    state.launch->kernel();
    if (!thread.copies.empty()) abort_with("a thread ended with an asynchronous copy under way");
    Warp& warp = block.warps[thread.warp()];
    warp.live &= ~thread.lane_bit();
    --block.live;
    state.fruitless_wakings = 0;
    open_barrier_if_all_have_come(block);
    for (unsigned rest = warp.exchanging; rest != 0; rest &= (rest - 1) & warp.exchanging)
      exchange_if_all_have_come(block, thread.warp(),
                                block.thread(thread.warp(), std::countr_zero(rest)).lanes);
  }
}

void start(Block& block, unsigned index) {
  block.index = index;
  block.live = blockDim.x;
  block.latest_warp = state.random() % warp_size;
  block.shared.clear();
  for (unsigned i = 0; i < blockDim.x; ++i) {
    if (i == block.threads.size()) block.threads.emplace_back(new Thread{&block, i});
    const Thread& thread = *block.threads[i];
    block.warps[thread.warp()].live |= thread.lane_bit();
    wake(thread);
  }
}

void run_a_thread(Block& block) {
  if ((block.ready_warps >> block.latest_warp & 1) == 0 || state.happens(state.habits.chance_to_leave_warp))
    block.latest_warp = state.any_bit(block.ready_warps);
  Warp& warp = block.warps[block.latest_warp];
  Thread& thread = block.thread(block.latest_warp, state.any_bit(warp.ready));
  warp.ready &= ~thread.lane_bit();
  if (warp.ready == 0) block.ready_warps &= ~(1U << block.latest_warp);
  state.current = &thread;
  threadIdx.x = thread.index;
  blockIdx.x = block.index;
  thread.fiber.enter();
}

/// A poll need not be of the address that will be written, so sleepers get many more chances.
void wake_all_or_report_deadlock() {
  if (!state.sleepers.empty() && ++state.fruitless_wakings < 1000) {
    for (const auto& sleeper : std::exchange(state.sleepers, {})) wake(*sleeper.second);
    return;
  }
  for (const Block& block : state.slots) {
    if (block.live == 0) continue;
    const auto polling = std::ranges::count(state.sleepers, &block, [](auto& s) { return s.second->block; });
    std::fprintf(stderr,
                 "block %u: of %u threads, %u are at its barrier, %ld poll, and the rest wait for a lane\n",
                 block.index, block.live, block.at_barrier, polling);
  }
  abort_with("deadlock");
}

}  // namespace

void run(const Launch& launch) {
  state.launch = &launch;
  state.habits = {state.any_of({0U, 1U, 30U}), state.any_of({0U, 30U, 1024U}), state.any_of({0U, 512U}),
                  state.any_of({0x01, 0x7f, 0xa5, 0xff})};
  state.grid_arrivals = 0;
  gridDim = launch.blocks;
  blockDim = launch.threads;
  std::vector<unsigned> unstarted(launch.blocks);  // CUDA promises no order.
  std::iota(unstarted.rbegin(), unstarted.rend(), 0);
  if (state.happens(512)) std::ranges::shuffle(unstarted, state.random);

  const unsigned slots = std::min(launch.blocks, launch.resident_blocks);
  while (state.slots.size() < slots) state.slots.emplace_back();
  for (unsigned unfinished = launch.blocks; unfinished > 0;) {
    std::vector<Block*> ready;
    for (unsigned slot = 0; slot < slots; ++slot) {
      Block& block = state.slots[slot];
      if (block.live == 0 && !unstarted.empty()) start(block, unstarted.back()), unstarted.pop_back();
      if (block.ready_warps != 0) ready.push_back(&block);
    }
    if (ready.empty()) {
      wake_all_or_report_deadlock();
      continue;
    }
    Block& block = *ready[state.random() % ready.size()];
    do {
      run_a_thread(block);
    } while (
        block.ready_warps != 0 &&
        !state.happens(std::exchange(state.has_yielded, false) ? 512 : state.habits.chance_to_leave_block));
    if (block.live == 0) --unfinished;
  }
}

void reseed(unsigned seed) { state.random.seed(seed); }

void abort_with(const char* message) {
  std::fprintf(stderr, "emulator: %s, with ROWBENCH_TEST_SEED=%u\n", message, test::seed());
  std::abort();
}

bool block_barrier(bool vote) {
  Thread& thread = *state.current;
  thread.block->has_vote |= vote;
  ++thread.block->at_barrier;
  open_barrier_if_all_have_come(*thread.block);
  thread.fiber.leave();
  return thread.block->had_vote;
}

unsigned arrive_at_grid_barrier() {
  if (!state.launch->cooperative) abort_with("a grid barrier needs a cooperative launch");
  block_barrier();
  if (threadIdx.x != 0) return 0;
  note_store(&state.grid_arrivals);
  return state.grid_arrivals++;
}

void await_grid_barrier(unsigned arrival) {
  while (threadIdx.x == 0 && state.grid_arrivals / gridDim.x == arrival / gridDim.x)
    await_store(&state.grid_arrivals);
  block_barrier();
}

unsigned shuffle(unsigned lanes, unsigned value, unsigned source) {
  return exchange(lanes, value, source % warp_size);
}

unsigned ballot(unsigned lanes, bool vote) { return exchange(lanes, vote ? 1 : 0, all_votes); }

void yield() {
  state.has_yielded = true;
  wake(*state.current);
  state.current->fiber.leave();
}

void await_store(const void* address) {
  state.sleepers.emplace(address, state.current);
  state.current->fiber.leave();
}

void note_store(const void* address) {
  state.fruitless_wakings = 0;
  while (const auto sleeper = state.sleepers.extract(address)) wake(*sleeper.mapped());
}

void start_copy(void* shared, const void* global, std::size_t bytes) {
  if ((std::bit_cast<std::uintptr_t>(shared) | std::bit_cast<std::uintptr_t>(global)) % bytes != 0)
    abort_with("an asynchronous copy is misaligned");
  if (state.happens(state.habits.chance_to_copy_at_once)) {
    std::memcpy(shared, global, bytes);
  } else {
    std::memset(shared, state.habits.garbage, bytes);
    state.current->copies.push_back({shared, global, bytes});
  }
}

void commit_copies() { state.current->committed_copies = state.current->copies.size(); }

void await_copies() {
  std::vector<Copy>& copies = state.current->copies;
  const auto end = copies.begin() + static_cast<long>(std::exchange(state.current->committed_copies, 0));
  std::for_each(copies.begin(), end, [](const Copy& copy) { std::memcpy(copy.to, copy.from, copy.bytes); });
  copies.erase(copies.begin(), end);
}

void* shared_memory(const void* key, std::size_t bytes, std::size_t alignment) {
  std::shared_ptr<void>& memory = state.current->block->shared[key];
  if (!memory) {
    memory = {std::aligned_alloc(alignment, bytes), std::free};
    std::memset(memory.get(), state.habits.garbage, bytes);
  }
  return memory.get();
}

}  // namespace rowbench::emulator
