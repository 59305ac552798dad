// The rules of _papers/rules.go, tuned by hand on the cell list. Both are costly, so the pairs that
// count are first packed into whole vectors.
// Usage: papers sectors|field FILE RADIUS, where a field has no use for the radius
#include "celllist.h"
#include <array>
#include <immintrin.h>

constexpr float pi = M_PI, log2e = M_LOG2E;

// Pairs is a batch of those that count, as columns.
struct Pairs {
  static constexpr int full = 1024;
  int count = 0;
  Column row, dx, dy, own, other, term; // row holds the bits of an int
  std::vector<int> bin;

  void make_room(int more) {
    if (size_t(count + more) <= row.size()) return;
    for (Column *c : {&row, &dx, &dy, &own, &other, &term}) c->resize(full + 2 * more);
    bin.resize(row.size());
  }
};

#ifdef __AVX512F__
using Lanes = __m512;
inline unsigned below(Lanes a, Lanes b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
inline Lanes packed(Lanes v, unsigned kept) { return _mm512_maskz_compress_ps(kept, v); }
inline Lanes spread(float v) { return _mm512_set1_ps(v); }
#else
using Lanes = __m256;
const auto shuffles = [] {
  std::array<std::array<int, 8>, 256> all{};
  for (int kept = 0; kept < 256; kept++)
    for (int lane = 0, next = 0; lane < 8; lane++)
      if (kept >> lane & 1) all[kept][next++] = lane;
  return all;
}();
inline unsigned below(Lanes a, Lanes b) { return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ)); }
inline Lanes packed(Lanes v, unsigned kept) { return _mm256_permutevar8x32_ps(v, bits<__m256i>(shuffles[kept])); }
inline Lanes spread(float v) { return _mm256_set1_ps(v); }
#endif

inline Lanes load(const float *from) {
  Lanes v;
  return std::memcpy(&v, from, sizeof v), v;
}
inline void store(float *to, Lanes v) { std::memcpy(to, &v, sizeof v); }

// Hands to work, in batches, the pairs in a row of cells that pass counts(squared distance, own size, other's size).
template <class Counts, class Work> void batches(const Cells &cells, int row, Counts counts, Work work) {
  thread_local Pairs kept;
  Pairs &p = kept;
  cells.sweep(row, [&](int i, const float *xs, const float *ys, const float *sizes, int count) {
    p.make_room(count);
    Lanes x = spread(cells.x[i]), y = spread(cells.y[i]), own = spread(cells.size[i]), index = spread(bits<float>(i));
    float *rows = p.row.data(), *dxs = p.dx.data(), *dys = p.dy.data(), *owns = p.own.data(), *others = p.other.data();
    int n = p.count;
    for (int j = 0; j < count; j += sizeof(Lanes) / sizeof(float)) {
      Lanes dx = load(xs + j) - x, dy = load(ys + j) - y, other = load(sizes + j), d2 = dx * dx + dy * dy;
      unsigned mask = below(spread(0), d2) & counts(d2, own, other);
      store(rows + n, index), store(owns + n, own);
      store(dxs + n, packed(dx, mask)), store(dys + n, packed(dy, mask)), store(others + n, packed(other, mask));
      n += __builtin_popcount(mask);
    }
    if ((p.count = n) >= Pairs::full) work(p), p.count = 0;
  });
  work(p), p.count = 0;
}

// angle and arccos are good to about 1e-5.
inline float angle(float y, float x) {
  float rise = std::abs(y), run = std::abs(x), t = std::min(rise, run) / std::max(rise, run), z = t * t;
  float a = t * (0.99999527f + z * (-0.33298001f + z * (0.19542271f + z * (-0.12043f + z * (0.05640f + z * -0.01301f)))));
  a = rise > run ? pi / 2 - a : a;
  return std::copysign(x < 0 ? pi - a : a, y);
}

inline float arccos(float x) {
  float t = std::abs(x), a = std::sqrt(1 - t) * (1.57078786f + t * (-0.21412453f + t * (0.08466649f + t * (-0.03575663f + t * 0.00864884f))));
  return x < 0 ? pi - a : a;
}

void sectors(Cells &cells, float reach, Column &light) {
  constexpr int n = 12;
  float *height = cells.size.data();
#pragma omp parallel for simd
  for (size_t i = 0; i < light.size(); i++) height[i] = 1.35f + 30 * (1 - two_to(-0.04f * log2e * height[i]));
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < cells.height; row++) {
    int first = cells.start[row * cells.width], trees = cells.start[(row + 1) * cells.width] - first;
    Column shade(n * trees);
    auto taller = [r2 = spread(reach * reach)](Lanes d2, Lanes own, Lanes other) { return below(d2, r2) & below(own, other); };
    batches(cells, row, taller, [&](Pairs &p) {
      const float *rows = p.row.data(), *dx = p.dx.data(), *dy = p.dy.data(), *own = p.own.data(), *other = p.other.data();
      float *term = p.term.data();
      int *bin = p.bin.data(), count = p.count;
#pragma omp simd
      for (int j = 0; j < count; j++) {
        float d2 = dx[j] * dx[j] + dy[j] * dy[j], rise = other[j] - own[j];
        term[j] = 0.8f * n / pi * angle(0.12f * other[j], std::sqrt(d2)) * rise * rise / (rise * rise + d2);
        bin[j] = std::min(int((angle(dy[j], dx[j]) + pi) * (n / (2 * pi))), n - 1) * trees + bits<int>(rows[j]) - first;
      }
      for (int j = 0; j < count; j++) shade[bin[j]] += term[j];
    });
    const float *shades = shade.data();
    float *out = light.data() + first;
#pragma omp simd
    for (int i = 0; i < trees; i++) {
      float total = 0;
#pragma GCC unroll 12
      for (int s = 0; s < n; s++) total += (s < n / 2 ? 1.4f : 0.6f) / n * two_to(std::fmax(-log2e * shades[s * trees + i], -100.f));
      out[i] = total;
    }
  }
}

constexpr float zone_per_root = 0.7071068f; // 10·√(dbh / 200)

void field(Cells &cells, Column &pressure) {
  constexpr int rings = 8;
  float *zone = cells.size.data();
#pragma omp parallel for simd
  for (size_t i = 0; i < pressure.size(); i++) zone[i] = zone_per_root * std::sqrt(zone[i]), pressure[i] = 0;
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < cells.height; row++) {
    auto overlap = [](Lanes d2, Lanes own, Lanes other) { return below(d2, (own + other) * (own + other)); };
    batches(cells, row, overlap, [&](Pairs &p) {
      const float *rows = p.row.data(), *dx = p.dx.data(), *dy = p.dy.data(), *own = p.own.data(), *other = p.other.data();
      float *term = p.term.data();
      int count = p.count;
#pragma omp simd
      for (int j = 0; j < count; j++) {
        float d2 = dx[j] * dx[j] + dy[j] * dy[j], d = std::sqrt(d2), stem = 0.01f * other[j] * other[j];
        float inner = std::fmax(d - own[j], 0.f), width = (std::fmin(d + own[j], other[j]) - inner) * (1.f / rings);
        float decay = -3.321928f / (other[j] - stem), total = 0;
#pragma GCC unroll 8
        for (int ring = 0; ring < rings; ring++) {
          float r = inner + (ring + 0.5f) * width, cosine = (d2 + r * r - own[j] * own[j]) / (2 * d * r);
          total += two_to(decay * std::fmax(r - stem, 0.f)) * r * arccos(std::fmin(std::fmax(cosine, -1.f), 1.f));
        }
        term[j] = total * width * (2 / pi) / (own[j] * own[j]);
      }
      for (int j = 0; j < count; j++) pressure[bits<int>(rows[j])] += term[j];
    });
  }
}

int main(int argc, char **argv) {
  if (argc != 4) return std::fputs("usage: papers sectors|field FILE RADIUS\n", stderr), 2;
  bool sky = std::string(argv[1]) == "sectors";
  auto c = read_columns(argv[2], {"x", "y", "dbh"});
  float reach = sky ? std::atof(argv[3]) : 2 * zone_per_root * std::sqrt(largest(c[2])), w = largest(c[0]), h = largest(c[1]);
  Cells cells;
  Column out(c[0].size());
  double ms = median_ms([&] {
    cells.build(c[0], c[1], c[2], reach, w, h);
    sky ? sectors(cells, reach, out) : field(cells, out);
  });
  report("celllist", ms, out);
}
