#include "emu/trace/data_chunk.h"

#include "emu/trace/bytes.h"

namespace ascemu {

void DataEncoder::add(const DataRange& range) {
  const bool same_memory = range.space == open_.space && (range.space == Space::GM || range.core == open_.core);
  if (!same_memory || range.offset != open_.offset + open_bytes_) {
    close_range();
    open_ = range;
  }
  contents_.append(reinterpret_cast<const char*>(range.bytes.data()), range.bytes.size());
  open_bytes_ += std::ssize(range.bytes);
}

void DataEncoder::close_range() {
  if (open_bytes_ == 0) return;
  put_number(ranges_, index_of(open_.space));
  if (open_.space != Space::GM) put_number(ranges_, 2 * open_.core.number + (open_.core.kind == CoreKind::AIV ? 1 : 0));
  put_number(ranges_, zigzag(open_.offset - last_end_));
  put_number(ranges_, open_bytes_);
  last_end_ = open_.offset += open_bytes_;
  open_bytes_ = 0;
}

std::string DataEncoder::take_chunk() {
  close_range();
  std::string chunk;
  put_text(chunk, ranges_);
  chunk += contents_;
  ranges_.clear();
  contents_.clear();
  last_end_ = 0;
  return chunk;
}

void decode_data(std::string_view chunk, const EnumMap& spaces, const std::function<void(const DataRange&)>& visit) {
  ByteReader contents(chunk);
  ByteReader ranges(contents.text());
  for (uint64_t last_end = 0; ranges.left() != 0;) {
    DataRange range{static_cast<Space>(spaces(ranges.number()))};
    if (range.space != Space::GM) {
      const uint64_t core = ranges.number_up_to(UINT16_MAX);
      range.core = {core % 2 == 1 ? CoreKind::AIV : CoreKind::AIC, static_cast<uint16_t>(core / 2)};
    }
    last_end += unzigzag(ranges.number());
    range.offset = static_cast<int64_t>(ByteReader::at_most(last_end, INT64_MAX));
    range.bytes = std::as_bytes(std::span<const char>(contents.take(ranges.number())));
    last_end += range.bytes.size();
    visit(range);
  }
}

}  // namespace ascemu
