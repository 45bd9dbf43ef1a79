//! Indexing through nested owners. `--cfg=ideal` takes slices and copies first, as one would by hand.

use std::hint::black_box;

#[path = "driver/main.rs"]
mod driver;
use driver::{N, drive};

struct Plane {
    pixels: Vec<u8>,
    gain: u8,
}

struct Picture {
    planes: Vec<Plane>,
}

struct Buffer {
    words: Box<[u32]>,
    used: usize,
}

struct Machine {
    output: Box<Buffer>,
    seed: u32,
}

#[inline(never)]
fn expose(picture: &mut Picture) {
    for plane in &mut picture.planes {
        #[cfg(ideal)]
        let gain = plane.gain;
        #[cfg(ideal)]
        plane.pixels.iter_mut().for_each(|pixel| *pixel ^= gain);
        #[cfg(not(ideal))]
        for index in 0..plane.pixels.len() {
            plane.pixels[index] ^= plane.gain;
        }
    }
}

#[inline(never)]
fn blend(planes: &mut [Vec<u16>], from: usize, to: usize, count: usize) {
    #[cfg(ideal)]
    {
        let [from, to] = planes.get_disjoint_mut([from, to]).unwrap();
        (0..count).for_each(|index| to[index] = to[index] / 2 + from[index] / 2);
    }
    #[cfg(not(ideal))]
    for index in 0..count {
        planes[to][index] = planes[to][index] / 2 + planes[from][index] / 2;
    }
}

#[inline(never)]
fn emit(machine: &mut Machine, input: &[u32]) {
    #[cfg(ideal)]
    {
        let Buffer { words, used } = &mut *machine.output;
        let words = &mut words[*used..][..input.len()];
        words.iter_mut().zip(input).for_each(|(word, value)| *word = value ^ machine.seed);
        *used += input.len();
    }
    #[cfg(not(ideal))]
    for value in input {
        machine.output.words[machine.output.used] = value ^ machine.seed;
        machine.output.used += 1;
    }
}

#[inline(never)]
fn count_bytes(tables: &mut [Vec<u32>], table: usize, input: &[u8]) {
    #[cfg(ideal)]
    let counts = &mut tables[table][..];
    for &byte in input {
        #[cfg(not(ideal))]
        let counts = &mut tables[table];
        counts[usize::from(byte)] = counts[usize::from(byte)].wrapping_add(1);
    }
}

fn main() {
    let bytes: Vec<u8> = (0..N).map(|index| (index * 77) as u8).collect();
    let words: Vec<u32> = bytes.iter().map(|&byte| byte.into()).collect();
    let plane = |gain| Plane { pixels: bytes[..N / 4].to_vec(), gain };
    let mut picture = Picture { planes: (1..5).map(plane).collect() };
    let mut planes = [vec![900; N], vec![20; N]];
    let buffer = Buffer { words: vec![0; N].into(), used: 0 };
    let mut machine = Machine { output: Box::new(buffer), seed: 5 };
    let mut tables = [vec![0; 256], vec![0; 256]];
    let mut kernels: [(&str, &mut dyn FnMut() -> u32); 4] = [
        ("expose", &mut || {
            expose(black_box(&mut picture));
            picture.planes[2].pixels[9].into()
        }),
        ("blend", &mut || {
            blend(black_box(&mut planes), black_box(0), black_box(1), black_box(N));
            planes[1][9].into()
        }),
        ("emit", &mut || {
            machine.output.used = 0;
            emit(black_box(&mut machine), black_box(&words));
            machine.output.words[9]
        }),
        ("count_bytes", &mut || {
            count_bytes(black_box(&mut tables), black_box(1), black_box(&bytes));
            tables[1][9]
        }),
    ];
    drive(&mut kernels, || {
        for count in [0, 1, 2, 3, 40] {
            let mut planes = [vec![7; 40]];
            blend(black_box(&mut planes), black_box(0), black_box(0), black_box(count));
            println!("{:?}", planes[0]);
        }
    });
}
