#include "recurrence/engine/engine.hpp"

#include <cmath>

#include "recurrence/engine/trajectory.hpp"

namespace sgdcert {

Engine::Engine(long bits, Budget& budget) : bits_(bits), budget_(budget) { work_tally = {}; }

Engine::~Engine() = default;

Trajectory& Engine::trajectory(const Sequence& recurrence) {
  if (const auto known = trajectories_.find(recurrence); known != trajectories_.end()) return *known->second;
  auto made = Trajectory::make(recurrence, *this);
  return *(trajectories_[recurrence] = std::move(made));
}

double Engine::operation_work() const {
  return in_doubles() ? 25 : 250 + 60 * std::pow(static_cast<double>(bits_) / 128, 1.6);
}

double Engine::take_model_work(double operations) const {
  if (!in_mpfr()) return (in_doubles() ? 1500 : 8000) * operations;
  const auto products = static_cast<double>(std::exchange(work_tally.big_products, 0));
  return (products + 3 * operations * static_cast<double>(max_degree<BigFloat>())) *
         (70 + 8 * std::pow(static_cast<double>(bits_) / 128, 1.6));
}

}  // namespace sgdcert
