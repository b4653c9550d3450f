// NumPy and SciPy write the inputs of `apply`, read its outputs, and say what those should be.
#include <gtest/gtest.h>

#include "bench/cases/data_files/zip_archive.hpp"
#include "bench/tests/support/program.hpp"

namespace rowbench::suite::test {
namespace {

/// `apply` runs the default implementation, so where there is a GPU these tests try the tuned kernels.
const std::string prelude = R"(
import subprocess, sys
import numpy as np, scipy.io, scipy.sparse, scipy.special
random = np.random.default_rng(1)

def apply(words, *arrays, outputs=['out.npy']):
    for i, array in enumerate(arrays):
        np.save(f'in{i}.npy', array)
        words += f' --input in{i}.npy'
    subprocess.run([sys.argv[1], 'apply', *words.split(), '--output', *outputs], check=True)
    results = [np.load(name) if '.npy' in name else scipy.io.mmread(name) for name in outputs]
    return results if len(results) > 1 else results[0]

def same(got, want):
    assert (got.dtype, got.shape) == (want.dtype, want.shape), (got.dtype, got.shape, want.dtype, want.shape)
    np.testing.assert_array_equal(got, want)

def digits(*shape, dtype='f8'):
    return random.integers(0, 10, shape).astype(dtype)
)";

class NumPy : public testing::Test, public Sandbox {
 protected:
  void SetUp() override {
    for (const char* python : {"python3", "/usr/bin/python3"}) {
      python_ = python;
      if (shell(python_ + " -c 'import scipy'").exit_code == 0) return;
    }
    GTEST_SKIP() << "needs python3-numpy and python3-scipy";
  }

  void expect_agreement(const std::string& script) const {
    write("script.py", prelude + script);
    const Finished run = shell(python_ + " script.py '" ROWBENCH_PROGRAM "'");
    EXPECT_EQ(run.exit_code, 0) << run.err;
  }

 private:
  std::string python_;
};

TEST_F(NumPy, AgreesOnEveryTypeOrderAndVersion) {
  expect_agreement(R"(
for i, code in enumerate('i2 u2 i4 u4 i8 u8 f2 f4 f8 i1 u1 b1'.split()):
    for byte_order, order in ('<C', '>F'):
        x = np.asarray(digits(2, 3, 5, dtype=byte_order + code), order=order)
        with open('x.npy', 'wb') as file:
            np.lib.format.write_array(file, x, version=(i % 3 + 1, 0))
        same(apply('scan --input x.npy'), x.cumsum(-1, dtype='i8' if '1' in code else None))
same(apply('scan', np.array([20000, 20000], 'i2')), np.array([20000, 40000]))
same(apply('scan --type i16', np.array([20000, 20000], 'i2')), np.array([20000, -25536], 'i2'))
same(apply('scan --type bf16', np.array([1, 2**-9, 2**-6])), np.array([1, 1, 1 + 2**-6], 'f4'))
)");
}

TEST_F(NumPy, AgreesAlongEveryAxis) {
  expect_agreement(R"(
for shape in (2, 19, 4, 3), (3, 0, 2), (5, 1), (6,):
    a, b = digits(2, *shape, dtype='f4')
    for axis in [*range(len(shape)), -len(shape)]:
        along = f' --axis {axis}'
        same(apply('scan' + along, a), a.cumsum(axis))
        same(apply('transform_reduce --variant dot' + along, a, b), np.asarray((a * b).sum(axis)))
        same(apply('tuple_scan --variant inclusive_sum_aos' + along, a, b), np.stack([a.cumsum(axis), b.cumsum(axis)], -1))
x = np.asfortranarray(random.permutation(30 * 1037).reshape(30, 1037).astype('i2'))
same(apply('transform_reduce --variant argmax --axis 0', x), x.argmax(0))
)");
}

TEST_F(NumPy, AgreesOnReverseScansProductsAndMoments) {
  expect_agreement(R"(
x = random.normal(size=(40, 3))
along, two = ' --axis 0', ['first.npy', 'second.npy']
suffixes = x[::-1].cumsum(0)[::-1]
close = np.testing.assert_allclose
close(apply('scan --variant reverse_inclusive_sum' + along, x), suffixes)
close(apply('scan --variant reverse_exclusive_sum' + along, x), suffixes - x)
close(apply('scan --variant inclusive_product' + along, x), x.cumprod(0))
close(apply('scan --variant logcumsumexp' + along, 500 * x), np.logaddexp.accumulate(500 * x))
close(apply('transform_reduce --variant mean_variance' + along, x + 1e9, outputs=two), [(x + 1e9).mean(0), (x + 1e9).var(0)])
returns = apply('tuple_scan --variant reverse_affine_soa' + along, np.full_like(x, 0.9), x, outputs=two)[1]
close(returns, [0.9 ** np.arange(40 - t) @ x[t:] for t in range(40)])
)");
}

TEST_F(NumPy, AgreesOnEveryBitOfTheCanonicalOrder) {
  expect_agreement(R"(
def canonical(row):
    groups = np.pad(row, (0, -len(row) % 32)).reshape(-1, 32).cumsum(1)
    results, place = groups.ravel()[:len(row)], np.arange(len(row))
    while len(groups) > 1:
        totals, place = groups[:, -1], place // 32
        groups = np.pad(totals, (0, -len(totals) % 32)).reshape(-1, 32).cumsum(1)
        results = np.where(place % 32 > 0, groups.ravel()[place - 1] + results, results)
    return results

impl = ' --impl host_canonical'
for dtype in 'f4', 'f8':
    a, b = random.normal(size=(2, 3, 40_000)).astype(dtype)
    sums = np.array([canonical(row) for row in a])
    same(apply('scan' + impl, a), sums)
    same(apply('scan --axis 0' + impl, a.T), sums.T)
    same(apply('scan --variant exclusive_sum' + impl, a)[:, 1:], sums[:, :-1])
    same(apply('transform_reduce --variant dot' + impl, a, b), np.array([canonical(row)[-1] for row in a * b]))
)");
}

TEST_F(NumPy, AgreesOnTheShapeOfEachResult) {
  expect_agreement(R"(
for shape in (2, 3, 4), (7,), (3, 0), (0, 3):
    a, b, c = digits(3, *shape)
    same(apply('transform_reduce --variant dot', a, b), (a * b).sum(-1))
    same(apply('tuple_scan --variant inclusive_sum_aos', a, b), np.stack([a.cumsum(-1), b.cumsum(-1)], -1))
    fused, total = apply('transform --variant multiply_add_and_sum', a, b, c, outputs=['1.npy', '2.npy'])
    same(fused, a + b * c)
    same(total, a + b + c)
x = digits(4, 9)
same(apply('transform_reduce --variant argmax', x), x.argmax(-1))
np.testing.assert_allclose(apply('transform_reduce --variant logsumexp', x), scipy.special.logsumexp(x, -1), 1e-14)
)");
}

TEST_F(NumPy, AgreesOnRaggedRows) {
  expect_agreement(R"(
x, offsets = digits(20), np.array([0, 0, 3, 3, 11, 20, 20], 'u4')
np.save('offsets.npy', offsets)
rows = np.split(x, offsets[1:-1])
same(apply('scan --offsets offsets.npy', x), np.concatenate([row.cumsum() for row in rows]))
same(apply('transform_reduce --offsets offsets.npy', x), np.array([row.sum() for row in rows]))
)");
}

TEST_F(NumPy, AgreesOnEachKindOfMatrixMarketFile) {
  expect_agreement(R"(
for field, dtype in ('real', 'f8'), ('integer', 'i8'):
    x = digits(6, 6, dtype=dtype) * (digits(6, 6) < 4)
    for symmetry, matrix in ('general', x), ('symmetric', x + x.T), ('skew-symmetric', x - x.T):
        scipy.io.mmwrite('dense.mtx', matrix, field=field, symmetry=symmetry)
        scipy.io.mmwrite('sparse.mtx', scipy.sparse.coo_matrix(matrix), field=field, symmetry=symmetry)
        same(apply('scan --input dense.mtx', outputs=['out.mtx']), matrix.cumsum(-1))
        same(apply('transform_reduce --input sparse.mtx'), matrix.sum(-1))
        same(apply('sparse_sum --input sparse.mtx', outputs=['out.mtx']).toarray(), matrix + matrix.T)
)");
}

TEST_F(NumPy, AgreesOnEveryDigitOfASparseSum) {
  expect_agreement(R"(
a, b = (scipy.sparse.random(40, 5000, 0.05, random_state=seed) for seed in (1, 2))
scipy.io.mmwrite('a.mtx', a, precision=17)
scipy.io.mmwrite('b.mtx', b, precision=17)
for name, dtype in ('f64', 'f8'), ('f32', 'f4'):
    got = apply(f'sparse_sum --type {name} --input a.mtx b.mtx', outputs=['out.mtx.gz'])
    same(got.toarray(), (a.astype(dtype) + b.astype(dtype)).toarray().astype('f8'))
)");
}

TEST_F(NumPy, WritesArchivesThatAreRead) {
  if (!ZipArchive::is_supported()) GTEST_SKIP() << "needs libzip";
  expect_agreement(R"(
x, y = digits(3, 4, dtype='f4'), digits(5, dtype='i4')
np.savez('one.npz', x)
same(apply('scan --input one.npz'), np.cumsum(x, -1))
np.savez_compressed('two.npz', x=x, y=y)
same(apply('scan --input two.npz:y'), np.cumsum(y, dtype='i8'))

for form, dtype in [('csr', 'f4'), ('csc', 'i4'), ('coo', 'f8'), ('bsr', 'i8'), ('dia', 'f4')]:
    for shape in [(4, 6), (6, 4), (6, 6)]:
        dense = digits(*shape, dtype=dtype) * (random.random(shape) < 0.4)
        matrix = scipy.sparse.coo_matrix(dense)
        scipy.sparse.save_npz('a.npz', matrix.tobsr((2, 2)) if form == 'bsr' else matrix.asformat(form), shape[0] == 4)
        same(apply('transform_reduce --variant sum --input a.npz'), dense.sum(-1))
        np.testing.assert_array_equal(apply('sparse_sum --input a.npz a.npz', outputs=['c.mtx']).toarray(), 2 * dense)
    np.testing.assert_array_equal(apply('sparse_sum --input a.npz', outputs=['c.mtx']).toarray(), dense + dense.T)

scipy.sparse.save_npz('repeats.npz', scipy.sparse.coo_matrix(([4., 1, 2, 3], ([2, 0, 0, 2], [1, 2, 2, 0]))))
same(apply('scan --input repeats.npz'), np.array([3., 3, 7]))
)");
}

TEST_F(NumPy, WritesArchivesThatAreRefused) {
  if (!ZipArchive::is_supported()) GTEST_SKIP() << "needs libzip";
  expect_agreement(R"(
def refused(cause, name='a.npz'):
    run = subprocess.run([sys.argv[1], 'list', '--input', name], capture_output=True, text=True)
    assert run.returncode == 2 and cause in run.stderr, (cause, run.stderr)

sound = dict(format='csr', shape=[2, 3], data=[1., 2.], indices=[0, 2], indptr=[0, 1, 2])
for change, cause in [(dict(indices=[0, 3]), 'the index (1, 3) is outside the shape (2, 3)'),
                      (dict(indices=[0]), "'indices' has the length 1, but should have 2"),
                      (dict(indptr=[0, 2]), "'indptr' has the length 2, but should have 3"),
                      (dict(indptr=[0, 3, 2]), 'must rise from 0 to at most 2'),
                      (dict(shape=[2, -3]), 'two axes'),
                      (dict(data=[1j, 2]), "array 'data': it holds complex numbers"),
                      (dict(format='bsr'), 'does not suit the format bsr'),
                      (dict(format='coo'), "no array 'row'"),
                      (dict(format='lil'), "its sparse format is 'lil'")]:
    np.savez('a.npz', **{**sound, **change})
    refused(cause)

np.savez('a.npz', x=np.full(999, 65, 'u1'), y=[1])
refused("the arrays 'x', 'y'; choose one")
refused("no array 'z'", 'a.npz:z')
whole = open('a.npz', 'rb').read()
for damaged, cause in [(whole[:-30], 'truncated'), (whole.replace(b'AAAA', b'AAAB', 1), 'CRC')]:
    open('a.npz', 'wb').write(damaged)
    refused(cause, 'a.npz:x')
)");
}

}  // namespace
}  // namespace rowbench::suite::test
