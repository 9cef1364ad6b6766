#pragma once

constexpr unsigned kMostTerms = 4;
