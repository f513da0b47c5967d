#pragma once

// `catch_stop_signals` and `stop_signal` are in the framework, whose own loops must see them.
#include "framework/parallel/long_phase.hpp"
