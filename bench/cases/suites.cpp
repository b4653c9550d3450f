#include "bench/cases/suites.hpp"

#include <fmt/format.h>

#include "bench/cases/selection.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

using Breadth = SuiteEntry::Breadth;
using Entries = std::vector<SuiteEntry>;

void add(Entries& entries, Breadth breadth, const std::vector<std::string>& shapes) {
  for (const std::string& shape : shapes) entries.push_back({shape, breadth});
}

Entries quick_timed(const Primitive&, int, int) {
  Entries entries;
  add(entries, Breadth::headline, {"838860x5", "4194x1000", "1x4194304", "power_law@4194304"});
  add(entries, Breadth::cross, {"1048x1000"});
  return entries;
}

Entries headline_entries(const Primitive& primitive, int, int) {
  Entries entries;
  add(entries, Breadth::headline, primitive.headline_shapes);
  return entries;
}

template <bool Full>
Entries standard_timed(const Primitive& primitive, int sms, int architecture) {
  Entries entries = headline_entries(primitive, sms, architecture);
  add(entries, Breadth::headline, primitive.more_timed_shapes);
  add(entries, Breadth::headline, {"1x1000", "16x1000", "256x1000", "4096x1000"});
  add(entries, Breadth::cross, {"16777x1000"});
  if (Full) add(entries, Breadth::all, {"2097152x32", "67108x1000", "4x16777216", "power_law@67108864"});
  return entries;
}

/// Sizes at which launching is much of the time.
Entries small_entries(const Primitive&, int, int) {
  Entries entries;
  add(entries, Breadth::headline, {"4x5", "200x5", "3277x5", "52429x5", "838860x5", "2048x32"});
  add(entries, Breadth::headline, {"1x1000", "16x1000", "64x1000", "256x1000", "1048x1000", "4194x1000"});
  add(entries, Breadth::headline, {"1x4096", "64x4096", "1x16384", "16x65536", "1x262144", "1x4194304"});
  add(entries, Breadth::headline,
      {"uniform16@1024", "uniform16@65536", "uniform16@4194304", "uniform1000@524288", "power_law@65536",
       "power_law@4194304"});
  return entries;
}

/// A batch of a language model's vocabularies or sequences: over L2, but too short to hide a launch's start
/// and end.
Entries middle_entries(const Primitive&, int, int) {
  Entries entries;
  add(entries, Breadth::headline, {"64x128256", "256x151936", "1024x32000", "8192x4096", "1x16777216"});
  add(entries, Breadth::headline, {"uniform1000@16777216"});
  return entries;
}

/// From one row to far beyond L2, and warm as far as L2 reaches.
Entries profile_entries(const Primitive&, int, int) {
  Entries entries;
  for (const int rows : {1, 4, 16, 64, 256, 512, 1024, 2048, 4096, 16384, 65536, 131072}) {
    add(entries, Breadth::headline, {fmt::format("{}x1024:gpu", rows)});
    if (rows <= 16384) add(entries, Breadth::headline, {fmt::format("{}x1024:gpu:warm", rows)});
  }
  return entries;
}

Entries layout_entries(const Primitive& primitive, int, int) {
  Entries entries;
  for (const auto& [variant, shape] : primitive.layout_workloads)
    entries.push_back({.shape = shape, .breadth = Breadth::headline, .variant = variant});
  return entries;
}

Entries fused_entries(const Primitive& primitive, int, int) {
  Entries entries;
  for (const std::string& workload : primitive.fused_workloads) {
    const std::size_t first = workload.find('/'), last = workload.rfind('/');
    entries.push_back({.shape = workload.substr(last + 1),
                       .breadth = Breadth::headline,
                       .variant = workload.substr(0, first),
                       .type = type_named(workload.substr(first + 1, last - first - 1))});
  }
  return entries;
}

Entries quick_checked(const Primitive&, int, int) {
  Entries entries;
  add(entries, Breadth::all,
      {"example", "0x5", "5x0", "1x1", "1x1537", "1+0+5+4+0", "211x63", "3x20011", "power_law@50000"});
  // Every array and every list of offsets ends on a multiple of 256 bytes, and so can lie against unmapped
  // pages.
  add(entries, Breadth::all, {"64x4", "62x4+8"});
  add(entries, Breadth::axes,
      {"2x37x3", "7x63:pitch80", "uniform16@1500:flags", "uniform16@1500:keys", "uniform16@500:inner3"});
  return entries;
}

template <bool Full>
Entries standard_checked(const Primitive& primitive, int sms, int architecture) {
  Entries entries = quick_checked(primitive, sms, architecture);
  for (const SuiteEntry& entry : schedule_entries(primitive, sms, architecture)) entries.push_back(entry);

  const Breadth wide = Full ? Breadth::all : Breadth::cross;
  const Breadth narrow = Full ? Breadth::cross : Breadth::headline;
  // The sizes of rocThrust's zip-iterator scan test.
  for (const int size : {0, 1, 2, 12, 63, 64, 211, 256, 344, 1024, 2048, 5096, 34567, (1 << 17) - 1220,
                         1000000, (1 << 20) - 123}) {
    entries.push_back({fmt::format("1x{}", size), size < 1000000 ? wide : narrow});
  }
  // Rows that end at, just before and just after a vector, a warp, and the usual sizes of a tile.
  for (const int length : {4, 31, 128, 992, 1536, 3840, 4096, 5376, 8192, 10496}) {
    for (const int columns : {length - 1, length, length + 1}) {
      entries.push_back({fmt::format("{}x{}", 40000 / length + 1, columns), narrow});
    }
  }
  add(entries, wide, {"70000x1", "uniform1@30000", "uniform16@100000", "uniform5000@560000", "3x0+4x0"});
  // More rows than a GPU has warps, for which a reduction takes another kernel than for few.
  add(entries, wide, {"9001x7", "5000x3+2x40011+5000x0+9"});
  add(entries, narrow, {"1+1000000x0+1", "5000x1+300000+5000x0+9"});
  add(entries, narrow, primitive.more_checked_shapes);
  // Each layout with nothing in it, with rows of one item and of several tiles, and against unmapped pages.
  add(entries, Full ? Breadth::all : Breadth::axes,
      {"0x5x3", "4x0x3", "3x17x1037", "1x20011x2", "2x32x32", "3x0:pitch8", "3x20011:pitch20012",
       "5x64:pitch128", "0x5:flags", "1+0+5+20011+0+1+1+449:flags", "0x5:keys",
       "1+0+5+20011+0+1+1+449:keys"});
  add(entries, narrow,
      {"7x1x5", "1x4099x64", "70000x2x3", "70000x1:pitch2", "power_law@300000:flags",
       "power_law@300000:keys"});
  // Columns that carry through a tree, in strips that overlap, and down a chain alone.
  add(entries, Full ? Breadth::all : Breadth::axes, {"1x1200x70", "2x300x203"});
  add(entries, narrow, {fmt::format("{}x140x66", sms)});
  // Vectors: none, in one strip and in several, aligned or not, and through the tree.
  add(entries, Full ? Breadth::all : Breadth::axes,
      {"3x0+4x0:inner5", "1+0+5+2011+0+449:inner33", "3+0+170+9:inner203"});
  add(entries, narrow, {"power_law@1000:inner128", "3+150+0+9:inner1037", "5+3000x0+20000+1:inner8"});
  // A row of more than 1,024 tiles, and rows of every length.
  add(entries, Breadth::headline,
      {fmt::format("1x{}", 9000000 / primitive.operand_count + 1),
       fmt::format("power_law@{}", 3000000 / primitive.operand_count)});
  if (!Full) return entries;
  // Rows so many that several share a warp, where a reduction reads 16-bit floats eight at a time.
  add(entries, Breadth::all, {"9001x135:gpu"});
  for (const std::string& shape : primitive.huge_shapes)
    entries.push_back({fmt::format("{}:{}", shape, huge_modifier), Breadth::headline});
  return entries;
}

}  // namespace

const std::vector<Suite>& all_suites() {
  static const std::vector<Suite> suites{
      {"quick", quick_timed, quick_checked},
      {"standard", standard_timed<false>, standard_checked<false>, true},
      {"headline", headline_entries},
      {"full", standard_timed<true>, standard_checked<true>, true},
      {.name = "sweep",
       .timed = [](const Primitive& primitive, int, int) { return sweep_entries(primitive); },
       .needs_gpu = true,
       .shows_weak_spots = true},
      {"small", small_entries},
      {.name = "middle", .timed = middle_entries, .times_a_copy_of_each_size = true},
      {"layouts", layout_entries},
      {"fused", fused_entries},
      {.name = "profile", .timed = profile_entries, .needs_gpu = true, .is_a_profile = true}};
  return suites;
}

const Suite& suite_named(std::string_view name) { return find_named(all_suites(), name, "suite"); }

}  // namespace rowbench::suite
