#include "claims/free_constants/instances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>

#include "sgdcert/numeric/decimal.hpp"

namespace sgdcert::free_constants {
namespace {

/// A box is not split below this share of each range.
const Rational& finest_share() {
  static const Rational share(1, 1 << 30);
  return share;
}

constexpr double share_of_a_box = 0.03;
constexpr std::size_t most_enclosing_boxes = 400;
/// An enclosure over a range is refined until it overshoots by less than this share of its width.
constexpr double overshoot = 1e-3;

/// Splits the side that is the largest share of its whole range.
std::optional<std::array<Box, 2>> halves(const Box& box, const Box& whole) {
  std::optional<std::size_t> side;
  Rational largest = finest_share();
  for (std::size_t i = 0; i < box.size(); ++i) {
    const Rational width = box[i].second.second - box[i].second.first;
    if (width <= 0) continue;
    const Rational share = width / (whole[i].second.second - whole[i].second.first);
    if (share <= largest) continue;
    largest = share;
    side = i;
  }
  if (!side) return {};
  std::array<Box, 2> result{box, box};
  const auto& [lo, hi] = box[*side].second;
  result[0][*side].second.second = result[1][*side].second.first = (lo + hi) / 2;
  return result;
}

std::string box_text(const Box& box) {
  std::string text;
  for (const auto& [constant, ends] : box) {
    text += fmt::format("{}{} in {}", text.empty() ? "" : ", ", constant.name(),
                        to_text(hull(Interval(ends.first), Interval(ends.second))));
  }
  return text;
}

std::string method_text(std::size_t boxes) {
  return fmt::format("intervals, on {} {} of constants", boxes, boxes == 1 ? "box" : "boxes");
}

/// Keeps a cover of the region by boxes with their values, and refines those that stick out.
class Cover {
 public:
  Cover(const Box& whole, const Region& region, Instances& instances)
      : whole_(whole), region_(region), instances_(instances) {
    for (const Point& point : region.samples(4)) reach(point);
    add(whole);
  }

  /// False if no box is worth splitting.
  bool refine(int digits) {
    const auto worst =
        std::ranges::max_element(pieces_, {}, [&](const Piece& piece) { return excess(piece); });
    if (worst == pieces_.end() || excess(*worst) <= tolerance(digits)) return false;
    const auto parts = halves(worst->box, whole_);
    if (!parts) return false;
    pieces_.erase(worst);
    for (const Box& part : *parts) add(part);
    return true;
  }

  std::size_t size() const { return pieces_.size(); }

  Finding result(int digits) const {
    Finding finding{.verdict = Verdict::proved, .method = method_text(pieces_.size())};
    finding.exact = pieces_.at(0).finding.exact;
    for (const auto& [box, own] : pieces_) {
      if (!own.value) throw Undecided(fmt::format("for {}: {}", box_text(box), own.reason));
      if (own.exact != finding.exact) finding.exact.reset();
      if (!finding.value || (!own.value->is_finite() && own.value->lo() == finding.value->lo() &&
                             own.value->hi() == finding.value->hi())) {
        finding.value = own.value;
      } else if (own.value->is_finite() && finding.value->is_finite()) {
        finding.value = hull(*finding.value, *own.value);
      } else {
        throw Undecided("the value is infinite for some of the constants only");
      }
    }
    finding.wide = !finding.exact && finding.value->is_finite() && !finding.value->has_digits(digits);
    if (finding.wide) {
      finding.notes.push_back(fmt::format("this holds the {}value for every choice of the constants",
                                          instances_.reads_family() ? "largest " : ""));
    }
    return finding;
  }

 private:
  struct Piece {
    Box box;
    Finding finding;
  };

  void add(const Box& box) {
    const Solution member = region_.member(box);
    if (member.kind == Solution::Kind::none) return;
    if (!member.point.empty()) reach(member.point);
    pieces_.push_back({box, instances_.on(box, share_of_a_box)});
  }

  void reach(const Point& point) {
    const auto value = instances_.at(point, share_of_a_box).value;
    if (value && value->is_finite()) reached_ = hull(reached_.value_or(*value), *value);
    if (instances_.asks_for_index() && reached_ && !reached_->is_point()) {
      throw Undecided("the index is not the same for all constants; state a bound on it with 'prove'");
    }
  }

  /// How far the piece's enclosure goes beyond the values that were seen.
  BigFloat excess(const Piece& piece) const {
    const auto& value = piece.finding.value;
    if (!value) return Interval::infinity().hi();
    if (!reached_ || !value->is_finite()) return 0;
    return std::max(value->hi() - reached_->hi(), reached_->lo() - value->lo());
  }

  BigFloat tolerance(int digits) const {
    if (!reached_) return 0;
    return std::max(reached_->width() * BigFloat(overshoot),
                    reached_->magnitude() * BigFloat(std::pow(10.0, -digits - 1)));
  }

  const Box& whole_;
  const Region& region_;
  Instances& instances_;
  std::vector<Piece> pieces_;
  std::optional<Interval> reached_;
};

}  // namespace

Finding prove_by_subdivision(const Box& whole, const Region& region, Instances& instances, Budget& budget) {
  std::deque<Box> pending{whole};
  std::size_t proved = 0;
  for (; !pending.empty(); pending.pop_front()) {
    const Box& box = pending.front();
    const Solution member = region.member(box);
    if (member.kind == Solution::Kind::none) continue;
    const Finding finding = instances.on(box, share_of_a_box);
    if (finding.verdict == Verdict::proved) {
      ++proved;
      continue;
    }
    if ((!member.point.empty() && instances.refutes(member.point)) || instances.error()) return {};
    const auto parts = halves(box, whole);
    if (!parts || budget.spare() <= 0) {
      throw Undecided(fmt::format("subdivision {} at {}{}{}", parts ? "ran out of budget" : "stopped",
                                  box_text(box), finding.reason.empty() ? "" : ": ", finding.reason));
    }
    pending.insert(pending.end(), parts->begin(), parts->end());
  }
  return {.verdict = Verdict::proved, .method = method_text(proved)};
}

Finding enclose_by_subdivision(const Box& whole, const Region& region, Instances& instances, Budget& budget) {
  const int digits = budget.options().digits;
  Cover cover(whole, region, instances);
  while (!instances.error() && budget.spare() > 0 &&
         cover.size() < most_enclosing_boxes * budget.options().effort) {
    if (!cover.refine(digits)) break;
  }
  return instances.error() ? Finding{} : cover.result(digits);
}

}  // namespace sgdcert::free_constants
