import numpy as np

from oxidec.runtime import DeviceBuffer, LaunchConfig2D


def check(module, stream):
    image = np.random.default_rng(2).integers(0, 256, (37, 50), dtype=np.uint8)
    out = DeviceBuffer.from_host(stream, np.full_like(image, 255))
    launch = module.prepare_blur(LaunchConfig2D((4, 5), (16, 8)))
    module.blur(stream, launch, 37, DeviceBuffer.from_host(stream, image), out)
    padded = np.pad(image.astype(np.uint32), 1, mode="edge")
    total = sum(padded[y : y + 37, x : x + 50] for y in range(3) for x in range(3))
    np.testing.assert_array_equal(out.to_host(stream), total // 9)
