// The twin of examples/vecadd/kernels.rs.
extern "C" __global__ void __launch_bounds__(256)
vecadd(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}
