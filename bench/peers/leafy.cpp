// Embree on what weald light does: leafy spheres on open ground, under the overcast sky. It has Weald's lattice
// of rays, and traces those of 16 neighbouring crowns as a coherent packet. It prints its seconds, then each crown's light.
// Usage: leafy FILE RAYS
#include "workload.h"
#include <cmath>
#include <embree3/rtcore.h>
#include <numeric>

struct Crown { float x, y, z, radius; };
struct Context { RTCIntersectContext embree; float depth[16]; unsigned own[16]; };
constexpr float fading = 0.25f;

static void bounds(const RTCBoundsFunctionArguments *args) {
  Crown c = ((Crown *)args->geometryUserPtr)[args->primID];
  *args->bounds_o = {c.x - c.radius, c.y - c.radius, c.z - c.radius, 0, c.x + c.radius, c.y + c.radius, c.z + c.radius, 0};
}

// Adds the crown's optical depth to each ray, and stops none. Embree may hand over a part of the packet.
static void shade(const RTCOccludedFunctionNArguments *args) {
  Crown c = ((Crown *)args->geometryUserPtr)[args->primID];
  auto *context = (Context *)args->context;
  unsigned n = args->N, first = RTCRayN_id(args->ray, n, 0);
  const float *ray = (const float *)args->ray;
#pragma omp simd
  for (size_t k = 0; k < n; k++) {
    float x = c.x - ray[k], y = c.y - ray[n + k], z = c.z - ray[2 * n + k];
    float nearest = x * ray[4 * n + k] + y * ray[5 * n + k] + z * ray[6 * n + k];
    float half = std::sqrt(std::max(c.radius * c.radius + nearest * nearest - x * x - y * y - z * z, 0.f));
    float path = std::max(nearest + half - std::max(nearest - half, 0.f), 0.f);
    context->depth[first + k] += (args->valid[k] != 0) & (context->own[first + k] != args->primID) ? fading * path : 0;
  }
}

// A ray leaves a crown from a spot, which is in radii from its centre, on its way to the light.
struct Beam { float way[3], spot[3], chord, deep, weight; };

static Beam beam(unsigned nth, unsigned of) {
  auto at = [&](unsigned step) { return float(std::fmod(double(nth) * step / of + 1. / 3, 1)); };
  auto fold = [](float u) { return 1 - std::abs(2 * u - 1); };
  float up = fold(at(1)), level = std::sqrt(1 - up * up), azimuth = 2 * M_PI * at(23153), east = std::sin(azimuth), north = std::cos(azimuth);
  float out = std::sqrt(fold(at(29347))), across = out * std::cos(2 * M_PI * at(777)), above = out * std::sin(2 * M_PI * at(777));
  return {{level * east, level * north, up}, {across * north - above * up * east, -across * east - above * up * north, above * level},
          2 * std::sqrt(1 - out * out), fold(at(41325)), 1 + 2 * up};
}

static void light(RTCScene scene, const std::vector<Crown> &crowns, const unsigned *packet, int count, const std::vector<Beam> &beams, float *result) {
  float alone[16]{}, caught[16]{};
  alignas(64) int valid[16];
  Context context;
  Crown own[16];
  rtcInitIntersectContext(&context.embree), context.embree.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  for (int k = 0; k < 16; k++) valid[k] = -(k < count), context.own[k] = packet[std::min(k, count - 1)], own[k] = crowns[context.own[k]];
  for (const Beam &b : beams) {
    RTCRay16 r{};
    float weight[16];
#pragma omp simd
    for (int k = 0; k < 16; k++) {
      Crown c = own[k];
      float stopped = 1 - std::exp(-fading * b.chord * c.radius), along = b.chord * c.radius / 2 + std::log(1 - b.deep * stopped) / fading;
      r.org_x[k] = c.x + b.spot[0] * c.radius + b.way[0] * along, r.dir_x[k] = b.way[0];
      r.org_y[k] = c.y + b.spot[1] * c.radius + b.way[1] * along, r.dir_y[k] = b.way[1];
      r.org_z[k] = c.z + b.spot[2] * c.radius + b.way[2] * along, r.dir_z[k] = b.way[2];
      r.tfar[k] = 1e4f, r.mask[k] = ~0u, r.id[k] = k, context.depth[k] = 0, weight[k] = b.weight * stopped;
    }
    rtcOccluded16(valid, scene, &context.embree, &r);
#pragma omp simd
    for (int k = 0; k < 16; k++) alone[k] += weight[k], caught[k] += weight[k] * std::exp(-context.depth[k]);
  }
  for (int k = 0; k < count; k++) result[packet[k]] = caught[k] / alone[k];
}

int main(int argc, char **argv) {
  if (argc != 3) return std::fputs("usage: leafy FILE RAYS\n", stderr), 2;
  auto c = read_columns(argv[1], {"x", "y", "z", "radius"});
  int n = c[0].size(), rays = std::atoi(argv[2]);
  RTCDevice device = rtcNewDevice(nullptr);
  auto start = std::chrono::steady_clock::now();
  std::vector<Crown> crowns;
  std::vector<Beam> beams;
  for (int i = 0; i < n; i++) crowns.push_back({c[0][i], c[1][i], c[2][i], c[3][i]});
  for (int i = 0; i < rays; i++) beams.push_back(beam(i, rays));
  // Packets follow strips of the map that are 10 m high.
  std::vector<unsigned> order(n);
  std::iota(order.begin(), order.end(), 0);
  auto place = [&](unsigned i) { return std::pair(int(c[1][i] / 10), c[0][i]); };
  std::sort(order.begin(), order.end(), [&](unsigned a, unsigned b) { return place(a) < place(b); });

  RTCScene scene = rtcNewScene(device);
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry, n), rtcSetGeometryUserData(geometry, crowns.data());
  rtcSetGeometryBoundsFunction(geometry, bounds, nullptr), rtcSetGeometryOccludedFunction(geometry, shade);
  rtcCommitGeometry(geometry), rtcAttachGeometry(scene, geometry), rtcCommitScene(scene);
  std::vector<float> result(n);
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < n; i += 16) light(scene, crowns, &order[i], std::min(16, n - i), beams, result.data());
  std::printf("%g\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  for (float value : result) std::printf("%g\n", value);
}
