#pragma once

int hundreds(int count);
