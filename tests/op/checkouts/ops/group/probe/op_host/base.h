#pragma once

constexpr bool kIsTheRepositorys = false;
