//! Searching and splitting text, sorting, maps and queues.
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

fn show<'a>(pieces: impl Iterator<Item = &'a str>) { print!("{:?} ", pieces.collect::<Vec<_>>()) }

fn text() {
    for text in ["", ",", "a,é,,b,", " x \r\n\ny "] {
        show(text.split(','));
        show(text.rsplitn(2, ","));
        show(text.split_terminator(','));
        show(text.split_inclusive(',').rev());
        show(text.split(""));
        show(text.lines());
        show(text.split_whitespace());
        println!("{:?} {:?} {:?} {}", text.trim(), text.rfind(['b', 'é']), text.get(..3), text.replace(",", "--").to_uppercase());
    }
    for number in ["", "-", "+7", "-128", "128", "1e3", ".5", "0x1", " 1", "-inf"] {
        println!("{:?} {:?} {:?}", number.parse::<i8>(), number.parse::<u32>().ok(), number.parse::<f32>());
    }
    println!("{:?} {}", String::from_utf8(vec![0x61, 0xE2, 0x82]).is_err(), String::from_utf8_lossy(b"a\xF0\x90b\xFF"));
    let mut hasher = DefaultHasher::new();
    ("hash", 5u16, [1u64, 2]).hash(&mut hasher);
    println!("{}", hasher.finish());
    let state = std::hash::RandomState::new();
    let hash = std::hash::BuildHasher::hash_one::<u8>;
    println!("{} {}", hash(&state, 1) == hash(&state.clone(), 1), hash(&state, 1) == hash(&Default::default(), 1));
}

fn main() {
    text();
    let mut state = 7u32;
    let mut random = move |limit: u32| {
        state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        (state >> 8) % limit
    };
    let (mut hashed, mut ordered, mut queue) = (HashMap::new(), BTreeMap::new(), VecDeque::new());
    for step in 0..5000u32 {
        let key = random(300);
        if random(3) == 0 {
            assert_eq!(hashed.remove(&key), ordered.remove(&key));
            if key % 2 == 0 { queue.pop_front() } else { queue.pop_back() };
        } else {
            *hashed.entry(key).or_insert(0) += step;
            *ordered.entry(key).or_default() += step;
            if key % 5 == 0 { queue.push_front(key) } else { queue.push_back(key) }
        }
    }
    let mut pairs: Vec<(u32, u32)> = hashed.into_iter().collect();
    pairs.sort();
    assert!(pairs.iter().map(|(key, value)| (key, value)).eq(&ordered));
    pairs.sort_by_key(|pair| pair.1 % 3);
    println!("{} {:?} {:?}", pairs.len(), &pairs[..6], ordered.range(10..=14).collect::<Vec<_>>());
    println!("{} {:?} {}", queue.len(), queue.front(), queue.iter().zip(1..).map(|(a, b)| a * b).sum::<u32>());

    let words: HashSet<String> = "b a b c".split(' ').map(String::from).collect();
    let sorted: BTreeSet<&str> = words.iter().map(|word| word.as_str()).collect();
    println!("{sorted:?} {} {:?}", words.contains("c"), &sorted ^ &BTreeSet::from(["a", "aa"]));
    let mut heap: BinaryHeap<_> = [3, 1, 4, 1, 5].into_iter().map(Reverse).collect();
    println!("{:?}", std::iter::from_fn(|| heap.pop()).collect::<Vec<_>>());

    let mut range = 254..=255u8;
    println!("{:?} {range:?} {:?} {range:?} {:?}", range.next(), range.next(), ('x'..='z').rev().collect::<String>());
}
