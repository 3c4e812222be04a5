fn main() {
    // The assets are embedded by folder, so an added file must trigger a build too.
    println!("cargo::rerun-if-changed=assets");
}
