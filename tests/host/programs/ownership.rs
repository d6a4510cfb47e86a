//! Boxes, counted pointers and trait objects, and the order in which they drop.
use std::any::Any;
use std::cell::RefCell;
use std::error::Error;
use std::fmt;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex, OnceLock};

#[derive(Clone, Debug)]
struct Loud(u32);

impl Drop for Loud {
    fn drop(&mut self) { print!("~{} ", self.0) }
}

trait Animal {
    fn legs(&self) -> u32;
    fn into_number(self: Box<Self>) -> u32 { self.legs() + 100 }
}

impl Animal for Loud {
    fn legs(&self) -> u32 { self.0 }
}

#[repr(align(128))]
struct Wide(u8);

impl Animal for Wide {
    fn legs(&self) -> u32 { self.0 as u32 + (self as *const Wide as usize % 128) as u32 }
}

enum List { End, Link(Loud, Box<List>) }

#[derive(Debug)]
struct Outer(std::num::ParseIntError);

impl fmt::Display for Outer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str("outer") }
}

impl Error for Outer {
    fn source(&self) -> Option<&(dyn Error + 'static)> { Some(&self.0) }
}

fn parse(text: &str) -> Result<u8, Box<dyn Error>> {
    if text.is_empty() {
        return Err("nothing".into());
    }
    Ok(text.parse().map_err(Outer)?)
}

fn boxes() {
    let pair = Box::new((Loud(1), Loud(2)));
    let first = pair.0;
    let whole = *Box::new(Loud(3));
    let mut list = List::Link(Loud(4), Box::new(List::Link(Loud(5), Box::new(List::End))));
    while let List::Link(head, rest) = list {
        print!("{} ", head.0);
        list = *rest;
    }
    let animals: Vec<Box<dyn Animal>> = vec![Box::new(whole), Box::new(Wide(8))];
    println!("{:?}", animals.into_iter().map(|animal| animal.into_number()).collect::<Vec<_>>());
    let once: Box<dyn FnOnce(u32) -> u32> = Box::new(move |n| { let kept = first; kept.0 + n });
    println!("{}", once(10));
    let unknown: Box<dyn Any> = Box::new(7u8);
    println!("{:?} {:?}", unknown.downcast_ref::<i8>(), unknown.downcast_ref::<u8>());
}

fn vectors() {
    let mut items: Vec<Loud> = (10..18).map(Loud).collect();
    items.drain(1..4).next();
    items.retain(|item| item.0 != 15);
    items.truncate(3);
    items[0] = Loud(19);
    let mut rest = items.into_iter();
    println!("{:?}", rest.next_back());
    let mut units = vec![(); 5];
    units.pop();
    println!("{} {}", units.len(), vec![Loud(20); 2].len());
}

fn counted() {
    let shared = Rc::new(RefCell::new(vec![Loud(30)]));
    let weak: Weak<_> = Rc::downgrade(&shared);
    weak.upgrade().unwrap().borrow_mut().push(Loud(31));
    println!("{shared:?} {} {}", Rc::strong_count(&shared), Rc::weak_count(&shared));
    drop(shared);
    let animal: Arc<dyn Animal> = Arc::new(Wide(2));
    let (text, numbers): (Rc<str>, Arc<[u16]>) = ("abc".into(), vec![1, 2].into());
    println!("{} {} {text} {numbers:?}", weak.upgrade().is_none(), animal.clone().legs());

    static TOTAL: Mutex<u32> = Mutex::new(0);
    static NAME: OnceLock<String> = OnceLock::new();
    *TOTAL.lock().unwrap() += NAME.get_or_init(|| "four".to_owned()).len() as u32;
    println!("{TOTAL:?}");
}

/// A vector of borrows may outlive what it borrows.
fn dangling() {
    let mut borrows = Vec::new();
    let late = String::from("late");
    borrows.push(&late);
    println!("{borrows:?}");
}

fn skipped_from_the_back() {
    for n in [2, 9] {
        [1, 2, 3, 4].map(Loud).into_iter().rev().skip(n).next();
        Vec::from([1, 2, 3, 4].map(Loud)).into_iter().nth_back(n);
        Vec::from([1, 2, 3, 4].map(Loud)).drain(..).nth_back(n);
        println!();
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    boxes();
    vectors();
    counted();
    dangling();
    skipped_from_the_back();
    for text in ["", "300"] {
        let error = parse(text).unwrap_err();
        println!("{error} {error:?} {:?} {}", error.source().map(|cause| cause.to_string()), error.is::<Outer>());
    }
    println!("{}", parse("7")?);
    const LOUD: Loud = Loud(1);
    'early: { let _never = (LOUD, Loud(2), break 'early); }
    println!("{:?}", Some(Loud(3)).xor(Some(Loud(4))));
    Ok(())
}
