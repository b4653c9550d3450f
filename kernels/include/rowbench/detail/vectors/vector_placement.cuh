// The row engine's placement for rows of vectors. As in the column engine, the threads form groups with one
// for each column, and a thread's slice is some consecutive lines of its column.
#pragma once

#include <rowbench/detail/columns/column_lane.cuh>
#include <rowbench/detail/tiled/row_engine.cuh>
#include <rowbench/detail/vectors/launch_strips.cuh>

namespace rowbench::detail {

template <int Threads, int Length, bool Backward>
class VectorTileRows : public TileRows<Threads, Length, true, Backward> {
  using Lengthwise = TileRows<Threads, Length, true, Backward>;

 public:
  __device__ VectorTileRows(typename Lengthwise::Shared& shared, const VectorPlan<Backward>& plan,
                            const VectorTile& tile, auto& memory, Loads& loads)
      : Lengthwise(shared, plan, tile, memory, loads), plan_(plan), tile_(tile) {}

  __device__ ColumnLane lane() const { return {tile_.pitch, Threads, tile_.width}; }
  __device__ std::int64_t in_column(std::int64_t line) const {
    return line * plan_.inner() + tile_.column + lane().column;
  }

  __device__ Slice<Length> own_slice() const {
    return lane().exists ? Lengthwise::own_slice(lane().group) : Slice<Length>(tile_, tile_.count, 0);
  }

  /// How many groups above have lines of the slice's last row.
  __device__ int reach(const Slice<Length>& slice) const {
    if (slice.items == 0) return 0;
    const int row = this->ends_up_to(slice.start + highest_bit(slice.items)), own = lane().group;
    return own - detail::partition_point(
                     0, own, [&](int group) { return this->ends_up_to((group + 1) * Length - 1) < row; });
  }

 private:
  const VectorPlan<Backward>& plan_;
  const VectorTile& tile_;
};

/// One column of a tile's image. Reads past its last line repeat that one if it is `Bounded`, which costs two
/// instructions for each. Otherwise they can reach the slots, to which no thread may then be writing.
template <class Image, bool Bounded>
struct ColumnOf {
  using Value = typename Image::Value;
  static constexpr int item_bytes = Image::item_bytes;

  const Image& image;
  int origin, step, last;

  __device__ Value get(int line) const {
    return image.get(origin + (Bounded ? lesser(line, last) : line) * step);
  }
  __device__ void set(int line, const auto& value) const {
    if (line <= last) image.set(origin + line * step, value);
  }
};

template <bool Backward = false>
struct Vectors {
  static constexpr bool backward = Backward, is_marked = false;
  using Plan = VectorPlan<Backward>;
  template <int Threads, int Length, bool>
  using RowsOfTile = VectorTileRows<Threads, Length, Backward>;

  std::int64_t lines, inner;

  static constexpr Tuning tuned(Tuning tuning, int total_bytes) { return for_vectors(tuning, total_bytes); }

  __device__ Window<Lines> window(const VectorTile& tile) const {
    return {Adjacent<Backward>{lines}.window(tile).begin * inner + tile.column,
            {tile.count, tile.width, inner, tile.pitch}};
  }

  template <bool Bounded = false, class Image>
  __device__ static ColumnOf<Image, Backward || Bounded> in_order(const Image& image,
                                                                  const VectorTile& tile) {
    const int last = tile.count - 1, column = threadIdx.x % tile.pitch;
    return {image, Backward ? last * tile.pitch + column : column, Backward ? -tile.pitch : tile.pitch, last};
  }

  __device__ static int lead(const Tile&, int) { return 0; }

  /// The strips share out whole lines, which DRAM gives faster. Returns how many lines ahead they lie.
  template <class Image>
  __device__ int prefetch(const Image& image, const VectorTile& tile, int bytes) const {
    if (bytes == 0 || !async_copy::takes_part() || inner > bytes / Image::item_bytes / greater(tile.count, 1))
      return 0;
    const int ahead = bytes / Image::item_bytes / static_cast<int>(inner);
    if (tile.begin + tile.count + ahead > lines) return 0;
    image.prefetch((Backward ? -ahead : ahead) * inner + tile.column * (tile.count - 1),
                   tile.count * tile.width);
    return ahead;
  }
};

template <RowJob Job>
cudaError_t launch_rows(const Job& job, const VectorRows& vectors, const DeviceLimits& device,
                        const Execution& execution) {
  static_assert(Job::Image::item_bytes <= 64 && sizeof(typename Job::Tree::Entry) <= 128,
                "the value type is too large for rows of vectors");
  if (!vectors.valid()) return cudaErrorInvalidValue;
  if (vectors.inner == 0) return with_scratch(execution, 0, [](void*) { return cudaSuccess; });
  const TileShape shape = Job::needs.shape_on(device.architecture_of<fold_rows<Job>>());
  const Strips strips =
      Strips::of(vectors.inner, shape, Job::Image::narrowest_bytes, Job::tuning.uncut_share,
                 [](int pitch) { return pitch * Job::slot_bytes + int{sizeof(std::int64_t)}; });
  return detail::launch_strips<fold_rows<Job>, PlanOf<Job>>(job, vectors.rows, strips, shape.threads, device,
                                                            execution);
}

}  // namespace rowbench::detail
