#include "analysis/oracle/least_spread.hpp"

#include <random>

#include "moments/method.hpp"
#include "problem/data/rows_in_doubles.hpp"
#include "sgdcert/recurrence/sampler.hpp"

namespace sgdcert::analysis {
namespace {

/// Draws the rows and labels of a least-squares problem.
class Samples {
 public:
  explicit Samples(const Problem& problem) {
    if (const auto* data = std::get_if<DataSet>(&problem.source)) {
      const RowsInDoubles all = rows_in_doubles(*data);
      rows_ = all.centre.transpose();
      labels_ = all.labels;
      ridge = Interval(data->model().ridge).midpoint().to_double();
      start.resize(rows_.rows());
      std::ranges::transform(data->model().start, start.begin(),
                             [](const Rational& x) { return Interval(x).midpoint().to_double(); });
    } else {
      const auto& modes = std::get<Spectrum>(problem.source);
      const auto size = static_cast<long>(modes.size());
      scales_ = Eigen::Map<const Eigen::VectorXd>(modes.eigenvalues().nearest().data(), size).cwiseSqrt();
      start = Eigen::Map<const Eigen::VectorXd>(modes.start().nearest().data(), size);
      label_scale_ = sqrt(Interval(modes.gaussian_design().value())).midpoint().to_double();
    }
  }

  double draw(Eigen::VectorXd& row) {
    if (scales_.size() > 0) {
      row = scales_.unaryExpr([&](double scale) { return scale * normal_(random_); });
      return label_scale_ * normal_(random_);
    }
    const long chosen = std::uniform_int_distribution<long>(0, rows_.cols() - 1)(random_);
    row = rows_.col(chosen);
    return labels_[chosen];
  }

  Eigen::VectorXd start;
  double ridge = 0;

 private:
  Eigen::MatrixXd rows_;
  Eigen::VectorXd labels_;
  Eigen::VectorXd scales_;
  double label_scale_ = 0;
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
};

}  // namespace

std::optional<Eigen::MatrixXd> reference_runs(const Problem& problem, const Run& run, long most,
                                              Budget& budget) {
  using namespace moments;
  const Method method(run.sgd());
  Samples samples(problem);
  const auto size = static_cast<double>(samples.start.size());
  const double per_entry = std::holds_alternative<DataSet>(problem.source) ? 1 : 20;
  const double cost = 100 + run.steps.get_d() * (run.batch.get_d() * (20 + per_entry * size) + 2 * size);
  const auto runs = static_cast<long>(std::min(static_cast<double>(most), budget.search_left() / cost));
  if (runs < 100) return {};
  budget.spend_stepping(cost * static_cast<double>(runs));

  std::vector<double> rates(run.steps.get_ui());
  std::vector<double> radii(rates.size());
  Sampler(run.sgd().rate, 53, budget.options()).fill(0, rates, radii);
  const double momentum = Sampler(run.momentum, 53).at(0).midpoint().to_double();
  const long batch = run.batch.get_si();
  Eigen::MatrixXd results(runs, samples.start.size());
  Eigen::VectorXd row;
  for (long i = 0; i < runs; ++i) {
    Each<Eigen::VectorXd> z;
    std::ranges::fill(z.values, Eigen::VectorXd::Zero(samples.start.size()));
    z[Block::x] = samples.start;
    for (const double rate : rates) {
      z[Block::gradient] = samples.ridge * z[Block::x];
      for (long sample = 0; sample < batch; ++sample) {
        const double label = samples.draw(row);
        z[Block::gradient] += (row.dot(z[Block::x]) - label) / static_cast<double>(batch) * row;
      }
      const Weights<double> weights{{1, momentum, -rate}};
      for (const auto& [target, keep, gain, source] : method.updates())
        z[target] = weights[keep] * z[target] + weights[gain] * z[source];
    }
    results.row(i) =
        method.keeps(Block::sum) ? Eigen::VectorXd(z[Block::sum] / run.steps.get_d()) : z[Block::x];
  }
  return results;
}

}  // namespace sgdcert::analysis
