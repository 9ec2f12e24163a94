// Any run on a spectrum: each mode carries a bracket around the second moment of (x, 1, v, running sum).

#include <deque>
#include "moments/spectrum/mode_kernel.hpp"
#include "moments/spectrum/spectrum_walks.hpp"
#include "moments/walk/bracket.hpp"
#include "moments/walk/constant_stretch.hpp"
#include "moments/walk/transition.hpp"
#include "numeric/parallel.hpp"

namespace sgdcert::moments {
namespace {

template <class Real>
class ModeWalk : public Walk {
 public:
  ModeWalk(const Spectrum& spectrum, const Task& task)
      : level_(task.level),
        wants_moments_(task.wants_moments),
        slots_{{1, task.method()}},
        modes_(spectrum.size()),
        coupled_(spectrum.gaussian_design().has_value()),
        momentum_(to_ball<Real>(task.momentum)),
        per_sample_(to_ball<Real>(Rational(1, task.sgd.batch))),
        state_(padded_length(modes_) * slots_.count()) {
    const Ball<Real> labels = to_ball<Real>(spectrum.gaussian_design().value_or(0));
    for (std::size_t i = 0; i < modes_; ++i) {
      const Ball<Real> h = column_entry<Real>(spectrum.eigenvalues(), i, level_);
      const Ball<Real> noise = coupled_ ? labels : column_entry<Real>(spectrum.noise(), i, level_);
      add_mode(h, noise.is_zero() ? noise : per_sample_ * (coupled_ ? h * noise : noise),
               column_entry<Real>(spectrum.start(), i, level_));
    }
    if (!(eigenvalue_error_ < 0x1p-20))
      throw NeedsPrecision("an eigenvalue is too small for doubles to hold");
    scale_noise();
    rescale();
  }

  void step(Sampler& rates, const Integer& first, std::size_t count) override {
    std::vector<ModeStep<Real>> steps;
    steps.reserve(count);
    double largest_rate = 0;
    double largest_weight = 0;
    // Neighbouring rates share their margins, which are those of a slightly larger and less certain rate.
    std::deque<MarginWeights> margins;
    Ball<double> covered{-1};
    for (const Ball<Real>& rate : sample_rates<Real>(rates, level_, first, count)) {
      const double size = rate.size();
      if (!(size <= covered.centre && size >= 0.8 * covered.centre && rate.radius <= covered.radius)) {
        covered = {1.1 * size, 1.25 * rate.radius};
        for (const Each<double>& row : margins.emplace_back(margin_weights(covered)).of.values) {
          largest_weight = std::max(largest_weight, row[Block::gradient]);
        }
      }
      steps.push_back({rate.centre, &margins.back()});
      largest_rate = std::max(largest_rate, size);
    }
    const double gain = (1 + largest_rate) * (1 + trace_);
    // The second term is for the margin itself: the weight magnifies an underflow of the gradient's size.
    const double floor = least_square * (gain * gain + 0x1p-60 * largest_weight);
    for (std::span<const ModeStep<Real>> left = steps; !left.empty();) {
      const auto part = left.first(std::min(left.size(), chunk_));
      if (try_steps(part, floor)) left = left.subspan(part.size());
    }
  }

  void hold(const Interval& rate, std::span<const Integer> counts,
            const std::function<void()>& visit) override {
    const std::size_t at_once = std::max<std::size_t>(1, 2'000'000 / (modes_ * slots_.layout.entries()));
    Integer done = 0;
    for (std::size_t first = 0; first < counts.size(); first += at_once) {
      std::vector<Integer> part;
      for (const Integer& count : counts.subspan(first, std::min(at_once, counts.size() - first))) {
        part.emplace_back(count - done);
      }
      hold_part(to_ball<Real>(rate), part, visit);
      done += part.back();
    }
  }

  Report report(const Integer& steps) const override {
    const std::size_t a = slots_.layout.reported(steps > 0);
    const Interval scale = report_scale(slots_.layout, exponent_, steps);
    std::array<FormSums<Real>, 3> sums;
    double drift = 0;
    Report report;
    for (std::size_t i = 0; i < modes_; ++i) {
      const Bracket<Real> z = bracket(i);
      sums[0].add({Real(1)}, z, a, a);
      sums[1].add(eigenvalues_[i], z, a, a);
      sums[2].add(eigenvalues_[i] * eigenvalues_[i], z, a, a);
      drift = std::max(drift, z.width(z.layout.one()));
      if (!wants_moments_) continue;
      const Interval mean = to_interval(z.entry(a, z.layout.one()));
      report.moments.mean.push_back(mean * scale);
      report.moments.variance.push_back(max(to_interval(z.entry(a, a)) - square(mean), {}) * square(scale));
    }
    report.error =
        to_expected_error({sums[0].split(drift, square(scale)), sums[1].split(drift, square(scale)),
                           sums[2].split(drift, square(scale))});
    return report;
  }

 private:
  static constexpr std::size_t longest_chunk = 4096;

  Bracket<Real> bracket(std::size_t mode) const {
    return {slots_.layout, &state_[slots_.place(mode, ModeSlots::lower)],
            &state_[slots_.place(mode, slots_.upper())], widest_vector};
  }

  void add_mode(const Ball<Real>& h, const Ball<Real>& noise, const Ball<Real>& start) {
    const std::size_t i = eigenvalues_.size();
    eigenvalues_.push_back(h);
    noise_.push_back(noise);
    state_[slots_.place(i, ModeSlots::eigenvalue)] = h.centre;
    eigenvalue_error_ = std::max(eigenvalue_error_, h.radius / size_of(h.centre));
    largest_eigenvalue_ = std::max(largest_eigenvalue_, h.size());
    trace_ += h.size();
    // Scaling up stops before the noise could overflow.
    if (!noise.is_zero()) least_exponent_ = std::max(least_exponent_, std::ilogb(noise.size()) / 2 - 100L);
    std::vector<Ball<Real>> entries(slots_.layout.entries());
    entries[packed(0, 0)] = start * start;
    entries[packed(0, 1)] = start;
    entries[packed(1, 1)] = {Real(1)};
    bracket(i).assign(entries);
  }

  // The errors of a step, with w the sizes of the old blocks and of the gradient:
  //   the gradient h x        off by u, and by the relative error of h
  //   a new block a           W_a = sum of S_ab w_b and d_a = sum of E_ab w_b, by `bound_column`
  //   its margin              n (d_a^2 / t + t W_a^2), by bracket.hpp, for any t > 0
  //   by Cauchy-Schwarz       at most n m times the sum of (E_ab^2 / t + t S_ab^2) w_b^2, over its m terms
  //   the noise B B^T sigma   two roundings, or u on each side: a gradient of size sqrt(sigma), on its own
  //   an underflow in B B^T   sigma times a least double, which `padded` adds to the gradient's weight
  // This t suits x, whose errors are the slowest to fade.
  MarginWeights margin_weights(const Ball<double>& rate_size) const {
    const Layout& layout = slots_.layout;
    const double u = unit<Real>();
    const double n = second_order * static_cast<double>(layout.size());
    Weights<Ball<double>> sizes = sizes_of(weights_of(momentum_, Ball<Real>()));
    sizes[Weight::descent] = rate_size;
    Each<Each<Ball<double>>> columns{};
    constexpr std::array inputs{Block::x, Block::velocity, Block::sum, Block::gradient};
    for (const Block from : inputs) columns[from] = layout.method.bound_column(from, sizes, u);
    for (Ball<double>& each : columns[Block::gradient].values)
      each.radius += (u + eigenvalue_error_) * each.centre;
    const auto [size, error] = columns[Block::gradient][Block::x];
    const double t = std::max({2 * u, eigenvalue_error_ / 1024,
                               std::min(error * largest_eigenvalue_, size == 0 ? 0 : error / size) / 8});
    MarginWeights weights{.constant = n * (u * (u / t) + t)};
    for (const Block to : layout.blocks()) {
      const auto terms =
          std::ranges::count_if(inputs, [&](Block from) { return layout.method.reaches(from, to); });
      for (const Block from : inputs) {
        const auto [s, e] = columns[from][to];
        weights.of[to][from] = padded(n * static_cast<double>(terms) * (e * (e / t) + t * s * s));
      }
    }
    return weights;
  }

  /// Undoes the steps and shortens the chunk if they left the range in which no digit is lost.
  bool try_steps(std::span<const ModeStep<Real>> steps, double floor) {
    std::vector<Real> saved = steps.size() > 1 ? state_ : std::vector<Real>();
    const double coupling_error =
        second_order * ((static_cast<double>(modes_) + 16) * unit<Real>() + 2 * eigenvalue_error_);
    const ModeRun<Real> whole{slots_.layout,    state_.data(), modes_,
                              momentum_.centre, coupled_,      per_sample_.centre,
                              coupling_error,   floor,         steps};
    run_in_tiles(whole);
    const double size = largest();
    const bool in_range = size < 0x1p600 && (size > 0x1p-400 || exponent_ <= least_exponent_);
    if (!in_range && steps.size() > 1) {
      state_ = std::move(saved);
      chunk_ = (steps.size() + 3) / 4;
      return false;
    }
    if (size > 0x1p-200 && size < 0x1p300) chunk_ = std::min(longest_chunk, 2 * chunk_);
    rescale();
    return true;
  }

  /// Independent modes go a cache-sized tile at a time.
  void run_in_tiles(const ModeRun<Real>& whole) const {
    const std::size_t tile = coupled_ ? modes_ : is_big<Real> ? 8 : 64;
    const double work = 60 * level_.flop() * static_cast<double>(modes_ * whole.steps.size());
    for_each_part((modes_ + tile - 1) / tile, work, [&](std::size_t index) {
      ModeRun<Real> run = whole;
      run.state += slots_.place(index * tile, 0);
      run.modes = std::min(tile, modes_ - index * tile);
      step_modes(run);
    });
  }

  double largest() const {
    double most = 0;
    for (std::size_t i = 0; i < modes_; ++i) most = std::max(most, bracket(i).largest());
    return most;
  }

  void rescale() {
    const double size = largest();
    if (!std::isfinite(size)) throw NeedsPrecision("one step leaves the range of doubles");
    const long shift = shift_for(size, exponent_, least_exponent_);
    for (std::size_t i = 0; i < modes_; ++i) bracket(i).rescale(shift);
    exponent_ += shift;
    if (shift != 0) scale_noise();
  }

  /// What underflows here is covered by the floor of each step.
  void scale_noise() {
    for (std::size_t i = 0; i < modes_; ++i) {
      const Real radius = Real(second_order * (noise_[i].radius + 2 * unit<Real>() * noise_[i].size()));
      state_[slots_.place(i, ModeSlots::least_noise)] = scaled(noise_[i].centre - radius, -2 * exponent_);
      state_[slots_.place(i, ModeSlots::largest_noise)] = scaled(noise_[i].centre + radius, -2 * exponent_);
    }
  }

  /// Modes are held in groups that are coupled to no others.
  std::size_t group_size() const { return coupled_ ? modes_ : 1; }

  /// The constants are all 1, so the group's first feeds all the additive noise.
  StepMap<Real> step_map(const Ball<Real>& rate, std::size_t group, long exponent) const {
    const std::size_t entries = slots_.layout.entries();
    const std::size_t count = group_size();
    StepMap<Real> map{{count * entries, count * entries}, {}, exponent};
    BallMatrix<Real> hessian(1, 1);
    for (std::size_t i = 0; i < count; ++i) {
      const Ball<Real>& h = eigenvalues_[group * count + i];
      Transition<Real> transition(slots_.layout, weights_of(momentum_, rate), map.matrix, i * entries);
      hessian.set(0, 0, h);
      transition.add_mean_step(hessian);
      transition.add_noise(packed(1, 1), 0, 0, scaled(noise_[group * count + i], -2 * exponent));
      for (std::size_t j = 0; coupled_ && j < count; ++j) {
        transition.add_noise(j * entries, 0, 0, per_sample_ * h * (i == j ? h + h : eigenvalues_[j]));
      }
      transition.list_kept(map.kept);
    }
    return map;
  }

  std::vector<Ball<Real>> entries_of(std::size_t group) const {
    std::vector<Ball<Real>> all;
    for (std::size_t i = 0; i < group_size(); ++i) {
      std::ranges::copy(bracket(group * group_size() + i).entries(), std::back_inserter(all));
    }
    return all;
  }

  /// For each group, after each number of steps.
  std::vector<std::vector<StretchEnd<Real>>> hold_groups(const Ball<Real>& rate,
                                                         std::span<const Integer> counts) const {
    std::vector<std::vector<StretchEnd<Real>>> results(modes_ / group_size());
    const double work = coupled_ ? 0 : 1e5 * static_cast<double>(modes_);
    for_each_part(results.size(), work, [&](std::size_t g) {
      results[g] =
          hold_whole(step_map(rate, g, exponent_), entries_of(g), counts, coupled_ ? on_squaring : nullptr);
    });
    bool sunk = false;
    for (std::size_t point = 0; point < counts.size() && !sunk; ++point) {
      sunk = std::ranges::all_of(results,
                                 [&](const auto& held) { return has_sunk(held[point], slots_.layout); });
    }
    const long noise_exponent = least_exponent_ == lowest_exponent ? 0 : least_exponent_ + 100;
    for_each_part(sunk ? results.size() : 0, sunk ? work : 0, [&](std::size_t g) {
      auto sharper =
          hold_by_parts(step_map(rate, g, noise_exponent), slots_.layout, entries_of(g), exponent_, counts);
      if (!sharper.empty()) results[g] = std::move(sharper);
    });
    return results;
  }

  void hold_part(const Ball<Real>& rate, std::span<const Integer> counts,
                 const std::function<void()>& visit) {
    const std::size_t entries = slots_.layout.entries();
    const auto results = hold_groups(rate, counts);
    for (std::size_t point = 0; point < counts.size(); ++point) {
      exponent_ = least_exponent_;
      for (const auto& result : results) exponent_ = std::max(exponent_, result[point].exponent());
      for (std::size_t i = 0; i < modes_; ++i) {
        const auto& [z, base] = results[i / group_size()][point];
        const auto from = z.entries.begin() + static_cast<std::ptrdiff_t>(i % group_size() * entries);
        bracket(i).assign({{from, from + static_cast<std::ptrdiff_t>(entries)}, z.exponent},
                          exponent_ - base);
      }
      visit();
    }
    scale_noise();
    rescale();
  }

  Level level_;
  bool wants_moments_;
  ModeSlots slots_;
  std::size_t modes_;
  bool coupled_;
  Ball<Real> momentum_;
  Ball<Real> per_sample_;
  std::vector<Ball<Real>> eigenvalues_;
  std::vector<Ball<Real>> noise_;    ///< The additive part, for one batch.
  mutable std::vector<Real> state_;  ///< Mutable only because a Bracket is a view that can write.
  double eigenvalue_error_ = 0;

  double largest_eigenvalue_ = 0;
  double trace_ = 0;
  long exponent_ = 0;
  long least_exponent_ = lowest_exponent;
  std::size_t chunk_ = longest_chunk;
};

}  // namespace

std::unique_ptr<Walk> start_mode_walk(const Spectrum& spectrum, const Task& task) {
  return with_real(task.level.bits, [&]<class Real>(const Real&) -> std::unique_ptr<Walk> {
    return std::make_unique<ModeWalk<Real>>(spectrum, task);
  });
}

}  // namespace sgdcert::moments
