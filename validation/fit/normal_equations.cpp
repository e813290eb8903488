#include "validation/fit/normal_equations.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <cmath>

namespace weft::fit {
namespace {

Eigen::MatrixXd square_matrix(const Vector& entries, std::size_t size) {
  const auto side = static_cast<Eigen::Index>(size);
  return Eigen::MatrixXd::Map(entries.data(), side, side);
}

Vector to_vector(const Eigen::VectorXd& values) {
  return {values.begin(), values.end()};
}

}  // namespace

NormalEquations::NormalEquations(std::size_t unknowns)
    : curvature_(unknowns * unknowns), gradient_(unknowns) {}

void NormalEquations::add(const Slopes& slopes, double residual, double weight) {
  for (const Slope& row : slopes) {
    gradient_[row.unknown] += weight * row.value * residual;
    for (const Slope& column : slopes) {
      curvature_[row.unknown * gradient_.size() + column.unknown] +=
          weight * row.value * column.value;
    }
  }
}

Vector NormalEquations::step(double damping, const std::vector<bool>& held) const {
  Eigen::MatrixXd curvature = square_matrix(curvature_, gradient_.size());
  Eigen::VectorXd downhill = -Eigen::VectorXd::Map(gradient_.data(), curvature.rows());
  for (Eigen::Index i = 0; i < curvature.rows(); ++i) {
    curvature(i, i) += damping;
    if (!held[static_cast<std::size_t>(i)]) continue;
    curvature.row(i).setZero();
    curvature.col(i).setZero();
    curvature(i, i) = 1;
    downhill(i) = 0;
  }
  return to_vector(curvature.llt().solve(downhill));
}

Vector NormalEquations::deviations() const {
  Vector result(gradient_.size());
  for (const Vector& direction : directions(std::vector(result.size(), true))) {
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = std::hypot(result[i], direction[i]);
  }
  return result;
}

std::vector<Vector> NormalEquations::directions(const std::vector<bool>& free) const {
  std::vector<std::size_t> kept;
  for (std::size_t j = 0; j < free.size(); ++j) {
    if (free[j]) kept.push_back(j);
  }
  if (kept.empty()) return {};
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      square_matrix(curvature_, gradient_.size())(kept, kept).eval());
  std::vector<Vector> result;
  for (Eigen::Index i = 0; i < solver.eigenvalues().size(); ++i) {
    const Eigen::VectorXd axis = solver.eigenvectors().col(i);
    // An axis has no sign of its own: point it the way of its largest entry.
    const double sign = axis.maxCoeff() >= -axis.minCoeff() ? 1 : -1;
    const Vector entries = to_vector(axis * (sign / std::sqrt(solver.eigenvalues()(i))));
    Vector& direction = result.emplace_back(free.size());
    for (std::size_t k = 0; k < kept.size(); ++k) direction[kept[k]] = entries[k];
  }
  return result;
}

double NormalEquations::information() const {
  return square_matrix(curvature_, gradient_.size())
      .llt()
      .matrixLLT()
      .diagonal()
      .array()
      .log()
      .sum();
}

}  // namespace weft::fit
