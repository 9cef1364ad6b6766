#include "isa/host/matmul/search.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "isa/library/matmul/panel.h"
#include "isa/model/chip/timing.h"

namespace ascemu::host {
namespace {

using mm::Extents;
using Sizes = std::vector<int32_t>;

// Many kernels mishandle a smaller last part, so one must gain this much to be chosen.
constexpr double kUnevenCores = 1.15;
constexpr double kUnevenTiles = 1.05;
constexpr double kUnevenTilesInUb = 1.5;
// Deeper panels only delay the first Mmad.
constexpr int32_t kMostPanelBlocks = 8;

struct Plan {
  Extents single;
  Extents base;
  int32_t cores = 1;
  int32_t l0_buffers = 1;
  int32_t l0c_buffers = 1;
  int32_t l1_panels = 1;
  int32_t panel_blocks = 1;
  int64_t l1_bytes = 0;
  int64_t l0c_bytes = 0;
  double cycles = 0;
};

bool within(int32_t value, int32_t least, int32_t most) { return value >= least && (most <= 0 || value <= most); }

// The sizes that cut `total` into 1, 2, ... nearly equal parts, largest first.
Sizes even_cuts(int32_t total, int32_t unit, int32_t largest, int32_t most_parts) {
  Sizes sizes;
  for (int64_t parts = ceil_div(int64_t{total}, largest); parts <= most_parts;) {
    const int64_t size = round_up(ceil_div(int64_t{total}, parts), unit);
    if (size <= largest) sizes.push_back(static_cast<int32_t>(size));
    if (size == unit) break;
    parts = ceil_div(int64_t{total}, size - unit);
  }
  return sizes;
}

mm::Operand operand_of(const MatmulMatrix& matrix, mm::Companion companion) {
  return {{raw_ref(matrix.space, 0), matrix.nz, matrix.along_k}, matrix.type, false, 0, companion};
}

class TilingSearch {
 public:
  explicit TilingSearch(const MatmulProblem& problem)
      : problem_(problem),
        a_(operand_of(problem.a, problem.scaled ? mm::Companion::Scales : mm::Companion::None)),
        b_(operand_of(problem.b, problem.sparse ? mm::Companion::SparseIndex : a_.companion)),
        k_unit_(std::max({a_.depth_unit(), b_.depth_unit(), static_cast<int32_t>(kFractalRows)})) {}

  const char* run(Plan& plan) {
    const MatmulProblem& p = problem_;
    const int32_t n_unit = std::max<int32_t>(b_.line_unit(), p.c.nz ? line_elements(p.c.type) : 0);
    // What is on the chip already belongs to one core.
    const Sizes ms = singles(p.m, a_.line_unit(), p.a.space == Space::GM);
    const Sizes ns = singles(p.n, n_unit, p.b.space == Space::GM);
    const Sizes ks = singles(p.k, k_unit_, p.splits_k);
    // From the smallest part of m, so that of two equal plans the one with whole rows wins.
    for (auto m = ms.rbegin(); m != ms.rend(); ++m) {
      for (const int32_t n : ns) {
        for (const int32_t k : ks) try_single({*m, n, k}, n_unit);
      }
    }
    if (!best_) return obstacle_;
    plan = *best_;
    return nullptr;
  }

 private:
  Sizes singles(const MatmulAxis& axis, int32_t unit, bool may_split) const {
    if (axis.single > 0) return {axis.single};
    Sizes sizes = even_cuts(axis.extent, axis.single_unit > 0 ? axis.single_unit : unit, INT32_MAX,
                            may_split || axis.most_single > 0 ? problem_.cores : 1);
    for (int32_t& size : sizes) size = std::min(size, axis.extent);
    for (const int32_t limit : {axis.most_single, axis.least_single}) {
      if (limit > 0 && limit <= axis.extent && limit % std::max(axis.single_unit, 1) == 0) sizes.push_back(limit);
    }
    const auto outside = [&axis](int32_t size) { return !within(size, axis.least_single, axis.most_single); };
    sizes.erase(std::remove_if(sizes.begin(), sizes.end(), outside), sizes.end());
    return sizes;
  }

  static Sizes bases(const MatmulAxis& axis, int32_t single, int32_t unit) {
    constexpr int32_t kLargest = 1024;
    if (axis.base > 0) return axis.base <= round_up(single, unit) ? Sizes{axis.base} : Sizes{};
    Sizes sizes = even_cuts(single, unit, axis.most_base > 0 ? round_up(axis.most_base, unit) : kLargest, INT32_MAX);
    sizes.erase(std::remove_if(sizes.begin(), sizes.end(), [&](int32_t size) { return size < axis.least_base; }),
                sizes.end());
    return sizes;
  }

  void note(int rank, const char* obstacle) {
    if (rank >= obstacle_rank_) obstacle_rank_ = rank, obstacle_ = obstacle;
  }

  void try_single(const Extents& single, int32_t n_unit) {
    const MatmulProblem& p = problem_;
    const int64_t parts = int64_t{ceil_div(p.m.extent, single.m)} * ceil_div(p.n.extent, single.n) *
                          (p.splits_k ? ceil_div(p.k.extent, single.k) : 1);
    // With a part of its own choosing, the kernel may give each core several.
    if (parts > p.cores && (p.m.single <= 0 || p.n.single <= 0)) return;
    note(1, "a fixed baseM or baseN is larger than a core's part, or its range holds no size");
    Plan plan{single};
    plan.cores = static_cast<int32_t>(std::min<int64_t>(parts, p.cores));
    const Sizes ns = bases(p.n, single.n, n_unit);
    for (const int32_t m : bases(p.m, single.m, a_.line_unit())) {
      for (const int32_t n : ns) {
        plan.base = {m, n, 0};
        if (!fit_l0c(plan) || !fit_l0(plan) || !fit_l1(plan)) continue;
        plan.cycles = cycles_of(plan) * awkwardness_of(plan);
        const double ratio = best_ ? plan.cycles / best_->cycles : 0;
        if (ratio < 1 - 1e-9 || (ratio < 1 + 1e-9 && plan.cores > best_->cores)) best_ = plan;
      }
    }
  }

  bool fit_l0c(Plan& plan) {
    const MatmulProblem& p = problem_;
    const int64_t elements = int64_t{round_up(plan.base.m, a_.line_unit())} * round_up(plan.base.n, b_.line_unit());
    plan.l0c_buffers = 2 * elements * kSumBytes <= p.bytes[Space::L0C] ? 2 : 1;
    plan.l0c_bytes = plan.l0c_buffers * elements * kSumBytes;
    if (plan.l0c_bytes > p.bytes[Space::L0C]) return note(2, "baseM x baseN sums do not fit in L0C"), false;
    if (p.bias && !p.chip->generation.unified() && plan.base.n * kSumBytes > p.bytes[Space::BT]) {
      return note(2, "baseN elements of bias do not fit in the bias table"), false;
    }
    // Unless it has fixed the tile, leave the kernel room to work on it.
    const int64_t copies = p.m.base > 0 && p.n.base > 0 ? 1 : 2;
    if (p.c.space == Space::UB && copies * mm::bytes_in(elements, p.c.type) > p.bytes[Space::UB]) {
      return note(2, "a base block of the result does not fit in UB"), false;
    }
    return true;
  }

  bool fit_l0(Plan& plan) {
    const MatmulAxis& axis = problem_.k;
    const auto fits = [&](int32_t k, int64_t buffers) {
      return buffers * a_.block_bytes(plan.base.m, k) <= problem_.bytes[Space::L0A] &&
             buffers * b_.block_bytes(plan.base.n, k) <= problem_.bytes[Space::L0B];
    };
    const int32_t whole = round_up(plan.single.k, k_unit_);
    int32_t k = axis.base > 0 ? axis.base : round_up(std::max(axis.least_base, 1), k_unit_);
    while (axis.base <= 0 && k < whole && within(std::min(2 * k, whole), 0, axis.most_base) &&
           fits(std::min(2 * k, whole), 2) &&
           2 * k <= static_cast<int32_t>(cube_of(problem_.chip->generation).mmad_max_extent) &&
           l1_bytes(plan.base, std::min(2 * k, whole), 2) <= problem_.bytes[Space::L1]) {
      k = std::min(2 * k, whole);
    }
    plan.base.k = k;
    plan.l0_buffers = fits(k, 2) ? 2 : 1;
    return fits(k, 1) || (note(3, "a base block does not fit in L0A or L0B"), false);
  }

  int64_t l1_bytes(const Extents& base, int32_t depth, int64_t panels) const {
    const int64_t row_bytes = (problem_.bias ? kSumBytes : 0) + (problem_.scales_columns ? sizeof(uint64_t) : 0);
    return panels * (mm::panel_bytes(a_, base.m, depth) + mm::panel_bytes(b_, base.n, depth)) +
           row_bytes * round_up(base.n, b_.line_unit());
  }

  bool fit_l1(Plan& plan) {
    const int64_t room = problem_.bytes[Space::L1];
    plan.l1_panels = l1_bytes(plan.base, plan.base.k, 2) <= room ? 2 : 1;
    // Powers of two, so that a caller can change one side's step and keep it a multiple of the other's.
    for (int32_t blocks = kMostPanelBlocks; blocks > 0; blocks /= 2) {
      plan.panel_blocks = std::min(blocks, ceil_div(plan.single.k, plan.base.k));
      plan.l1_bytes = l1_bytes(plan.base, plan.panel_blocks * plan.base.k, plan.l1_panels);
      if (plan.l1_bytes <= room) return true;
    }
    return note(4, "one base block of each matrix does not fit in L1"), false;
  }

  // Of a whole launch. The pipes overlap, so the busiest counts.
  double cycles_of(const Plan& plan) const {
    const TimingTable& timing = timing_of(*problem_.chip);
    const Extents& single = plan.single;
    const double down = ceil_div(single.m, plan.base.m), across = ceil_div(single.n, plan.base.n);
    const double steps = down * across * ceil_div(single.k, plan.base.k);
    const double m = round_up(single.m, kFractalRows), n = round_up(single.n, kFractalRows);
    const auto a_bytes = static_cast<double>(a_.block_bytes(single.m, single.k));
    const auto b_bytes = static_cast<double>(b_.block_bytes(single.n, single.k));

    const double mmad =
        m * n * round_up(single.k, k_unit_) / timing.cube.macs_per_cycle[a_.type] + steps * timing.pipes[Pipe::M].setup;
    const double to_l0 =
        a_bytes * across / timing.bytes_per_cycle[Space::L0A] + b_bytes * down / timing.bytes_per_cycle[Space::L0B];
    const bool deep_stays = single.k <= plan.l1_panels * plan.panel_blocks * plan.base.k;
    const bool a_stays = deep_stays && (problem_.columns_first || down == 1);
    const bool b_stays = deep_stays && (!problem_.columns_first || across == 1);
    const double gm_rate = std::min<double>(timing.cube.nd2nz_bytes_per_cycle,
                                            timing.gm.l2_bytes_per_cycle / static_cast<float>(plan.cores));
    const double to_l1 = (a_bytes * (a_stays ? 1 : across) + b_bytes * (b_stays ? 1 : down)) / gm_rate;
    const double stores = m * n / timing.cube.fixpipe_sums_per_cycle + down * across * timing.pipes[Pipe::FIX].latency;

    const double inner =
        (plan.l0_buffers == 2 ? std::max(mmad, to_l0) : mmad + to_l0) + (plan.l0c_buffers == 2 ? 0 : stores);
    const double busiest = plan.l1_panels == 2 ? std::max({inner, to_l1, stores}) : inner + to_l1;
    // Overlap is never perfect, which also tells plans apart that have the same busiest pipe.
    constexpr double kExposed = 0.1;
    return cycles_in(*problem_.chip, timing.launch_ns + timing.prologue_ns) + busiest +
           kExposed * (mmad + to_l0 + to_l1 + stores);
  }

  double awkwardness_of(const Plan& plan) const {
    const MatmulProblem& p = problem_;
    const double uneven_tiles = p.c.space == Space::UB ? kUnevenTilesInUb : kUnevenTiles;
    const auto of_axis = [&](int32_t whole, int32_t single, int32_t base) {
      return (whole % single != 0 ? kUnevenCores : 1) * (single % base != 0 ? uneven_tiles : 1);
    };
    // More cores than the chip has cubes are vector cores, which are launched in pairs.
    const bool odd_one_out = p.cores > static_cast<int32_t>(p.chip->cube_cores) && plan.cores % 2 != 0;
    return of_axis(p.m.extent, plan.single.m, plan.base.m) * of_axis(p.n.extent, plan.single.n, plan.base.n) *
           (p.k.extent % plan.single.k != 0 ? kUnevenCores : 1) * (odd_one_out ? kUnevenCores : 1);
  }

  const MatmulProblem& problem_;
  mm::Operand a_;
  mm::Operand b_;
  int32_t k_unit_;
  std::optional<Plan> best_;
  int obstacle_rank_ = 0;
  const char* obstacle_ = "no part within the limits on a core's shape covers the matrices with so few cores";
};

const char* fault_in(const MatmulProblem& problem) {
  if (std::min({problem.m.extent, problem.n.extent, problem.k.extent}) <= 0) {
    return "m, n and k must be above 0; call SetShape or SetOrgShape";
  }
  constexpr int32_t kLongestAxis = 1 << 30;
  if (std::max({problem.m.extent, problem.n.extent, problem.k.extent}) > kLongestAxis)
    return "m, n and k can be at most 2^30";
  if (problem.cores <= 0) return "SetDim takes a number of cores above 0";
  const CubeTable& cube = cube_of(problem.chip->generation);
  const DTypeSet inputs = problem.sparse ? cube.sparse_inputs : problem.scaled ? cube.scaled_inputs : cube.mmad_inputs;
  if (!problem.a.known_type || !problem.b.known_type || !problem.c.known_type || !inputs.contains(problem.a.type) ||
      !inputs.contains(problem.b.type)) {
    return "the cube of this chip does not take these data types";
  }
  for (const MatmulAxis* axis : {&problem.m, &problem.n}) {
    if (axis->base > 0 && axis->base % kFractalRows != 0) return "baseM and baseN must be multiples of 16";
  }
  if (problem.splits_k && problem.bias) return "k cannot be split between cores when there is a bias";
  return nullptr;
}

}  // namespace

const char* search_tiling(const MatmulProblem& problem, AscendC::tiling::TCubeTiling& tiling) {
  if (const char* fault = fault_in(problem)) return fault;
  Plan plan;
  if (const char* obstacle = TilingSearch(problem).run(plan)) return obstacle;
  tiling.usedCoreNum = plan.cores;
  tiling.singleCoreM = plan.single.m, tiling.singleCoreN = plan.single.n, tiling.singleCoreK = plan.single.k;
  tiling.baseM = plan.base.m, tiling.baseN = plan.base.n, tiling.baseK = plan.base.k;
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = tiling.stepKb = plan.panel_blocks;
  tiling.depthA1 = tiling.depthB1 = plan.l1_panels * plan.panel_blocks;
  tiling.dbL0A = tiling.dbL0B = plan.l0_buffers;
  tiling.dbL0C = plan.l0c_buffers;
  tiling.isBias = problem.bias ? 1 : 0;
  tiling.iterateOrder = problem.columns_first ? 1 : 0;
  tiling.shareL1Size = static_cast<int32_t>(plan.l1_bytes);
  tiling.shareL0CSize = static_cast<int32_t>(plan.l0c_bytes);
  const Generation& generation = problem.chip->generation;
  tiling.shareUbSize = tiling.transLength =
      generation.unified() ? static_cast<int32_t>(generation.ub_scratch_bytes) : 0;
  tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
  // Each of its four bytes says that a panel of scales goes with one panel of its matrix.
  tiling.mxTypePara = problem.scaled ? 0x01010101 : 0;
  return nullptr;
}

}  // namespace ascemu::host
