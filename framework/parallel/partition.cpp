#include "framework/parallel/partition.hpp"

#include <zoltan.h>

#include <memory>

namespace weft {
namespace {

struct Input {
  std::span<const WeightedPoint> points;
  int rank;
};

int count_points(void* data, int* error) {
  *error = ZOLTAN_OK;
  return static_cast<int>(static_cast<Input*>(data)->points.size());
}

/// A point's global name is its rank and its index.
void list_points(void* data, int, int, ZOLTAN_ID_PTR names, ZOLTAN_ID_PTR indices, int,
                 float* weights, int* error) {
  const Input& input = *static_cast<Input*>(data);
  for (std::size_t i = 0; i < input.points.size(); ++i) {
    names[2 * i] = input.rank;
    names[2 * i + 1] = indices[i] = static_cast<ZOLTAN_ID_TYPE>(i);
    weights[i] = static_cast<float>(input.points[i].weight);
  }
  *error = ZOLTAN_OK;
}

int count_dimensions(void*, int* error) {
  *error = ZOLTAN_OK;
  return 3;
}

// NOLINTNEXTLINE(readability-non-const-parameter): Zoltan fixes the signature.
void locate_point(void* data, int, int, ZOLTAN_ID_PTR, ZOLTAN_ID_PTR index, double* xyz,
                  int* error) {
  for (int k = 0; k < 3; ++k) xyz[k] = static_cast<Input*>(data)->points[*index].position[k];
  *error = ZOLTAN_OK;
}

struct MoveList {
  int count = 0;
  ZOLTAN_ID_PTR names = nullptr, indices = nullptr;
  int *ranks = nullptr, *parts = nullptr;

  MoveList() = default;
  MoveList(const MoveList&) = delete;
  MoveList& operator=(const MoveList&) = delete;
  ~MoveList() { Zoltan_LB_Free_Part(&names, &indices, &ranks, &parts); }
};

}  // namespace

std::vector<int> partition(const Comm& comm, std::span<const WeightedPoint> points) {
  std::vector<int> owners(points.size(), comm.rank());
  if (comm.size() == 1) return owners;

  float version = 0;
  Zoltan_Initialize(0, nullptr, &version);
  const auto destroy = [](Zoltan_Struct* handle) { Zoltan_Destroy(&handle); };
  const std::unique_ptr<Zoltan_Struct, decltype(destroy)> zoltan(Zoltan_Create(comm.handle()));
  for (const auto& [key, value] : {std::pair{"DEBUG_LEVEL", "0"},
                                   {"LB_METHOD", "RCB"},
                                   {"NUM_GID_ENTRIES", "2"},
                                   {"OBJ_WEIGHT_DIM", "1"},
                                   {"RETURN_LISTS", "EXPORT"},
                                   {"RCB_RECOMPUTE_BOX", "1"},
                                   {"CHECK_GEOM", "0"},
                                   {"IMBALANCE_TOL", "1e9"}}) {
    Zoltan_Set_Param(zoltan.get(), key, value);
  }
  Input input{points, comm.rank()};
  Zoltan_Set_Num_Obj_Fn(zoltan.get(), count_points, &input);
  Zoltan_Set_Obj_List_Fn(zoltan.get(), list_points, &input);
  Zoltan_Set_Num_Geom_Fn(zoltan.get(), count_dimensions, &input);
  Zoltan_Set_Geom_Fn(zoltan.get(), locate_point, &input);

  MoveList in, out;
  int changed = 0, name_words = 0, index_words = 0;
  const int status = Zoltan_LB_Partition(
      zoltan.get(), &changed, &name_words, &index_words, &in.count, &in.names, &in.indices,
      &in.ranks, &in.parts, &out.count, &out.names, &out.indices, &out.ranks, &out.parts);
  collectively(comm, [&] {
    if (status < ZOLTAN_OK)
      throw RunError("the cloth could not be partitioned; check the memory left");
  });
  for (int k = 0; k < out.count; ++k) owners[out.indices[k]] = out.ranks[k];
  return owners;
}

}  // namespace weft
