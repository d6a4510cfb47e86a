//! Byte permutes: four bytes picked from the eight of `a` (0 to 3) and `b` (4 to 7).

/// Each nibble of `selector` picks one byte. With its top bit set it gives that byte's sign, spread.
#[instruction(llvm = "llvm.nvvm.prmt", pure)]
pub fn prmt(a: u32, b: u32, selector: u32) -> u32 {
    let (bytes, mut picked) = (a as u64 | (b as u64) << 32, 0);
    for position in 0..4 {
        let nibble = selector >> 4 * position;
        let byte = (bytes >> 8 * (nibble & 7)) as i8;
        picked |= (if nibble & 8 == 0 { byte } else { byte >> 7 } as u8 as u32) << 8 * position;
    }
    picked
}

/// In a mode, the selector's two low bits choose among four fixed permutes.
macro_rules! modes {
    ($($mode:ident($a:ident $($b:ident)?) $permutes:expr;)*) => { $(paste! {
        #[instruction(llvm("llvm.nvvm.prmt.", $mode), pure)]
        pub fn [<prmt_ $mode>]($a: u32, $($b: u32,)? selector: u32) -> u32 { prmt($a, 0 $(| $b)?, $permutes[selector as usize % 4]) }
    })* };
}
modes! {
    f4e(a b) [0x3210, 0x4321, 0x5432, 0x6543];
    b4e(a b) [0x5670, 0x6701, 0x7012, 0x0123];
    rc8(a) [0x0000, 0x1111, 0x2222, 0x3333];
    ecl(a) [0x3210, 0x3211, 0x3222, 0x3333];
    ecr(a) [0x0000, 0x1110, 0x2210, 0x3210];
    rc16(a) [0x1010, 0x3232, 0x1010, 0x3232];
}
