#pragma once

#include <algorithm>
#include <vector>

#include "numeric/single_lane.hpp"

namespace sgdcert::linalg {

template <class Real>
using Vector = std::vector<Real>;

/// Rows that lie `stride` entries apart.
template <class Entry>
struct View {
  Entry* first;
  std::size_t stride;

  Entry* operator[](std::size_t row) const { return first + row * stride; }
  View from(std::size_t row, std::size_t column) const { return {first + row * stride + column, stride}; }
  operator View<const Entry>() const { return {first, stride}; }
};

/// Stored by rows, each padded for the kernels. The padding is never read as data.
template <class Real>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows),
        columns_(columns),
        stride_(is_big<Real> ? columns : padded_length(columns)),
        entries_(rows * stride_) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t stride() const { return stride_; }
  Real* operator[](std::size_t row) { return entries_.data() + row * stride_; }
  const Real* operator[](std::size_t row) const { return entries_.data() + row * stride_; }
  Real& operator()(std::size_t i, std::size_t j) { return (*this)[i][j]; }
  const Real& operator()(std::size_t i, std::size_t j) const { return (*this)[i][j]; }
  View<Real> view() { return {entries_.data(), stride_}; }
  void clear() { std::ranges::fill(entries_, Real{}); }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t stride_ = 0;
  std::vector<Real> entries_;
};

/// The place of entry (a, b), a <= b, when a symmetric matrix is packed. A leading block comes first.
constexpr std::size_t packed(std::size_t a, std::size_t b) {
  return a <= b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b;
}
constexpr std::size_t packed_size(std::size_t n) { return n * (n + 1) / 2; }

}  // namespace sgdcert::linalg
