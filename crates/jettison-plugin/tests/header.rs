//! The committed header is what cbindgen makes of the source. `BLESS=1` rewrites it.

use std::{env, fs};

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src("src/api.rs").generate().unwrap();
    let mut generated = Vec::new();
    bindings.write(&mut generated);
    if env::var_os("BLESS").is_some() {
        fs::write("include/jettison.h", &generated).unwrap();
    }
    assert_eq!(
        fs::read_to_string("include/jettison.h").unwrap(),
        String::from_utf8(generated).unwrap()
    );
}
