#include <cblas.h>
#include <fmt/format.h>
#include <lapacke.h>
// LAPACKE brings in C's imaginary unit.
#undef I

#include <random>

#include "../support/arb.hpp"
#include "harness.hpp"
#include "one_core.hpp"
#include "sgdcert/problem/linear_algebra.hpp"

namespace sgdcert::bench {
namespace {

Eigen::MatrixXd gaussian_matrix(int rows, int columns) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  Eigen::MatrixXd result(rows, columns);
  for (double& entry : result.reshaped()) entry = normal(random);
  return result;
}

Eigen::MatrixXd float_gram(const Eigen::MatrixXd& x) {
  const int n = static_cast<int>(x.rows());
  const int d = static_cast<int>(x.cols());
  Eigen::MatrixXd result = Eigen::MatrixXd::Zero(d, d);
  cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, d, n, 1.0 / n, x.data(), n, 0, result.data(), d);
  return result.selfadjointView<Eigen::Upper>();
}

double arb_gram_seconds(const Eigen::MatrixXd& x) {
  arb_mat_t rows, columns, product;
  arb_mat_init(rows, x.rows(), x.cols());
  arb_mat_init(columns, x.cols(), x.rows());
  arb_mat_init(product, x.cols(), x.cols());
  for (slong i = 0; i < x.rows(); ++i) {
    for (slong j = 0; j < x.cols(); ++j) arb_set_d(arb_mat_entry(rows, i, j), x(i, j));
  }
  arb_mat_transpose(columns, rows);
  const double taken = seconds([&] { arb_mat_mul(product, columns, rows, 53); });
  for (auto* matrix : {rows, columns, product}) arb_mat_clear(matrix);
  return taken;
}

std::string beside(double ours, const char* peer, double theirs) {
  return fmt::format("{}; {} {}", duration(ours), peer, duration(theirs));
}

void time_gram() {
  const auto x = std::make_shared<const Eigen::MatrixXd>(gaussian_matrix(20'000, 200));
  const double ours = seconds([&] { keep(SymmetricMatrix::gram(x)); });
  const double blas = seconds([&] { keep(float_gram(*x)); });
  const double arb = arb_gram_seconds(*x);
  row("Gram matrix, 20000 x 200", beside(ours, "Arb", arb), at_least(arb / ours, 100));
  row("  against the float product", beside(ours, "dsyrk", blas), at_most(ours / blas, 1.5));
}

void time_solve_and_eigenvalues() {
  constexpr int n = 500;
  const Eigen::MatrixXd a = float_gram(gaussian_matrix(2 * n, n));
  const Eigen::VectorXd b = gaussian_matrix(n, 1);
  Eigen::MatrixXd work;
  Eigen::VectorXd x;
  std::vector<int> pivots(n);
  const double ours = seconds([&] { keep(solve(SymmetricMatrix(a), b)); });
  const double lu = seconds([&] {
    LAPACKE_dgesv_work(LAPACK_COL_MAJOR, n, 1, (work = a).data(), n, pivots.data(), (x = b).data(), n);
  });
  const double cholesky = seconds(
      [&] { LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', n, 1, (work = a).data(), n, (x = b).data(), n); });
  row("Solve, n = 500", beside(ours, "dgesv", lu), at_most(ours / lu, 3.5));
  row("  against the solver for definite matrices", beside(ours, "dposv", cholesky),
      at_most(ours / cholesky, 3.5));

  const double extremes = seconds([&] {
    const SymmetricMatrix matrix(a);
    keep(least_eigenvalue(matrix));
    keep(largest_eigenvalue(matrix));
  });
  const double all =
      seconds([&] { LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'N', 'L', n, (work = a).data(), n, x.data()); });
  row("Extreme eigenvalues, n = 500", beside(extremes, "dsyevd", all), at_most(extremes / all, 1.6));
}

const Group algebra("algebra", [] {
  const OneCore one_core;
  openblas_set_num_threads(1);
  time_gram();
  time_solve_and_eigenvalues();
});

}  // namespace
}  // namespace sgdcert::bench
