#pragma once

// Symmetric matrices whose entries are linear in unknowns, and a search for rational values that make them
// all semidefinite.

#include "certificate/search/algebra.hpp"

namespace sgdcert::certificate {

/// weight (vector . basis)^2.
struct WeightedSquare {
  Rational weight;
  std::vector<Rational> vector;
};

class GramMatrices {
 public:
  explicit GramMatrices(Budget& budget) : budget_(&budget) {}

  /// Each returns the number of what it adds.
  std::size_t add_block(std::size_t size);
  std::size_t add_free_entry();
  std::size_t entry_of(std::size_t block, std::size_t row, std::size_t column) const;
  std::size_t entry_count() const { return entries_.size(); }

  /// Requires that a linear polynomial, whose atoms are entries, is zero. False if that is impossible.
  bool impose(const Poly& equation);
  /// Gives every entry a value. If `sparse`, as many blocks of size 1 as possible become zero.
  bool solve(bool sparse);

  Rational value(std::size_t entry) const { return entries_[entry].rational().value(); }
  /// By an exact factorization. Empty if the block is not semidefinite.
  std::optional<std::vector<WeightedSquare>> squares_of(std::size_t block) const;

 private:
  struct Block {
    std::size_t first;
    std::size_t size;
    /// The others depend on these through the kernel that has been imposed.
    std::vector<std::size_t> rows;
  };
  using Point = std::map<AtomId, Rational>;
  using Square = std::vector<std::vector<Rational>>;

  std::vector<AtomId> unknowns() const;
  bool impose_kernel(std::size_t block, std::size_t row,
                     const std::vector<std::pair<std::size_t, Rational>>& others);
  bool drop_empty_rows();
  /// The point with the largest least eigenvalue, and that eigenvalue.
  template <class Real>
  std::pair<Point, double> most_definite(double accuracy) const;
  bool recover_kernels(const Point& point, double accuracy);
  bool round(const Point& point, bool sparse);
  void move_to_vertex(Point point);
  Square block_at(std::size_t block, const std::vector<std::size_t>& rows, const Point& point) const;

  Budget* budget_;
  std::vector<Poly> entries_;  ///< In the unknowns that are left.
  std::vector<Block> blocks_;
};

}  // namespace sgdcert::certificate
