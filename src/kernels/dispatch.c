#include "base/parallel.h"
#include "kernels/kernels.h"

extern const dp_kernels dp_kernels_baseline, dp_kernels_avx2, dp_kernels_avx512;

const dp_kernels *dp_kernels_for(dp_simd simd) {
    bool any = simd == DP_SIMD_AUTO;
#ifdef __x86_64__
    if ((any || simd == DP_SIMD_AVX512) && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        return &dp_kernels_avx512;
    if ((any || simd == DP_SIMD_AVX2) && __builtin_cpu_supports("avx2")) return &dp_kernels_avx2;
#endif
    return any || simd == DP_SIMD_BASELINE ? &dp_kernels_baseline : NULL;
}

typedef struct pass_run {
    const dp_kernels *kernels;
    dp_pass pass;
    const dp_pass_data *data;
    const uint8_t *wanted;
    const dp_summaries *summaries;
} pass_run;

static void run_range(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const pass_run *run = context;
    run->kernels->passes[run->pass](run->data, begin, end, run->wanted, run->summaries);
}

void dp_run_pass(const dp_kernels *kernels, int threads, dp_pass pass, const dp_pass_data *data, size_t block_count,
                 const uint8_t *wanted, const dp_summaries *summaries) {
    dp_parallel_for(threads, block_count, 256, run_range, &(pass_run){kernels, pass, data, wanted, summaries});
}
