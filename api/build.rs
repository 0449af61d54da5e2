//! Compiles `native/` against the headers of the Luau that mlua links.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SOURCES: [&str; 10] =
    ["collector", "debug", "keys", "machine_code", "mentions", "meter", "syntax", "threads", "update", "values"];

/// Asks Cargo where luau0-src is unpacked, since that crate exports no path. The question is put about a scratch
/// package with no other dependency, so that it needs no network and also works under `cargo install`.
fn luau_folder() -> PathBuf {
    let scratch = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("locate");
    let manifest = "[package]\nname = 'locate'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n\
                    [dependencies]\nluau0-src = '=0.22.0'\n[workspace]\n";
    fs::create_dir_all(&scratch).expect("OUT_DIR is writable");
    fs::write(scratch.join("Cargo.toml"), manifest).expect("OUT_DIR is writable");
    let ask = |flags: &[&str]| {
        Command::new(env::var_os("CARGO").expect("Cargo sets CARGO"))
            .args(["metadata", "--format-version=1", "--manifest-path"])
            .arg(scratch.join("Cargo.toml"))
            .args(flags)
            .output()
            .expect("Cargo can be run")
    };
    let output = Some(ask(&["--offline"])).filter(|output| output.status.success()).unwrap_or_else(|| ask(&[]));
    assert!(output.status.success(), "cannot find Luau's headers: {}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).expect("Cargo prints JSON");
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == "luau0-src").expect("luau0-src was asked for");
    Path::new(package["manifest_path"].as_str().expect("a package has a manifest")).with_file_name("luau")
}

fn main() {
    println!("cargo:rerun-if-changed=native");
    let luau = luau_folder();
    // The definitions must be those that mlua-sys builds Luau with.
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .opt_level(2)
        .debug(false)
        .warnings(false)
        .define("NDEBUG", None)
        .define("LUAI_MAXCSTACK", "1000000")
        .define("LUA_VECTOR_SIZE", "3")
        .define("LUA_API", "extern \"C\"")
        .includes(
            ["VM/src", "VM/include", "Common/include", "Ast/include", "CodeGen/include", "CodeGen/src"]
                .map(|folder| luau.join(folder)),
        )
        .files(SOURCES.map(|name| format!("native/{name}.cpp")))
        .compile("tidelock_native");
}
