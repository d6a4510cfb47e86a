const fn warps(threads: u32) -> u32 {
    assert!(threads%32==0 && !(threads>1024));
    threads / 32
}

pub const WARPS: u32 = warps(100);
pub const MASK: u8 = 0xF0 + 0x20;
