#pragma once

constexpr bool kIsTheRepositorys = true;
