// A uniform cell list, and the arithmetic that its users share.
#pragma once
#include "workload.h"
#include <cmath>
#include <cstring>

template <class To, class From> To bits(From from) {
  To to;
  return std::memcpy(&to, &from, sizeof to), to;
}

// two_to is 2^t, and power x^y for a positive x, to a few parts in a million where a float holds the result.
// These polynomials are faster than libmvec, which -DLIBMVEC chooses.
inline float two_to(float t) {
  float whole = std::rint(t), f = t - whole;
  return bits<float>(bits<int>(0.99999919f + f * (0.69312197f + f * (0.24024981f + f * (0.055917039f + f * 0.0095605102f)))) + int(whole) * (1 << 23));
}

inline float power(float x, float y) {
#ifdef LIBMVEC
  return std::exp(y * std::log(x));
#else
  int twos = (bits<int>(x) - 0x3f3504f3) >> 23;
  float m = bits<float>(bits<int>(x) - twos * (1 << 23)) - 1;
  return two_to(y * (twos + m * (1.4427158f + m * (-0.72112254f + m * (0.47932436f + m * (-0.36770398f + m * (0.3220855f + m * -0.2052983f)))))));
#endif
}

struct Cells {
  int width, height;
  Column x, y, size;
  std::vector<int> cell, start, next, source;

  void build(const Column &px, const Column &py, const Column &ps, float side, float w, float h) {
    int n = px.size();
    width = int(w / side) + 1, height = int(h / side) + 1;
    x.resize(n), y.resize(n), size.resize(n), cell.resize(n), source.resize(n);
#pragma omp parallel for
    for (int i = 0; i < n; i++) cell[i] = std::min(int(py[i] / side), height - 1) * width + std::min(int(px[i] / side), width - 1);
    start.assign(size_t(width) * height + 1, 0);
    for (int c : cell) start[c + 1]++;
    for (size_t c = 1; c < start.size(); c++) start[c] += start[c - 1];
    next = start;
    for (int i = 0; i < n; i++) source[next[cell[i]]++] = i;
#pragma omp parallel for
    for (int i = 0; i < n; i++) x[i] = px[source[i]], y[i] = py[source[i]], size[i] = ps[source[i]];
  }

  // Calls visit(i, xs, ys, sizes, count) with the nine cells around each i in a row of cells.
  // Those are packed once a cell and padded to whole vectors, so an inner loop has no scalar tail.
  template <class Visit> void sweep(int row, Visit visit) const {
    Column nx, ny, ns;
    for (int col = 0; col < width; col++) {
      nx.clear(), ny.clear(), ns.clear();
      for (int r = std::max(row - 1, 0); r <= std::min(row + 1, height - 1); r++) {
        int first = start[r * width + std::max(col - 1, 0)], last = start[r * width + std::min(col + 2, width)];
        nx.insert(nx.end(), x.data() + first, x.data() + last);
        ny.insert(ny.end(), y.data() + first, y.data() + last);
        ns.insert(ns.end(), size.data() + first, size.data() + last);
      }
      int padded = (nx.size() + 15) / 16 * 16;
      nx.resize(padded, -1e9f), ny.resize(padded), ns.resize(padded);
      for (int i = start[row * width + col]; i < start[row * width + col + 1]; i++) visit(i, nx.data(), ny.data(), ns.data(), padded);
    }
  }

  // out[i] is the sum of term(squared distance, own size, other's size) over the nine cells around i.
  template <class Term> void sum(Column &out, Term term) const {
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < height; row++)
      sweep(row, [&, term](int i, const float *xs, const float *ys, const float *ss, int count) {
        float total = 0, xi = x[i], yi = y[i], si = size[i];
#pragma omp simd reduction(+ : total)
        for (int j = 0; j < count; j++) {
          float dx = xs[j] - xi, dy = ys[j] - yi;
          total += term(dx * dx + dy * dy, si, ss[j]);
        }
        out[i] = total;
      });
  }
};
