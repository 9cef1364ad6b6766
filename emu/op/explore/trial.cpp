#include "emu/op/explore/trial.h"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cstring>

#include "emu/base/files.h"
#include "emu/base/hash.h"
#include "emu/base/process.h"
#include "emu/op/explore/relations.h"

namespace ascemu::op {
namespace {

// A field of a tiling that is 0 or 1, or equals its neighbour, mostly means a loop or a tail that is not there.
std::vector<uint64_t> traits_of(OperatorCall& call) {
  constexpr size_t kMostWords = 256;
  const host::Node& node = call.node();
  uint64_t kernel = mix(1, node.tiling_key);
  for (const Operand& operand : call.operands()) kernel = mix(kernel, operand.count == 0 ? -1 : operand.type->code);
  std::vector<uint64_t> traits = {kernel};
  const auto add = [&](uint64_t place, uint64_t kind) {
    traits.push_back(mix(mix(mix(2, node.tiling_key), place), kind));
  };
  std::vector<uint32_t> words(std::min(node.tiling.GetDataSize() / sizeof(uint32_t), kMostWords));
  if (!words.empty()) std::memcpy(words.data(), node.tiling.GetData(), words.size() * sizeof(uint32_t));
  words.push_back(node.blocks);
  for (size_t i = 0; i < words.size(); ++i) {
    const bool repeats = (i > 0 && words[i] == words[i - 1]) || (i > 1 && words[i] == words[i - 2]);
    add(i, std::min<uint32_t>(words[i], 2) + (repeats ? 3 : 0));
  }
  uint64_t place = kMostWords;
  for (const Buffer& buffer : call.buffers()) {
    for (const int64_t size : buffer.tensor.shape) {
      add(++place, std::bit_width(static_cast<uint64_t>(size)) / 2);
      add(++place, size * buffer.tensor.type->npy.bytes % kBlockBytes == 0 ? 1 : 0);
    }
  }
  return traits;
}

void tile_and_tell(const LoadedOperator& loaded, OperatorRequest request, Case stated) {
  // Drawing random floats would take most of the time, and no tiling reads them.
  Case blank = stated;
  for (CaseTensor* tensor : tensors_of(blank)) {
    if (tensor->values.empty() && tensor->type != nullptr && is_float(tensor->type->part)) tensor->values = {1};
  }
  blank.add_arguments(loaded.definition(), request);
  OperatorCall call(loaded.definition(), loaded.functions(), request);
  call.tile();
  for (size_t i = 0; i < stated.outputs.size(); ++i) {
    const std::span<Buffer> buffers = call.buffers_of(call.operands()[stated.inputs.size() + i]);
    stated.outputs[i].resize(buffers.size());
    for (size_t k = 0; k < buffers.size(); ++k) {
      stated.outputs[i][k].type = buffers[k].tensor.type;
      stated.outputs[i][k].shape = buffers[k].tensor.shape;
    }
  }
  const std::vector<uint64_t> traits = traits_of(call);
  write_file(request.scratch / "traits",
             {reinterpret_cast<const char*>(traits.data()), std::span(traits).size_bytes()});
  write_file(request.scratch / "tiled", encode_cases({stated}));
}

// In a copy of this process, since host code crashes on what it does not expect.
std::optional<Tiled> try_case(const LoadedOperator& loaded, const OperatorRequest& request, const Case& call) {
  constexpr unsigned kSeconds = 20;
  const auto trial = [&]() -> int {
    alarm(kSeconds);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), stream);
    try {
      tile_and_tell(loaded, request, call);
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  };
  if (const Exit exit = Child(trial).wait(); exit.status != 0 || exit.signal != 0) return std::nullopt;
  Tiled tiled{decode_cases(read_file(request.scratch / "tiled")).at(0)};
  const std::string bytes = read_file(request.scratch / "traits");
  tiled.traits.resize(bytes.size() / sizeof(uint64_t));
  std::memcpy(tiled.traits.data(), bytes.data(), bytes.size());
  tiled.kernel = tiled.traits.at(0);
  return tiled;
}

}  // namespace

std::optional<Tiled> tile_apart(const LoadedOperator& loaded, const OperatorRequest& request, Case call, bool trusted) {
  if (loaded.functions().infer_shape != nullptr) {
    Case inferred = call;
    for (std::vector<CaseTensor>& operand : inferred.outputs) {
      for (CaseTensor& tensor : operand) {
        if (is_rearranged(&tensor)) continue;
        tensor.shape.reset();
        tensor.origin_shape.reset();
      }
    }
    if (std::optional<Tiled> tiled = try_case(loaded, request, inferred)) return tiled;
  }
  if (call.guess.empty() && (!trusted || loaded.functions().infer_shape != nullptr))
    call.guess = "the shapes of the outputs";
  return try_case(loaded, request, call);
}

}  // namespace ascemu::op
