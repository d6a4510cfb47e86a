// The twins of cooperative.rs.

__device__ float warp_sum(float value) {
    for (int level = 0; level < 5; level++) {
        value += __shfl_down_sync(~0u, value, 16 >> level);
    }
    return value;
}

extern "C" __global__ void __launch_bounds__(256)
reduce(const float* __restrict__ input, float* __restrict__ sums, int n) {
    __shared__ float parts[8];
    unsigned t = threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    float sum = 0.0f;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    while (i < n) {
        sum += input[i];
        i += stride;
    }
    sum = warp_sum(sum);
    if (t % 32 == 0) {
        parts[t / 32] = sum;
    }
    __syncthreads();
    if (t < 32) {
        sum = warp_sum(t < 8 ? parts[t] : 0.0f);
        if (t == 0) {
            sums[blockIdx.x] = sum;
        }
    }
}

__device__ unsigned warp_scan(unsigned value, unsigned lane) {
    for (int level = 0; level < 5; level++) {
        unsigned below = __shfl_up_sync(~0u, value, 1 << level);
        if (lane >= 1 << level) {
            value += below;
        }
    }
    return value;
}

extern "C" __global__ void __launch_bounds__(256)
scan(const unsigned* __restrict__ input, unsigned* __restrict__ out, int n) {
    __shared__ unsigned totals[8];
    unsigned t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned value = warp_scan(i < n ? input[i] : 0, t % 32);
    if (t % 32 == 31) {
        totals[t / 32] = value;
    }
    __syncthreads();
    for (unsigned earlier = 0; earlier < 7; earlier++) {
        if (earlier < t / 32) {
            value += totals[earlier];
        }
    }
    if (i < n) {
        out[i] = value;
    }
}

extern "C" __global__ void __launch_bounds__(256)
histogram(const unsigned char* __restrict__ bytes, unsigned* __restrict__ counts, int n) {
    __shared__ unsigned bins[256];
    unsigned t = threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    bins[t] = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    while (i < n) {
        atomicAdd(&bins[bytes[i]], 1);
        i += stride;
    }
    __syncthreads();
    atomicAdd(&counts[t], bins[t]);
}
