#include "polynomial.hpp"

#include <algorithm>
#include <stdexcept>

Polynomial::Polynomial(std::vector<double> coefficients) : terms(coefficients) {
    while (!terms.empty() && terms.back() == 0) {
        terms.pop_back();
    }
}

const std::vector<double> &Polynomial::coefficients() const {
    return terms;
}

std::size_t Polynomial::degree() const {
    if (terms.empty()) {
        throw std::domain_error("the zero polynomial has no degree");
    }
    return terms.size() - 1;
}

double Polynomial::operator()(double x) const {
    double value = 0;
    for (auto term = terms.rbegin(); term != terms.rend(); ++term) {
        value = value * x + *term;
    }
    return value;
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
    std::vector<double> sum = terms;
    sum.resize(std::max(terms.size(), other.terms.size()));
    for (std::size_t power = 0; power < other.terms.size(); ++power) {
        sum[power] += other.terms[power];
    }
    return Polynomial(sum);
}
