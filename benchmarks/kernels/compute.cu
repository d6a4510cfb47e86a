// The twins of compute.rs.

extern "C" __global__ void __launch_bounds__(256)
matmul(int m, int n, int k, const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c) {
    __shared__ float A[8 * 128];
    __shared__ float B[8 * 128];
    int t = threadIdx.x;
    int top = blockIdx.y * 128, left = blockIdx.x * 128;
    if (top >= m || left >= n) {
        return;
    }
    int row = t / 16 * 8, col = t % 16 * 8;
    float sums[8][8] = {};
    int depth = 0;
    while (depth < k) {
        for (int i = 0; i < 4; i++) {
            A[(t % 2 * 4 + i) * 128 + t / 2] = a[(top + t / 2) * k + depth + t % 2 * 4 + i];
            B[t / 32 * 128 + t % 32 * 4 + i] = b[(depth + t / 32) * n + left + t % 32 * 4 + i];
        }
        __syncthreads();
        #pragma unroll
        for (int step = 0; step < 8; step++) {
            float column[8], line[8];
            for (int i = 0; i < 8; i++) {
                column[i] = A[step * 128 + row + i];
                line[i] = B[step * 128 + col + i];
            }
            for (int i = 0; i < 8; i++) {
                for (int j = 0; j < 8; j++) {
                    sums[i][j] += column[i] * line[j];
                }
            }
        }
        __syncthreads();
        depth += 8;
    }
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 8; j++) {
            c[(top + row + i) * n + left + col + j] = sums[i][j];
        }
    }
}

struct alignas(16) Body {
    float x, y, z, mass;
};

extern "C" __global__ void __launch_bounds__(256)
nbody(const Body* __restrict__ bodies, Body* __restrict__ pulls, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        Body own = bodies[i];
        float x = 0.0f, y = 0.0f, z = 0.0f;
        for (int j = 0; j < count; j++) {
            Body other = bodies[j];
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
            float strength = other.mass * inverse * inverse * inverse;
            x += dx * strength;
            y += dy * strength;
            z += dz * strength;
        }
        pulls[i] = Body{x, y, z, own.mass};
    }
}
