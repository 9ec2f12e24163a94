#pragma once

// The one description of what an optimizer does in a step. Every walk, error bound and simulation runs it.

#include <algorithm>
#include <array>
#include <initializer_list>

#include <bit>
#include <span>
#include "linalg/ball_matrix.hpp"
#include "sgdcert/moments/moments.hpp"

namespace sgdcert::moments {

using namespace linalg;

/// The ways in which a run can differ from plain SGD.
enum class Feature { momentum, average, count };

/// The vectors that a method keeps, in their order. The gradient is taken at x, and is not kept.
enum class Block { x, velocity, sum, gradient };
inline constexpr std::size_t block_count = 3;

enum class Weight { one, momentum, descent };  ///< The last is minus the rate.

/// Values for each Block or Weight.
template <class Value, class Key = Block, std::size_t count = block_count + 1>
struct Each {
  constexpr Value& operator[](Key key) { return values[static_cast<std::size_t>(key)]; }
  constexpr const Value& operator[](Key key) const { return values[static_cast<std::size_t>(key)]; }
  Value values[count];
};
template <class Value>
using Weights = Each<Value, Weight, 3>;

/// target = keep target + gain source.
struct Update {
  Block target;
  Weight keep;
  Weight gain;
  Block source;
};

class Method {
 public:
  constexpr explicit Method(unsigned feature_bits = 0) : bits_(feature_bits) {
    using enum Block;
    if (has(Feature::momentum)) updates_[count_++] = {velocity, Weight::momentum, Weight::one, gradient};
    updates_[count_++] = {x, Weight::one, Weight::descent, has(Feature::momentum) ? velocity : gradient};
    if (has(Feature::average)) updates_[count_++] = {sum, Weight::one, Weight::one, x};
    for (const Update& update : updates()) reached_from_[update.target] |= reached_from_[update.source];
  }
  explicit Method(const Sgd& sgd) : Method(feature_bits_of(sgd)) {}

  constexpr unsigned feature_bits() const { return bits_; }
  constexpr bool has(Feature feature) const { return (bits_ & bit(feature)) != 0; }
  /// How each route and theorem states what it supports, so that a new feature is unsupported everywhere.
  constexpr bool uses_only(std::initializer_list<Feature> supported) const {
    unsigned rest = bits_;
    for (const Feature feature : supported) rest &= ~bit(feature);
    return rest == 0;
  }
  constexpr bool is_plain() const { return uses_only({}); }

  /// For a message, if it is not plain.
  const char* first_feature() const {
    return std::array{"momentum", "averaging"}.at(std::countr_zero(bits_));
  }

  constexpr bool keeps(Block block) const {
    return std::ranges::count(updates(), block, &Update::target) > 0;
  }

  /// A step is these in turn. Together they are z' = A z + B g.
  constexpr std::span<const Update> updates() const { return {updates_.data(), count_}; }

  /// Whether the old value of one block can move the new value of another.
  constexpr bool reaches(Block from, Block to) const {
    return (reached_from_[to] >> static_cast<unsigned>(from) & 1) != 0;
  }

  /// A column of A, or B for the gradient: what a unit in one block leads to. Entries that no update reaches
  /// or scales stay exact.
  template <class Real>
  Each<Ball<Real>> column(Block from, const Weights<Ball<Real>>& weights) const {
    Each<Ball<Real>> z{};
    z[from] = {Real(1)};
    const auto times = [&](Weight weight, const Ball<Real>& x) {
      const bool is_unit = x.radius == 0 && x.centre == Real(1);
      return weight == Weight::one || x.is_zero() ? x : is_unit ? weights[weight] : weights[weight] * x;
    };
    for (const auto [target, keep, gain, source] : updates()) {
      const Ball<Real> kept = times(keep, z[target]);
      const Ball<Real> gained = times(gain, z[source]);
      z[target] = kept.is_zero() ? gained : gained.is_zero() ? kept : kept + gained;
    }
    return z;
  }

  /// The sizes W of the new blocks (as `centre`) and their errors d (as `radius`), that an exact block of
  /// size 1 leads to with roundoff u. The rules are linear, so a size w and an error e give W w and W e + d
  /// w.
  ///   a term w y, unless w is one   W = |w| W_y          d = |w| d_y + (radius of w + u |w|) W_y
  ///   a sum of two terms            W = W_1 + W_2        d = d_1 + d_2 + u W
  ///   adding noise and a margin                          d + u W, on each side of a second moment
  /// The weights' sizes include their radii. Terms in u^2 are left to `second_order`.
  Each<Ball<double>> bound_column(Block from, const Weights<Ball<double>>& sizes, double u) const {
    Each<Ball<double>> z{};
    z[from] = {1};
    const auto term = [&](Weight weight, const Ball<double>& y) {
      const auto [size, radius] = sizes[weight];
      return weight == Weight::one
                 ? y
                 : Ball<double>{size * y.centre, size * y.radius + (radius + u * size) * y.centre};
    };
    for (const auto [target, keep, gain, source] : updates()) {
      const Ball<double> a = term(keep, z[target]);
      const Ball<double> b = term(gain, z[source]);
      z[target] = {a.centre + b.centre, a.radius + b.radius + u * (a.centre + b.centre)};
    }
    for (Ball<double>& each : z.values) each.radius += u * each.centre;
    return z;
  }

 private:
  static constexpr unsigned bit(Feature feature) { return 1U << static_cast<unsigned>(feature); }

  static unsigned feature_bits_of(const Sgd& sgd) {
    // A new member of Sgd stops this from compiling, until it is given a feature.
    const auto& [rate, batch, momentum, average, refine] = sgd;
    return (momentum == Formula() ? 0 : bit(Feature::momentum)) | (average ? bit(Feature::average) : 0);
  }

  unsigned bits_;
  Each<unsigned> reached_from_{{1, 2, 4, 8}};
  std::array<Update, 3> updates_{};
  std::size_t count_ = 0;
};

template <class Real>
Weights<Ball<Real>> weights_of(const Ball<Real>& momentum, const Ball<Real>& rate) {
  return {{{Real(1)}, momentum, -rate}};
}

/// For `Method::bound_column`.
template <class Real>
Weights<Ball<double>> sizes_of(const Weights<Ball<Real>>& weights) {
  Weights<Ball<double>> sizes;
  std::ranges::transform(weights.values, sizes.values, [](const Ball<Real>& x) {
    return Ball<double>{x.size(), x.radius};
  });
  return sizes;
}

/// The coordinates of z = (x - x*, 1, the other blocks that are kept), whose second moment is Z = E z z^T. A
/// mode of a spectrum has one of its own, with dimension 1.
struct Layout {
  constexpr Layout(std::size_t length, const Method& its_method) : dimension(length), method(its_method) {
    for (const Block block : {Block::x, Block::velocity, Block::sum}) {
      if (!method.keeps(block)) continue;
      first[block] = count_ * dimension + (count_ > 0 ? 1 : 0);
      blocks_[count_++] = block;
    }
  }

  constexpr std::span<const Block> blocks() const { return {blocks_.data(), count_}; }
  constexpr std::size_t one() const { return dimension; }
  constexpr std::size_t size() const { return count_ * dimension + 1; }
  constexpr std::size_t entries() const { return packed_size(size()); }
  /// The first coordinate of the block that a run reports on.
  constexpr std::size_t reported(bool started) const {
    return started && method.keeps(Block::sum) ? first[Block::sum] : 0;
  }

  std::size_t dimension;
  Method method;
  Each<std::size_t> first{};  ///< The first coordinate of each block that is kept.

 private:
  std::array<Block, block_count> blocks_{};
  std::size_t count_ = 0;
};

}  // namespace sgdcert::moments
