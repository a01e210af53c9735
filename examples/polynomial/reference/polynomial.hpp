#pragma once

#include <cstddef>
#include <vector>

class Polynomial {
  public:
    // The constant term comes first.
    explicit Polynomial(std::vector<double> coefficients);

    const std::vector<double> &coefficients() const;
    std::size_t degree() const;
    double operator()(double x) const;
    Polynomial operator+(const Polynomial &other) const;

  private:
    std::vector<double> terms;
};
