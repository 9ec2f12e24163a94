// With the blocks S = C + sum of y_i F_i and their multipliers X, a step solves <F_i, X + dX> = -b_i and the
// linearised X S = mu I in the direction of Helmberg, Kojima and Monteiro. S stays feasible throughout, and X
// becomes so.

#include "linalg/guess/semidefinite.hpp"

#include <Eigen/Cholesky>

#include "numeric/real.hpp"

template <>
struct Eigen::NumTraits<sgdcert::BigFloat> : Eigen::GenericNumTraits<sgdcert::BigFloat> {
  static constexpr int IsSigned = 1;
  static constexpr int RequireInitialization = 1;
};

namespace sgdcert::linalg {
namespace {

template <class Real>
class InteriorPoint {
  using Program = SemidefiniteProgram<Real>;
  using Entries = std::vector<typename Program::Entry>;
  using Dense = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign>;
  using Blocks = std::vector<Dense>;

 public:
  InteriorPoint(const Program& program, std::vector<Real> start) : program_(program), y_(std::move(start)) {
    slacks_ = combination(y_, true);
    for (const Dense& slack : slacks_) order_ += static_cast<double>(slack.rows());
    // On the central path of a nearby problem.
    for (const Dense& slack : slacks_) multipliers_.push_back(inverse_of(slack));
  }

  const std::vector<Real>& y() const { return y_; }
  bool is_feasible() const { return infeasibility_ < 1e-6; }

  Real gap() const {
    Real sum(0);
    for (std::size_t j = 0; j < slacks_.size(); ++j) sum += slacks_[j].cwiseProduct(multipliers_[j]).sum();
    return sum;
  }

  double step_work() const {
    double products = std::pow(static_cast<double>(y_.size()), 3) / 6;
    for (const auto& block : program_.blocks) {
      double entries = 0;
      for (const auto& slope : block.slopes) entries += static_cast<double>(slope.second.size());
      const auto size = static_cast<double>(block.size);
      products +=
          (2 * entries + 20 * size) * size * size + entries * static_cast<double>(block.slopes.size());
    }
    return products * (is_big<Real> ? 80 : 1) + 3000 * static_cast<double>(program_.blocks.size());
  }

  /// False if rounding errors leave no step.
  bool step() {
    const Real mu = gap() * Real(centring_ / order_);
    const auto count = static_cast<Eigen::Index>(y_.size());
    Dense schur = Dense::Zero(count, count);
    Dense right(count, 1);
    for (Eigen::Index i = 0; i < count; ++i) right(i) = program_.objective[i];
    Blocks inverses;
    for (std::size_t j = 0; j < slacks_.size(); ++j) {
      add_block(program_.blocks[j], inverses.emplace_back(inverse_of(slacks_[j])), multipliers_[j], mu, schur,
                right);
    }
    const auto move = solve_scaled(std::move(schur), std::move(right));
    if (!move) return false;
    const Blocks slack_moves = combination(*move, false);
    Blocks multiplier_moves;
    for (std::size_t j = 0; j < slacks_.size(); ++j) {
      const Dense turned = Dense(inverses[j].lazyProduct(slack_moves[j])).lazyProduct(multipliers_[j]);
      multiplier_moves.emplace_back(inverses[j] * mu - multipliers_[j] -
                                    (turned + turned.transpose()) / Real(2));
    }
    const double dual_length = advance(slacks_, slack_moves);
    const double primal_length = advance(multipliers_, multiplier_moves);
    for (std::size_t i = 0; i < y_.size(); ++i) y_[i] += Real(dual_length) * (*move)[i];
    infeasibility_ *= 1 - primal_length;
    const double length = std::min(dual_length, primal_length);
    centring_ = length > 0.8 ? 0.1 : length > 0.4 ? 0.3 : 0.7;
    return std::max(dual_length, primal_length) > 1e-3;
  }

 private:
  static Dense inverse_of(const Dense& a) { return a.llt().solve(Dense::Identity(a.rows(), a.rows())); }

  static void add(Dense& sum, const Entries& entries, const Real& weight) {
    for (const auto& [row, column, value] : entries) sum(column, row) = sum(row, column) += weight * value;
  }

  static Real inner(const Entries& entries, const Dense& a) {
    Real sum(0);
    for (const auto& [row, column, value] : entries)
      sum += value * (row == column ? a(row, row) : a(row, column) + a(column, row));
    return sum;
  }

  Blocks combination(const std::vector<Real>& y, bool with_constant) const {
    Blocks result;
    for (const auto& block : program_.blocks) {
      Dense& sum = result.emplace_back(Dense::Zero(block.size, block.size));
      if (with_constant) add(sum, block.constant, Real(1));
      for (const auto& [unknown, entries] : block.slopes) add(sum, entries, y[unknown]);
    }
    return result;
  }

  static void add_block(const typename Program::Block& block, const Dense& inverse, const Dense& multiplier,
                        const Real& mu, Dense& schur, Dense& right) {
    Dense carried(block.size, block.size);
    for (const auto& [unknown, entries] : block.slopes) {
      carried.setZero();
      for (const auto& [row, column, value] : entries) {
        carried += (inverse.col(row) * value).lazyProduct(multiplier.row(column));
        if (row != column) carried += (inverse.col(column) * value).lazyProduct(multiplier.row(row));
      }
      right(unknown) += mu * inner(entries, inverse);
      for (const auto& [other, other_entries] : block.slopes) {
        if (other >= unknown) schur(other, unknown) += inner(other_entries, carried);
      }
    }
  }

  /// With a unit diagonal, so that the scales of the unknowns do not matter.
  static std::optional<std::vector<Real>> solve_scaled(Dense schur, Dense right) {
    std::vector<Real> scales;
    for (Eigen::Index i = 0; i < schur.rows(); ++i) {
      const Real& scale = scales.emplace_back(schur(i, i) > Real(0) ? Real(1) / sqrt(schur(i, i)) : Real(0));
      for (Eigen::Index j = 0; j < i; ++j) schur(i, j) *= scale * scales[j];
      schur(i, i) = Real(1) + Real(64) * roundoff<Real>();
      right(i) *= scale;
    }
    const Eigen::LLT<Dense> factor(schur);
    if (factor.info() != Eigen::Success) return {};
    right = factor.solve(right).eval();
    for (Eigen::Index i = 0; i < right.rows(); ++i) scales[i] *= right(i);
    return std::ranges::all_of(scales, [](const Real& x) { return isfinite(x); }) ? std::optional(scales)
                                                                                  : std::nullopt;
  }

  /// Goes as far as stays clear of the boundary, and returns that share of the move.
  static double advance(Blocks& blocks, const Blocks& moves) {
    double length = 1;
    for (std::size_t j = 0; j < blocks.size(); ++j) {
      while (length > 0 && Dense(blocks[j] + moves[j] * Real(length * 1.05)).llt().info() != Eigen::Success)
        length = length > 1e-6 ? 0.8 * length : 0;
    }
    for (std::size_t j = 0; j < blocks.size(); ++j) blocks[j] += moves[j] * Real(length);
    return length;
  }

  const Program& program_;
  std::vector<Real> y_;
  Blocks slacks_;
  Blocks multipliers_;
  double order_ = 0;
  double centring_ = 0.5;
  double infeasibility_ = 1;
};

}  // namespace

template <class Real>
std::vector<Real> maximise(const SemidefiniteProgram<Real>& program, std::vector<Real> start,
                           const std::function<bool(const std::vector<Real>&, const Real&)>& is_enough,
                           Budget& budget) {
  InteriorPoint<Real> point(program, std::move(start));
  for (int steps = 0; steps < 40 + bits<Real>(); ++steps) {
    budget.spend(point.step_work());
    if (!point.step() || (point.is_feasible() && is_enough(point.y(), point.gap()))) break;
  }
  return point.y();
}

#define SGDCERT_INSTANTIATE_MAXIMISE(Real)                                                               \
  template std::vector<Real> maximise(const SemidefiniteProgram<Real>&, std::vector<Real>,               \
                                      const std::function<bool(const std::vector<Real>&, const Real&)>&, \
                                      Budget&);
SGDCERT_INSTANTIATE_MAXIMISE(double)
SGDCERT_INSTANTIATE_MAXIMISE(BigFloat)

}  // namespace sgdcert::linalg
