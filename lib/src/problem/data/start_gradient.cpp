#include "problem/data/start_gradient.hpp"

#include "problem/data/objective.hpp"
#include "sgdcert/numeric/environment.hpp"

namespace sgdcert {

StartGradient start_gradient(const DataSet& data) {
  const FloatEnvironment environment;
  const problem::Design<double> design(data);
  const problem::DesignNorms<double> norms(design);
  if (!norms.longest.is_finite()) return {Interval::undefined(), Interval::undefined()};
  const Model& model = data.model();
  const auto at_start = problem::evaluate<double>(design, norms, {model.start.begin(), model.start.end()},
                                                  problem::Trust::proof);
  StartGradient result{{}, square(Interval(at_start.sample_gradient))};
  for (std::size_t i = 0; i < data.dimension(); ++i) {
    result.squared_mean += square(Interval(at_start.gradient[i]));
    // The ridge's part is the same for every sample.
    result.variance -= square(Interval(at_start.gradient[i]) - model.ridge * model.start[i]);
  }
  return result;
}

}  // namespace sgdcert
