use core::ops::{Add, Index, IndexMut, Mul, Neg};

#[derive(Clone, Copy, PartialEq)]
struct V(f32);
impl Add for V { type Output = V; fn add(self, o: V) -> V { V(self.0 + o.0) } }
impl Mul<V> for f32 { type Output = V; fn mul(self, o: V) -> V { V(self * o.0) } }
impl Neg for V { type Output = f32; fn neg(self) -> f32 { -self.0 } }
struct Grid([u8; 4]);
impl Index<(usize, usize)> for Grid {
    type Output = u8;
    fn index(&self, (r, c): (usize, usize)) -> &u8 { &self.0[r * 2 + c] }
}
impl IndexMut<(usize, usize)> for Grid {
    fn index_mut(&mut self, (r, c): (usize, usize)) -> &mut u8 { &mut self.0[r * 2 + c] }
}

fn accepted(v: V, r: &u32, g: &mut Grid, p: *const u8, xs: &mut [u8; 8]) {
    let _: V = 2.0 * v + v;
    let _: f32 = -v;
    let _: u32 = r + 1 + r * r;
    let _ = (r + 1).count_ones();
    let _: u8 = 1 << *r;
    let _: u64 = !0 >> 1u8;
    let _ = v == v && p < p && "a" != "b" && (1, 2) <= (1, 3) && 'a' < 'b' && r == &1;
    g[(0, 1)] += 1;
    xs[1..][0] = xs[..=2][1];
    let late = Default::default();
    let _ = xs[late];
    let _: usize = late;
    let mut sum = Default::default();
    sum += 1u8;
    let _: u8 = sum;
    let _ = 5u32 == 5u8.into();
}

fn refused(v: V, a: u8, r: &u8, m: &mut u8, p: *const u8, t: (u8, u8), g: Grid) {
    let _ = v * v; //~ ERROR E0369
    let _ = v < v; //~ ERROR E0369
    let _ = v + 1.0; //~ ERROR E0308
    let _ = a + 1.0; //~ ERROR E0277
    let _ = a + 1u16; //~ ERROR E0308 //~ ERROR E0277
    let _ = a == 1u16; //~ ERROR E0308
    let _ = r == a; //~ ERROR E0277
    let _ = m + 1; //~ ERROR E0369
    m += 1; //~ ERROR E0368
    let _ = p + 1; //~ ERROR E0369
    let _ = true + true; //~ ERROR E0369
    let _ = 1.0f32 << 1; //~ ERROR E0369
    let _ = !1.0; //~ ERROR E0600
    let _ = -a; //~ ERROR E0600
    let _: u8 = -1; //~ ERROR E0600
    let _ = a && true; //~ ERROR E0308
    let _ = *a; //~ ERROR E0614
    let _ = t[0]; //~ ERROR E0608
    let _ = g[0]; //~ ERROR E0308
    let _ = [1, 2][a]; //~ ERROR E0277
}

fn negated_before_the_type_is_known() {
    let n = -1; //~ ERROR E0277
    let _: u8 = n;
}
