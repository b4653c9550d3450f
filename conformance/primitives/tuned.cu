#include "conformance/primitives/on_gpu.cuh"

namespace rowbench::suite {
namespace {

/// A sparse sum's outputs are compared up to the count that the offsets give, and its status must give the
/// same. A graph cannot wait for that.
void verify_status(const compiled::Call& call, Stream stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  require(cudaStreamIsCapturing(stream, &capture));
  if (capture != cudaStreamCaptureStatusNone) return;
  SparseStatus status;
  std::int32_t count = 0;
  require(cudaMemcpyAsync(&status, call.status, sizeof status, cudaMemcpyDefault, stream));
  require(cudaMemcpyAsync(&count, static_cast<std::int32_t*>(call.outputs[0]) + call.other_rows.count(),
                          sizeof count, cudaMemcpyDefault, stream));
  require(cudaStreamSynchronize(stream), "work on the GPU");
  if (status.unsorted) throw WrongResult("the status reports unsorted columns");
  if (status.exceeds_capacity || status.exceeds_offsets) throw WrongResult("the status reports an overflow");
  if (status.count != count) {
    throw WrongResult("the status counts " + std::to_string(status.count) + " entries, and the offsets " +
                      std::to_string(count));
  }
}

}  // namespace

Call prepare_on_gpu(const compiled::Kernel& kernel, const Arguments& arguments) {
  compiled::Call call = compiled_call(arguments);
  if (arguments.operands.size() > 1) call.status = arguments.scratch<SparseStatus>(1);
  Call prepared = library_call(arguments, [&kernel, call](const Execution& on) {
    return static_cast<cudaError_t>(kernel.run(call, &on));
  });
  if (call.status != nullptr) prepared.finish = std::bind_front(verify_status, call);
  return prepared;
}

}  // namespace rowbench::suite
