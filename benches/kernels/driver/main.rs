//! The command line of a file of kernels, as in `main.h`.

pub const N: usize = 2048;
const ROUNDS: usize = 100_000;

pub fn drive(kernels: &mut [(&str, &mut dyn FnMut() -> u32)], overlap: impl FnOnce()) {
    let Some(argument) = std::env::args().nth(1) else {
        return kernels.iter().for_each(|kernel| println!("{}", kernel.0));
    };
    match kernels.iter_mut().find(|kernel| kernel.0 == argument) {
        Some((_, run)) => {
            let mix = |sum: u32, _| sum.wrapping_mul(31).wrapping_add(run());
            println!("{}", (0..ROUNDS).fold(0, mix));
        }
        None => overlap(),
    }
}
