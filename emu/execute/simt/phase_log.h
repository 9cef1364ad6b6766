#pragma once

#include <optional>
#include <span>
#include <string>

#include "emu/execute/insn.h"
#include "isa/model/insn/simt/phase.h"

namespace ascemu {

// "thread 37", or "thread (5, 1, 0)" in a block of several dimensions.
std::string thread_name(uint32_t thread, SimtIndex block_size);

// One load, store, atomic, fence or barrier of one thread.
struct ThreadAccess {
  const SimtSite& site;
  uint32_t thread = 0;
  int64_t offset = 0;
  // Its place among those of its phase.
  uint32_t number = 0;
};

// A view of the payload of a SimtPhase.
struct PhaseLog {
  // A group, its rows, and the number of its first access.
  struct Group {
    uint32_t first_thread = 0;
    uint32_t threads = 0;
    std::span<const SimtRow> rows;
    uint32_t first_number = 0;
  };

  // Empty if the payload does not fit the phase.
  static std::optional<PhaseLog> of(const Insn& insn);

  // Of the thread that is `index` after the first of the row's group.
  int64_t offset_in(const SimtRow& row, uint32_t index) const {
    return row.listed != 0 ? list[row.first + index] : row.first + int64_t{row.stride} * index;
  }
  // Whether each thread's bytes follow those of the one before.
  bool is_dense(const SimtRow& row) const { return row.listed == 0 && row.stride == sites[row.site].bytes; }

  template <class Visit>
  void for_each_group(Visit&& visit) const {
    size_t row = 0;
    uint32_t number = 0;
    for (const SimtGroup& group : groups) {
      visit(Group{group.first_thread, group.threads, rows.subspan(row, group.rows), number});
      row += group.rows;
      number += group.rows * group.threads;
    }
  }
  ThreadAccess access_in(const Group& group, uint32_t row, uint32_t index) const {
    return {sites[group.rows[row].site], group.first_thread + index, offset_in(group.rows[row], index),
            group.first_number + index * static_cast<uint32_t>(group.rows.size()) + row};
  }
  // In the order in which they happened.
  template <class Visit>
  void for_each_access(Visit&& visit) const {
    for_each_group([&](const Group& group) {
      for (uint32_t index = 0; index < group.threads; ++index) {
        for (uint32_t row = 0; row < group.rows.size(); ++row) visit(access_in(group, row, index));
      }
    });
  }
  // The same, with the bytes that it left. Those are empty for one that left none, or if the log has no values.
  template <class Visit>
  void for_each_with_value(Visit&& visit) const {
    size_t at = 0;
    for_each_access([&](const ThreadAccess& access) {
      const size_t bytes = access.site.writes() && access.site.stray == 0 && !values.empty() ? access.site.bytes : 0;
      visit(access, values.subspan(at, bytes));
      at += bytes;
    });
  }

  SimtPhase phase;
  std::span<const SimtSite> sites;
  std::span<const SimtGroup> groups;
  std::span<const SimtRow> rows;
  std::span<const int64_t> list;
  std::span<const uint8_t> changed;
  std::span<const std::byte> values;
};

}  // namespace ascemu
