//! Copies what lists and detection need out of each built-in provider file, as it is written, so
//! that the program parses a file only to use its provider. `src/provider/catalogue/card.rs` reads it.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use toml::de::{DeTable, DeValue};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    // The assets are embedded by folder, so an added file must trigger a build too.
    println!("cargo::rerun-if-changed=assets");
    if env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        dress_for_windows()?;
    }
    let mut ids = Vec::new();
    for file in fs::read_dir("assets/providers")? {
        let name = file?.file_name();
        ids.extend(name.to_string_lossy().strip_suffix(".toml").map(str::to_owned));
    }
    ids.sort();
    let mut cards = String::new();
    for id in &ids {
        writeln!(cards, "{},", card(id).map_err(|cause| format!("{id}.toml: {cause}"))?)?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("cards.rs"), format!("&[{cards}]"))?)
}

/// Gives the programs their icon, version and manifest, and the main thread's stack on Unix.
fn dress_for_windows() -> Result<()> {
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV")? == "msvc";
    let stack = if is_msvc { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg-bins={stack}{}", 8 << 20);

    let mut resources = winresource::WindowsResource::new();
    resources.set("ProductName", "Hookloupe").set("FileDescription", "Hookloupe");
    resources.set_icon("assets/icon.ico").set_manifest_file("assets/windows.manifest");
    // rustup's GNU toolchain has no resource compiler, and the program works without.
    if let Err(cause) = resources.compile() {
        println!("cargo::warning=The program will have no icon or version: {cause}");
    }
    Ok(())
}

fn card(id: &str) -> Result<String> {
    let path = format!("assets/providers/{id}.toml");
    let texts =
        [fs::read_to_string(&path)?, fs::read_to_string(path.replacen("providers", "samples", 1))?];
    let file = DeValue::Table(DeTable::parse(&texts[0])?.into_inner());
    let samples = DeValue::Table(DeTable::parse(&texts[1])?.into_inner());
    let name = strings(&file, "name").concat();
    let short_name = strings(&file, "short_name").pop().unwrap_or(&name);
    let aliases = strings(&file, "aliases");
    let detect = file.get("detect").map(|_| strings(&file, "detect"));
    let detect = detect.map_or("None".to_owned(), |rules| format!("Some(&{rules:?})"));
    let schemes = ["scheme", "variant", "companion"].into_iter().flat_map(|key| items(&file, key));
    let signatures = Vec::from_iter(schemes.flat_map(signature));
    let samples = items(&samples, "sample").into_iter().flat_map(|one| strings(one, "type"));
    let samples = Vec::from_iter(samples);
    Ok(format!(
        "Card {{ id: {id:?}, name: {name:?}, short_name: {short_name:?}, aliases: &{aliases:?}, \
         detect: {detect}, signatures: &{signatures:?}, sample_types: &{samples:?}, \
         text: include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{path}\")) }}"
    ))
}

/// HTTP's own tokens and signatures need not name their header.
fn signature<'a>(scheme: &'a DeValue<'a>) -> Vec<&'a str> {
    match (strings(scheme, "signature"), &strings(scheme, "algorithm")[..]) {
        (named, ["basic" | "bearer"]) if named.is_empty() => vec!["header:Authorization"],
        _ if scheme.get("message_signature").is_some() => vec!["header:Signature"],
        (named, _) => named,
    }
}

/// A list, which a file may write as its only item.
fn items<'a>(table: &'a DeValue<'a>, key: &str) -> Vec<&'a DeValue<'a>> {
    match table.get(key).map(|value| value.get_ref()) {
        Some(DeValue::Array(all)) => all.iter().map(|item| item.get_ref()).collect(),
        only => Vec::from_iter(only),
    }
}

fn strings<'a>(table: &'a DeValue<'a>, key: &str) -> Vec<&'a str> {
    items(table, key).into_iter().filter_map(DeValue::as_str).collect()
}
