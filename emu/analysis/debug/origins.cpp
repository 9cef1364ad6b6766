#include "emu/analysis/debug/origins.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/data_hints.h"
#include "emu/execute/regs/function_run.h"
#include "emu/execute/simt/phase_log.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/scalar.h"

namespace ascemu::debug {
namespace {

// Asks an instruction's flow which bytes some of its result depends on. A flow may stop at the first uninitialised
// source that it finds, so it is told that all are but those already found, until it names no more.
class SourceFinder final : private Flow {
 public:
  struct Source {
    Ref at;
    int64_t bytes = 0;
  };

  SourceFinder(const Step& step, const Core& core, const Place& result) : core_(core), result_(result) {
    constexpr int kMostPasses = 64;
    size_t known = SIZE_MAX;
    for (int pass = 0; step.insn.kind->flow != nullptr && known != sources.size() && pass < kMostPasses; ++pass) {
      known = earlier_passes_ = sources.size();
      step.insn.kind->flow(step.insn.data, *this);
    }
  }

  std::vector<Source> sources;

 private:
  bool among_first(size_t count, const Ref& at, int64_t bytes) const {
    return std::any_of(sources.begin(), sources.begin() + count, [&](const Source& it) {
      return it.at.space == at.space && it.at.offset <= at.offset && at.offset + bytes <= it.at.offset + it.bytes;
    });
  }

  void lanes(const Ref& dst, int64_t dst_bytes, const Ref& src, int64_t src_bytes, int64_t count) override {
    const Span wanted = result_.bytes;
    if (!wanted.meets({dst.offset, dst.offset + dst_bytes * count}) || memory_of(dst, core_) != result_.memory) return;
    const int64_t first = std::max<int64_t>(wanted.begin - dst.offset, 0) / dst_bytes;
    const int64_t end = std::min(ceil_div(wanted.end - dst.offset, dst_bytes), count);
    const Source source{src + first * src_bytes, (end - first) * src_bytes};
    if (source.bytes > 0 && !among_first(sources.size(), source.at, source.bytes)) sources.push_back(source);
  }
  bool any_undefined(const Ref& src, int64_t bytes) const override { return !among_first(earlier_passes_, src, bytes); }
  const MemoryView& memory() const override { return core_.memory(); }

  const Core& core_;
  Place result_;
  size_t earlier_passes_ = 0;
};

Origin origin_at(const WriteLog& writes, const Place& place, When when, Value value) {
  const ByteStates states = writes.states(place, when);
  return {place,
          when,
          value,
          states.undefined.any(place.bytes),
          states.unrecorded.any(place.bytes),
          writes.last(place, when)};
}

const Access* read_that_covers(const Step& step, const Ref& at) {
  for (const Access& access : step.touched) {
    const WritePattern pattern{.access = access};
    const Write as_write{{}, &pattern, access.begin()};
    if (access.reads() && access.at.space == at.space && as_write.touches({at.offset, at.offset + 1})) return &access;
  }
  return nullptr;
}

// The bytes of one operand that went into a result.
struct OperandBytes {
  std::string operand;
  Memory memory;
  std::vector<Span> spans;
  // If the operand itself says.
  std::optional<DType> type;
};

// Whether a vector function has stored a byte before it comes to the line that loads it. What the byte held before the
// function then has no part in the result.
bool is_stored_first(const Step& step, const Access& load, int64_t byte) {
  const std::optional<RegProgram> program = RegProgram::of(step.insn);
  const auto first_from = [&program](SiteId site) { return std::ranges::find(program->steps, site, &RegStep::site); };
  return program && std::any_of(step.touched.begin(), step.touched.end(), [&](const Access& store) {
           const WritePattern pattern{.access = store};
           return store.writes() && Write{{}, &pattern, store.begin()}.touches({byte, byte + 1}) &&
                  first_from(store.site) < first_from(load.site);
         });
}

// Values are not followed through registers, so all that a vector function reads counts as a source. A source as long
// as the result starts with the element that lies where the result does.
std::vector<OperandBytes> function_operands(const Step& step, const Core& core, const Place& result) {
  const Access* store = std::find_if(step.touched.begin(), step.touched.end(), [&](const Access& it) {
    return it.writes() && result.bytes.meets({it.begin(), it.end()});
  });
  std::vector<OperandBytes> operands;
  for (const Access& access : step.touched) {
    if (!access.reads()) continue;
    std::vector<Span>& spans = operands.emplace_back(OperandBytes{access.operand, memory_of(access.at, core)}).spans;
    if (store != step.touched.end() && access.rank == 0 && access.span == store->span) {
      const int64_t same = access.begin() + std::max<int64_t>(result.bytes.begin - store->begin(), 0);
      spans = {{same, access.end()}, {access.begin(), same}};
    } else {
      access.for_each_run([&](int64_t begin, int64_t end) { spans.push_back({begin, end}); });
    }
    if (is_stored_first(step, access, spans.front().begin)) operands.pop_back();
  }
  return operands;
}

// Values are not followed through a thread's variables either. The sources of a store are the last loads that its
// thread has made since it last came there, but for bytes that the phase itself had stored.
std::vector<OperandBytes> thread_operands(const PhaseLog& log, const Core& core, const Place& result) {
  constexpr size_t kMostSources = 8;
  std::vector<ThreadAccess> accesses;
  log.for_each_access([&accesses](const ThreadAccess& access) {
    if (access.site.bytes != 0 && access.site.stray == 0) accesses.push_back(access);
  });
  const auto stores = [](Space space, int64_t byte) {
    return [=](const ThreadAccess& it) {
      return it.site.writes() && it.site.space() == space && byte >= it.offset && byte < it.offset + it.site.bytes;
    };
  };
  std::vector<OperandBytes> operands;
  const auto store = std::find_if(accesses.rbegin(), accesses.rend(), stores(result.memory.space, result.bytes.begin));
  for (auto load = store; load != accesses.rend() && operands.size() < kMostSources; ++load) {
    const SimtSite& site = load->site;
    if (load->thread != store->thread) continue;
    if (load != store && &site == &store->site) break;
    if (site.footprint_use() == Use::Write ||
        std::any_of(load + 1, accesses.rend(), stores(site.space(), load->offset)))
      continue;
    operands.insert(operands.begin(), {site.is_atomic() ? "the atomic" : "the load",
                                       memory_of(raw_ref(site.space(), load->offset), core),
                                       {{load->offset, load->offset + site.bytes}},
                                       site.type});
  }
  return operands;
}

std::vector<OperandBytes> operand_bytes(const Step& step, const Core& core, const Place& result) {
  std::vector<OperandBytes> operands;
  if (step.insn.as<SimtPhase>() != nullptr)
    return thread_operands(PhaseLog::of(step.insn).value_or(PhaseLog{}), core, result);
  if (step.insn.kind->body != nullptr) return function_operands(step, core, result);
  for (const SourceFinder::Source& source : SourceFinder(step, core, result).sources) {
    const Access* access = read_that_covers(step, source.at);
    if (access == nullptr) continue;
    auto operand = std::find_if(operands.begin(), operands.end(),
                                [access](const OperandBytes& it) { return it.operand == access->operand; });
    if (operand == operands.end()) operand = operands.insert(operand, {access->operand, memory_of(source.at, core)});
    operand->spans.push_back({source.at.offset, std::min(source.at.offset + source.bytes, access->end())});
  }
  return operands;
}

Origin pick_source(const WriteLog& writes, const OperandBytes& operand, DType type, When when, const std::byte* base) {
  Span hull = operand.spans.front();
  for (const Span& span : operand.spans) hull = hull.hull_with(span);
  if (operand.spans.front().end - operand.spans.front().begin < bytes_of(type)) type = DType::U8;
  const ByteStates states = writes.states({operand.memory, hull}, when);
  const int64_t size = bytes_of(type);
  std::optional<int64_t> suspect;
  int64_t elements = 0;
  for (const Span& span : operand.spans) {
    for (int64_t at = span.begin; at + size <= span.end; at += size, ++elements) {
      if (suspect) continue;
      if (states.undefined.any({at, at + size}) || !std::isfinite(Value::read(base + at, type).number())) suspect = at;
    }
  }
  const int64_t at = suspect.value_or(operand.spans.front().begin);
  Origin origin = origin_at(writes, {operand.memory, {at, at + size}}, when, Value::read(base + at, type));
  origin.operand = operand.operand;
  origin.elements = elements;
  return origin;
}

std::optional<Ordinal> writer_of(const Origin& origin) {
  return origin.writer != nullptr ? origin.writer->instruction() : std::nullopt;
}

// The element that a scalar load has read, as the first of `types` that fits it.
std::optional<Origin> loaded_by(const Catalog& catalog, Replayer& replayer, Ordinal at,
                                std::initializer_list<std::optional<DType>> types) {
  std::optional<Origin> loaded;
  replayer.seek(catalog.entries[at], [&](const Step& step, const Core& core) {
    const auto* load = step.insn.as<ScalarLoad>();
    if (load == nullptr || catalog.entries[at].fate != Fate::Executed) return;
    const auto* fitting =
        std::ranges::find_if(types, [load](std::optional<DType> it) { return it && bytes_of(*it) <= load->bytes; });
    const DType type = fitting != types.end() ? **fitting : DType::U8;
    const Place place{memory_of(load->at, core), {load->at.offset, load->at.offset + bytes_of(type)}};
    loaded = origin_at(catalog.writes, place, When::before(at),
                       Value::read(replayer.base(place.memory) + place.bytes.begin, type));
  });
  return loaded;
}

// An API function may move a result with the scalar unit: a load, and at once a store of the same bits.
std::optional<Origin> moved_by_scalar(const Catalog& catalog, Replayer& replayer, const Origin& result,
                                      Ordinal writer) {
  const Instruction store = catalog.at(writer);
  const std::optional<Ordinal> before = store.launch.ordinal_of({store.entry.core, store.entry.index - 1});
  if (store.entry.kind != Kind::Scalar || !before || !in_same_call(catalog, *before, writer) ||
      !Variables(catalog, writer).arguments())
    return std::nullopt;
  const std::optional<Origin> loaded = loaded_by(catalog, replayer, *before, {result.value.type});
  return loaded && loaded->value == result.value ? loaded : std::nullopt;
}

std::vector<Origin> operand_sources(const Catalog& catalog, Replayer& replayer, const Origin& result) {
  std::vector<Origin> sources;
  const std::optional<Ordinal> writer = writer_of(result);
  if (std::optional<Origin> moved = moved_by_scalar(catalog, replayer, result, *writer)) {
    moved->operand = "src";
    return {*moved};
  }
  const When when = When::before(*writer);
  replayer.seek(catalog.entries[*writer], [&](const Step& step, const Core& core) {
    const std::optional<DType> stated =
        step.insn.kind->body != nullptr ? result.value.type : stated_type(step.insn, Use::Read);
    for (const OperandBytes& operand : operand_bytes(step, core, result.place)) {
      // A copy keeps the type. An operand of anything else may have a type of its own, such as a mask or a bias.
      const bool is_factor = operand.memory.space == Space::L0A || operand.memory.space == Space::L0B;
      const Write* earlier = is_factor ? nullptr : catalog.writes.last({operand.memory, operand.spans.front()}, when);
      const bool converts = stated && step.pipe != Pipe::MTE1;
      DType type = converts ? *stated : result.value.type;
      // A library function may leave floats with a copy of bare words.
      const std::optional<DType> written = earlier != nullptr && converts ? earlier->pattern->type : std::nullopt;
      if (written && !(is_float(type) && bits_of(*written) == bits_of(type) && !is_float(*written))) type = *written;
      // Bit operations take a float for two words.
      const Span first = operand.spans.front();
      if (operand.spans.size() == 1 && first.end - first.begin == result.place.size() && is_whole(type) &&
          bytes_of(type) < result.place.size())
        type = result.value.type;
      sources.push_back(
          pick_source(catalog.writes, operand, operand.type.value_or(type), when, replayer.base(operand.memory)));
    }
  });
  return sources;
}

// The elements that the scalar arguments of the writer's call were computed from.
void add_scalar_sources(const Catalog& catalog, Replayer& replayer, Ordinal writer, std::vector<Origin>& sources) {
  const Variables variables(catalog, writer);
  const std::optional<std::vector<Variable>> arguments = variables.arguments();
  if (!arguments) return;
  const Instruction call = catalog.at(writer);
  for (const auto& [argument, index] : variables.state()->sources) {
    const std::optional<Ordinal> at = call.launch.ordinal_of({call.entry.core, index});
    if (!at || *at >= writer || argument >= arguments->size()) continue;
    const Variable& given = (*arguments)[argument];
    std::optional<Origin> source = loaded_by(
        catalog, replayer, *at, {catalog.sources.site(catalog.at(*at).time.site).type, element_type_of(*given.type)});
    if (!source) continue;
    source->operand = given.name;
    source->load = at;
    source->argument = variables.text(given);
    sources.push_back(std::move(*source));
  }
}

Origin as_its_tensor_holds(const Catalog& catalog, Ordinal reader, Origin origin) {
  const std::optional<Region> tensor = tensor_around(catalog, reader, origin.place);
  if (tensor && is_float(tensor->matrix.type) && !is_float(origin.value.type) &&
      bits_of(tensor->matrix.type) == bits_of(origin.value.type))
    origin.value.type = tensor->matrix.type;
  return origin;
}

// A call is one step: its temporaries give way to what it made them from.
std::vector<Origin> find_sources(const Catalog& catalog, Replayer& replayer, const Origin& result) {
  constexpr size_t kMostInnerSteps = 256;
  const std::optional<Ordinal> writer = writer_of(result);
  if (!writer) return {};
  std::vector<Origin> sources;
  std::vector<Origin> seen = operand_sources(catalog, replayer, result);
  for (size_t next = 0; next < seen.size(); ++next) {
    const Origin origin = seen[next];
    const std::optional<Ordinal> inner = writer_of(origin);
    if (!inner || !in_same_call(catalog, *inner, *writer)) {
      sources.push_back(as_its_tensor_holds(catalog, *writer, origin));
      continue;
    }
    // A byte of a mask stands for eight elements, of which seven have no part in the result.
    if (next >= kMostInnerSteps || origin.operand == "selMask") continue;
    for (Origin& source : operand_sources(catalog, replayer, origin)) {
      if (origin.elements != 1) source.elements = 0;
      const auto is_same = [&source](const Origin& it) {
        return it.place == source.place && it.writer == source.writer;
      };
      if (std::none_of(seen.begin(), seen.end(), is_same)) seen.push_back(std::move(source));
    }
  }
  add_scalar_sources(catalog, replayer, *writer, sources);
  return sources;
}

Origin with_names(const Debugger& debugger, Origin origin) {
  origin.name = debugger.regions().element_name(origin.place, origin.value.type, origin.when.instruction());
  origin.author = origin.writer != nullptr ? author_text(debugger.catalog(), *origin.writer) : "never written";
  return origin;
}

// The write log knows only the whole function.
void name_thread(const Catalog& catalog, Replayer& replayer, Origin& origin) {
  const std::optional<Ordinal> writer = writer_of(origin);
  if (!writer || !catalog.function_sites.contains(catalog.at(*writer).time.site)) return;
  replayer.seek(catalog.entries[*writer], [&](const Step& step, const Core& core) {
    if (step.insn.kind->body == nullptr) return;
    const Ref byte = raw_ref(origin.place.memory.space, origin.place.bytes.begin);
    if (const auto thread = step.insn.kind->body->view(step.insn, core.memory())->last_writer(byte)) {
      origin.author = thread->name;
    }
  });
}

}  // namespace

std::string Origin::value_text() const {
  return unrecorded ? "(not recorded)" : value.text() + (undefined ? " (uninitialised)" : "");
}

Origin origin_of(Debugger& debugger, const Place& place, DType type) {
  return with_names(debugger, origin_at(debugger.catalog().writes, place, When::after(debugger.cursor()),
                                        Value::read(debugger.final_bytes(place), type)));
}

void grow(Debugger& debugger, OriginTree& tree, size_t most) {
  debugger.look_around([&](Replayer& replayer) {
    size_t added = 0;
    for (std::deque<OriginTree*> open{&tree}; !open.empty(); open.pop_front()) {
      OriginTree& node = *open.front();
      if (!node.followed) name_thread(debugger.catalog(), replayer, node.origin);
      const bool has_none = node.origin.writer == nullptr || !node.origin.writer->instruction();
      if (!node.followed && (added < most || has_none)) {
        node.followed = true;
        for (Origin& source : find_sources(debugger.catalog(), replayer, node.origin))
          node.sources.push_back({with_names(debugger, std::move(source))});
        added += node.sources.size();
      }
      for (OriginTree& source : node.sources) open.push_back(&source);
    }
  });
}

std::vector<Origin> history_of(Debugger& debugger, const Place& place, DType type, size_t each_way) {
  const Catalog& catalog = debugger.catalog();
  std::deque<const Write*> writes;
  for (When when = When::after(debugger.cursor()); writes.size() < each_way;) {
    const Write* write = catalog.writes.last(place, when);
    if (write == nullptr) break;
    writes.push_front(write);
    if (write->when.tick == 0) break;
    when.tick = write->when.tick - 1;
  }
  const size_t past = writes.size();
  for (When when = When::after(debugger.cursor()); writes.size() < past + each_way;) {
    const Write* write = catalog.writes.next(place, when);
    if (write == nullptr || write->when.instruction() == catalog.entries.size()) break;
    writes.push_back(write);
    when = write->when;
  }

  std::vector<Origin> history;
  debugger.look_around([&](Replayer& replayer) {
    for (const Write* write : writes) {
      Value value{type};
      const auto read = [&] {
        const bool gone =
            place.memory.space == Space::GM && !replayer.machine().gm().holds(place.bytes.begin, place.size());
        if (!gone) value = Value::read(replayer.base(place.memory) + place.bytes.begin, type);
      };
      const Entry& entry = catalog.entries[write->when.instruction()];
      replayer.seek(entry, [&](const Step&, const Core&) { read(); });
      if (write->instruction()) read();
      history.push_back(with_names(debugger, origin_at(catalog.writes, place, write->when, value)));
      name_thread(catalog, replayer, history.back());
    }
  });
  return history;
}

}  // namespace ascemu::debug
