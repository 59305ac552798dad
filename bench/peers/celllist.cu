// The baseline on a GPU: a cell list as a CUDA programmer writes it. An atomic
// histogram, CUB's scan, a scatter, and then three strips of cells for each row.
// Usage: celllist-cuda hegyi FILE RADIUS | celllist-cuda overlap FILE
#include "workload.h"
#include <cub/cub.cuh>

struct Grid {
  int width, height;
  float perSide;
  __device__ int column(float x) const { return min(int(x * perSide), width - 1); }
  __device__ int row(float y) const { return min(int(y * perSide), height - 1); }
};

__global__ void count(int n, Grid grid, const float *x, const float *y, int *cell, int *rank, int *counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  cell[i] = grid.row(y[i]) * grid.width + grid.column(x[i]);
  rank[i] = atomicAdd(&counts[cell[i]], 1);
}

__global__ void scatter(int n, const float *x, const float *y, const float *size, const int *cell, const int *rank, const int *start, float4 *sorted) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sorted[start[cell[i]] + rank[i]] = {x[i], y[i], size[i], 0};
}

template <bool hegyi> __global__ void sum(int n, Grid grid, float r2, const float4 *__restrict__ sorted, const int *__restrict__ start, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 self = sorted[i];
  int column = grid.column(self.x), row = grid.row(self.y);
  float total = 0;
  for (int r = max(row - 1, 0); r <= min(row + 1, grid.height - 1); r++)
    for (int j = start[r * grid.width + max(column - 1, 0)], last = start[r * grid.width + min(column + 2, grid.width)]; j < last; j++) {
      float4 other = sorted[j];
      float dx = other.x - self.x, dy = other.y - self.y, d2 = dx * dx + dy * dy;
      if (hegyi && d2 > 0 && d2 <= r2) total += other.z * rsqrtf(d2);
      if (!hegyi && d2 > 0) total += fmaxf(self.z + other.z - sqrtf(d2), 0);
    }
  out[i] = hegyi ? total / self.z : total;
}

template <class T> T *allocate(size_t count, const T *from = nullptr) {
  T *memory;
  cudaMalloc(&memory, count * sizeof(T));
  if (from) cudaMemcpy(memory, from, count * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

int main(int argc, char **argv) {
  bool hegyi = argc == 4 && std::string(argv[1]) == "hegyi";
  if (!hegyi && argc != 3) return std::fputs("usage: celllist-cuda hegyi FILE RADIUS | celllist-cuda overlap FILE\n", stderr), 2;
  auto c = read_columns(argv[2], {"x", "y", hegyi ? "dbh" : "crown_radius"});
  float reach = hegyi ? std::atof(argv[3]) : 2 * largest(c[2]);
  Grid grid{int(largest(c[0]) / reach) + 1, int(largest(c[1]) / reach) + 1, 1 / reach};
  int n = c[0].size(), cells = grid.width * grid.height + 1, threads = 256, blocks = (n + threads - 1) / threads;
  size_t scanBytes = 0;
  cub::DeviceScan::ExclusiveSum(nullptr, scanBytes, (int *)nullptr, (int *)nullptr, cells);
  // Returns a step that has memory of its own.
  auto prepare = [&](float *out) {
    float *x = allocate(n, c[0].data()), *y = allocate(n, c[1].data()), *size = allocate(n, c[2].data());
    int *cell = allocate<int>(n), *rank = allocate<int>(n), *counts = allocate<int>(cells), *start = allocate<int>(cells);
    float4 *sorted = allocate<float4>(n);
    char *scanSpace = allocate<char>(scanBytes);
    return [=] {
      size_t bytes = scanBytes;
      cudaMemsetAsync(counts, 0, cells * sizeof(int));
      count<<<blocks, threads>>>(n, grid, x, y, cell, rank, counts);
      cub::DeviceScan::ExclusiveSum(scanSpace, bytes, counts, start, cells);
      scatter<<<blocks, threads>>>(n, x, y, size, cell, rank, start, sorted);
      (hegyi ? sum<true> : sum<false>)<<<blocks, threads>>>(n, grid, reach * reach, sorted, start, out);
      cudaDeviceSynchronize();
    };
  };
  float *out = allocate<float>(n);
  auto step = prepare(out);
  auto twin = prepare(allocate<float>(n));

  // As in weald bench, a twin keeps the card and the driver warm up to the moment of timing.
  double ms = median_ms(step, [&] {
    auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    while (std::chrono::steady_clock::now() < until) twin();
  });
  Column results(n);
  if (cudaError_t error = cudaMemcpy(results.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost))
    return std::fprintf(stderr, "%s\n", cudaGetErrorString(error)), 1;
  report("celllist-cuda", ms, results);
}
