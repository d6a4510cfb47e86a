pub trait Shape {
    const SIDES: u32;
    fn area(&self) -> f32;
}

pub struct Square(f32);

impl Shape for Square {
    fn area(&mut self) -> f32 {
        self.0
    }
}

fn twice<T: Clone>(value: T) -> (T, T) {
    (value.clone(), value)
}

pub fn pair(square: Square) {
    twice(Some(square));
}
