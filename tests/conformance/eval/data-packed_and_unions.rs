// Packed fields, tagged `repr` enums and unions have the bytes that the language promises.

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Packed {
    tag: u8,
    wide: u64,
    half: u16,
    rest: [u32; 2],
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Tagged {
    Byte(u8) = 3,
    Word { value: u32 } = 7,
    Empty,
}
#[repr(C)]
union View {
    packed: Packed,
    bytes: [u8; 19],
    wide: (u8,),
}

static TABLE: [Packed; 2] = [Packed {
    tag: 1,
    wide: u64::MAX - 5,
    half: 3,
    rest: [4, 5],
}; 2];

pub fn eval(x: u64) -> u64 {
    let mut view = View {
        packed: TABLE[x as usize % 2],
    };
    unsafe {
        view.packed.wide ^= x;
        view.packed.rest[x as usize >> 1 & 1] += x as u32 >> 8;
        view.bytes[x as usize % 19] ^= 0x5a;
        (&raw mut view.packed.half).write_unaligned(view.packed.half.swap_bytes());
        let tagged = [
            Tagged::Byte(x as u8),
            Tagged::Word { value: x as u32 },
            Tagged::Empty,
        ][x as usize % 3];
        let tag = *(&raw const tagged).cast::<u8>();
        let payload = match tagged {
            Tagged::Byte(b) => b as u32,
            Tagged::Word { value } => value,
            Tagged::Empty => 0,
        };
        let kind = match view {
            View { wide: (1,) } => 5,
            View {
                bytes: [_, 0..=127, ..],
            } => 6,
            _ => 7,
        };
        view.bytes
            .iter()
            .fold(mix(tag as u64 + kind, payload as u64), |h, &b| {
                mix(h, b as u64)
            })
            + core::mem::offset_of!(Packed, rest) as u64
    }
}

fn mix(h: u64, v: u64) -> u64 {
    (h.rotate_left(23) ^ v)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(1)
}
