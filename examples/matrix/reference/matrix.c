/* A matrix is its rows, one after the other. */
#include <math.h>

void multiply(const double *a, const double *b, double *out, int rows, int inner, int columns) {
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            double sum = 0;
            for (int k = 0; k < inner; k++) {
                sum += a[row * inner + k] * b[k * columns + column];
            }
            out[row * columns + column] = sum;
        }
    }
}

double norm(const double *a, int rows, int columns) {
    double sum = 0;
    for (int at = 0; at < rows * columns; at++) {
        sum += a[at] * a[at];
    }
    return sqrt(sum);
}

double determinant(const double *a, int size) {
    if (size == 1) {
        return a[0];
    }
    double total = 0, sign = 1, minor[(size - 1) * (size - 1)];
    for (int skipped = 0; skipped < size; skipped++) {
        int filled = 0;
        for (int at = size; at < size * size; at++) {
            if (at % size != skipped) {
                minor[filled++] = a[at];
            }
        }
        total += sign * a[skipped] * determinant(minor, size - 1);
        sign = -sign;
    }
    return total;
}
