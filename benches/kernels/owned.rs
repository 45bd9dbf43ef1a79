//! Methods over `Vec`s and `Cell`s. `--cfg=ideal` keeps their state in locals, as one would by hand.

use std::cell::Cell;
use std::hint::black_box;

#[path = "driver/main.rs"]
mod driver;
use driver::{N, drive};

struct Table {
    rows: Vec<Vec<u32>>,
}

struct Encoder {
    out: Vec<u8>,
    previous: u8,
}

struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

#[inline(never)]
fn add_to_row(table: &mut Table, row: usize, by: u32) {
    #[cfg(ideal)]
    table.rows[row].iter_mut().for_each(|cell| *cell = cell.wrapping_add(by));
    #[cfg(not(ideal))]
    for column in 0..table.rows[row].len() {
        table.rows[row][column] = table.rows[row][column].wrapping_add(by);
    }
}

#[inline(never)]
fn encode(encoder: &mut Encoder, input: &[u8]) {
    #[cfg(ideal)]
    {
        let (mut out, mut previous) = (std::mem::take(&mut encoder.out), encoder.previous);
        for &byte in input {
            out.push(byte.wrapping_sub(previous));
            previous = byte;
        }
        *encoder = Encoder { out, previous };
    }
    #[cfg(not(ideal))]
    for &byte in input {
        encoder.out.push(byte.wrapping_sub(encoder.previous));
        encoder.previous = byte;
    }
}

#[inline(never)]
fn sum_pairs(reader: &mut Reader<'_>, count: usize) -> u32 {
    #[cfg(ideal)]
    let (outer, reader) = (&mut reader.position, &mut Reader { bytes: reader.bytes, position: 0 });
    #[cfg(ideal)]
    let () = reader.position = *outer;
    let mut sum = 0u32;
    for _ in 0..count {
        let mut next = || {
            reader.position += 1;
            u32::from(reader.bytes[reader.position - 1])
        };
        sum = sum.wrapping_add(next() << 8 | next());
    }
    #[cfg(ideal)]
    let () = *outer = reader.position;
    sum
}

#[inline(never)]
fn accumulate(total: &Cell<u32>, cells: &[Cell<u32>]) {
    #[cfg(ideal)]
    let (outer, total) = (total, Cell::new(total.get()));
    for cell in cells {
        total.set(total.get().wrapping_add(cell.get()));
        cell.set(cell.get() ^ 5);
    }
    #[cfg(ideal)]
    outer.set(total.get());
}

fn main() {
    let bytes: Vec<u8> = (0..N).map(|index| (index * index >> 3) as u8).collect();
    let cells: Vec<_> = bytes.iter().map(|&byte| Cell::new(u32::from(byte))).collect();
    let mut table = Table { rows: vec![vec![1; N]; 3] };
    let mut encoder = Encoder { out: Vec::new(), previous: 0 };
    let total = Cell::new(0);
    let mut kernels: [(&str, &mut dyn FnMut() -> u32); 4] = [
        ("add_to_row", &mut || {
            add_to_row(black_box(&mut table), black_box(1), 3);
            table.rows[1][9]
        }),
        ("encode", &mut || {
            encoder.out.clear();
            encode(black_box(&mut encoder), black_box(&bytes));
            encoder.out[99].into()
        }),
        ("sum_pairs", &mut || {
            sum_pairs(black_box(&mut Reader { bytes: &bytes, position: 0 }), black_box(N / 2))
        }),
        ("accumulate", &mut || {
            accumulate(black_box(&total), black_box(&cells));
            total.get()
        }),
    ];
    drive(&mut kernels, || {
        for count in [0, 1, 2, 3, 40] {
            accumulate(black_box(&cells[count / 2]), black_box(&cells[..count]));
            println!("{}", cells[count / 2].get());
        }
    });
}
