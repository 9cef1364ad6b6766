#pragma once

constexpr unsigned kBlockFloats = 8;
