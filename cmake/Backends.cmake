# The backends for the target CPU, and the flags of each. src/cpu.c tests for the same flags.
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" BLOCKBLOOM_X86_64)
check_symbol_exists(__aarch64__ "" BLOCKBLOOM_AARCH64)

set(backends portable)
if(BLOCKBLOOM_X86_64)
  list(APPEND backends avx2 avx512)
elseif(BLOCKBLOOM_AARCH64)
  list(APPEND backends neon)
endif()

set(backend_flags_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
set(backend_flags_avx512 ${backend_flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl
    -mavx512vbmi -mavx512ifma -mgfni -mprfchw -mprefer-vector-width=512)

# How many keys are hashed at once. Without a vector multiply of 64 bits, one is the fastest.
set(hash_lanes_portable 1)
set(hash_lanes_neon 1)
set(hash_lanes_avx2 4)
set(hash_lanes_avx512 8)
