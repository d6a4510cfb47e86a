"""Draws a picture, filters it, and writes both to edges.png."""

import struct
import zlib
from pathlib import Path

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer

stream = Context().default_stream()


def png(grey: np.ndarray) -> bytes:
    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = struct.pack(">IIBBBBB", grey.shape[1], grey.shape[0], 8, 0, 0, 0, 0)
    rows = zlib.compress(np.pad(grey, ((0, 0), (1, 0))).tobytes())
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (b"IHDR" + header, b"IDAT" + rows, b"IEND")))


def sobel_in_numpy(grey: np.ndarray) -> np.ndarray:
    wide = np.pad(grey.astype(np.int32), 1, mode="edge")
    across, along = wide[:, 2:] - wide[:, :-2], wide[2:] - wide[:-2]
    across = across[:-2] + 2 * across[1:-1] + across[2:]
    along = along[:, :-2] + 2 * along[:, 1:-1] + along[:, 2:]
    return np.minimum(abs(across) + abs(along), 255)


height, width = 300, 400
grid = (-(-width // 16), -(-height // 16))
image, edges = (DeviceBuffer.empty(stream, (height, width), np.uint8) for _ in range(2))

kernels.draw(kernels.Window(left=-2.2, top=1.2, step=0.008), image, grid=grid)
kernels.sobel(height, image, edges, grid=grid)

before, after = image.to_host(stream), edges.to_host(stream)
np.testing.assert_array_equal(after, sobel_in_numpy(before))
picture = Path(__file__).with_name("edges.png")
picture.write_bytes(png(np.hstack([before, after])))
print(f"PASSED: wrote {picture}")
