#pragma once

// Eigen's allocator depends on the compiler's flags, so no matrix that the library makes may reach a caller.

#include <Eigen/Core>

#include "sgdcert/problem/data_set.hpp"

namespace sgdcert {

/// As `DataSet::in_intervals`: each entry lies within its radius of its centre.
struct RowsInDoubles {
  Eigen::MatrixXd centre;
  Eigen::MatrixXd radius;
  Eigen::VectorXd labels;
  Eigen::VectorXd label_radius;
};

RowsInDoubles rows_in_doubles(const DataSet& data);

}  // namespace sgdcert
