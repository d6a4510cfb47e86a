#[derive(Clone, Copy)]
enum Plain { A, B }
enum Payload { A(u8) }
fn f() {}

fn accepted<T>(p: *mut u8, s: *const [u8], a: &mut [u8; 2], t: *const T) {
    let _ = (Plain::B as i8, true as u8, 'a' as u8, 97 as char, 1.5 as u8, 1 as f32);
    let _ = (p as usize, 0 as *const u8, p as *const u32, s as *const u8, s as *const [i8]);
    let _ = (a as *mut u8, a as *const [u8; 2], a as &[u8], t as *mut u8, s as *const str);
    let _ = (f as usize, f as *const (), f as fn(), f as fn() as usize);
    let _ = &1u8 as *const _ as *const i8;
    let _: u16 = 1u8 as _;
    let _: *const u32 = p as *const _;
    let wide = 300;
    let _ = wide as u8;
}

fn refused<T: ?Sized>(p: *const u8, s: *const [u8], r: &u8, t: *const T) {
    let _ = 1 as bool; //~ ERROR E0054
    let _ = 1u32 as char; //~ ERROR E0604
    let _ = Payload::A(1) as u8; //~ ERROR E0605
    let _ = 1 as Plain; //~ ERROR E0605
    let _ = (1, 2) as u8; //~ ERROR E0605
    let _ = p as &u8; //~ ERROR E0605
    let _ = Plain::A as f32; //~ ERROR E0606
    let _ = 'a' as f32; //~ ERROR E0606
    let _ = p as f32; //~ ERROR E0606
    let _ = 1.0 as *const u8; //~ ERROR E0606
    let _ = r as usize; //~ ERROR E0606
    let _ = r as *mut u8; //~ ERROR E0606
    let _ = r as *const u32; //~ ERROR E0606
    let _ = s as usize; //~ ERROR E0606
    let _ = t as usize; //~ ERROR E0606
    let _ = 0 as *const [u8]; //~ ERROR E0606
    let _ = p as *const [u8]; //~ ERROR E0607
    let _ = &[1u8] as [u8]; //~ ERROR E0620
}

fn unknown_pointer_kind(p: *const u8) {
    let _ = p as *const _; 
    let _ = 0 as *const _; //~ ERROR E0641
}
