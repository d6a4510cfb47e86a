static mut COUNT: u32 = 0;
pub union Word { bits: u32, halves: (u16, u16), by_ref: &'static u8 }
#[repr(C, packed)]
pub struct Packed { tag: u8, value: u32, bytes: [u8; 4] }

unsafe fn risky() {}

pub fn operations(p: *mut u8, f: unsafe fn()) {
    risky(); //~ E0133
    f(); //~ E0133
    *p = 1; //~ E0133
    let _ = *p; //~ E0133
    let _ = &raw const *p;
    let _ = &raw const (*p.cast::<(u8,)>()).0; //~ E0133
    COUNT = 1; //~ E0133
    let _ = &raw mut COUNT;
    let _ = || risky(); //~ E0133
    unsafe {
        let _ = || risky();
    }
}

pub fn unions(mut w: Word) {
    w.bits = 1;
    w.halves.0 = 1;
    w.bits += 1; //~ E0133
    let _a = w.bits; //~ E0133
    let _b = &w.halves.1; //~ E0133
    let _c = &raw const w.bits;
    let _d = &raw const *w.by_ref; //~ E0133
    let Word { bits: _ } = w;
    let Word { bits: _e } = w; //~ E0133
}

pub unsafe fn body_of_an_unsafe_fn() {
    risky(); //~ unsafe_op_in_unsafe_fn
}

pub fn packed(p: Packed) {
    let _a = &p.value; //~ E0793
    let _b = (&p.tag, &p.bytes, p.value, &raw const p.value);
    let Packed { ref value, .. } = p; //~ E0793
    p.value.clone(); //~ E0793
}
