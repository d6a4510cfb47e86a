// The twins of grids.rs.

extern "C" __global__ void __launch_bounds__(256)
blur(const unsigned char* __restrict__ image, int height, unsigned char* __restrict__ out, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                int row = min(max(y + dy, 0), height - 1);
                int col = min(max(x + dx, 0), width - 1);
                sum += (2 - dy * dy) * (2 - dx * dx) * image[row * width + col];
            }
        }
        out[y * width + x] = sum >> 4;
    }
}

extern "C" __global__ void __launch_bounds__(256)
stencil(const float* __restrict__ grid, int height, float* __restrict__ out, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int i = y * width + x;
        if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
            out[i] = grid[i];
        } else {
            out[i] = 0.2f * (grid[i] + grid[i - 1] + grid[i + 1] + grid[i - width] + grid[i + width]);
        }
    }
}

extern "C" __global__ void __launch_bounds__(256)
transpose(const float* __restrict__ input, int rows, int cols, float* __restrict__ out) {
    __shared__ float tile[32 * 33];
    int tx = threadIdx.x, ty = threadIdx.y;
    int left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int step = 0; step < 4; step++) {
        int j = ty + 8 * step;
        if (top + j < rows && left + tx < cols) {
            tile[j * 33 + tx] = input[(top + j) * cols + left + tx];
        }
    }
    __syncthreads();
    for (int step = 0; step < 4; step++) {
        int j = ty + 8 * step;
        if (left + j < cols && top + tx < rows) {
            out[(left + j) * rows + top + tx] = tile[tx * 33 + j];
        }
    }
}
