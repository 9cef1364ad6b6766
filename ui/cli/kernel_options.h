#pragma once

#include "emu/op/request.h"
#include "ui/cli/program.h"

// What `ascemu op` and `ascemu launch` share.

namespace ascemu::cli {

extern const char* const kTensorHelp;

void declare_kernel_options(cxxopts::Options& options);
void read_kernel_options(ProgramCall& call, op::Request& request);

// Takes the first word that is no option out of the compiler's inputs. Empty if there is none.
std::string take_subject(ProgramCall& call);
// The values of an option that may be repeated, each NAME=VALUE. With `name_is_optional`, other text gets no name.
std::vector<op::Named> named_values(const cxxopts::ParseResult& parsed, const std::string& option,
                                    bool name_is_optional = false);

}  // namespace ascemu::cli
